% Title: Intersection commutes
% About: Intersecting two sets in either order gives the same set.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(intersection, axiom, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(extensionality, axiom, ![A,B]: ((subset(A,B) & subset(B,A)) => A = B)).
fof(commutes, conjecture, ![A,B]: meet(A,B) = meet(B,A)).
