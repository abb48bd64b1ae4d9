% Title: Intersection distributes
% About: What is in A and in B or C is in both A and B, or in both A and C.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(union, axiom, ![A,B,X]: (in(X,union(A,B)) <=> (in(X,A) | in(X,B)))).
fof(intersection, axiom, ![A,B,X]: (in(X,meet(A,B)) <=> (in(X,A) & in(X,B)))).
fof(distributes, conjecture, ![A,B,C]: subset(meet(A,union(B,C)), union(meet(A,B),meet(A,C)))).
