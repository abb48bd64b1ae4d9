% Title: De Morgan for sets
% About: What lies outside a union lies outside each part.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(union, axiom, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(intersection, axiom, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(difference, axiom, ![A,B,X]: (in(X,minus(A,B)) <=> (in(X,A) & ~in(X,B)))).
fof(de_morgan, conjecture, ![A,B,C]: subset(minus(A,union(B,C)), meet(minus(A,B),minus(A,C)))).
