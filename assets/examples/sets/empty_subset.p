% Title: The empty set is in everything
% About: A set with no members is a subset of every set.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(empty, axiom, ![X]: ~in(X,empty)).
fof(least, conjecture, ![A]: subset(empty,A)).
