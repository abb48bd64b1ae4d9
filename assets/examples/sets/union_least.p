% Title: Union is a least upper bound
% About: A set that includes two sets includes their union.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(union, axiom, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(least, conjecture, ![A,B,C]: ((subset(A,C) & subset(B,C)) => subset(union(A,B),C))).
