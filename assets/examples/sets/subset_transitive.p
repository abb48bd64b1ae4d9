% Title: Inclusion is transitive
% About: A subset of a subset is a subset.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(transitive, conjecture, ![A,B,C]: ((subset(A,B) & subset(B,C)) => subset(A,C))).
