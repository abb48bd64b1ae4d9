% Title: Power sets grow with their sets
% About: A larger set has all the subsets of a smaller one.
% Status: Theorem

fof(subset, axiom, ![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))).
fof(power_set, axiom, ![A,X]: (in(X,power(A)) <=> subset(X,A))).
fof(monotone, conjecture, ![A,B]: (subset(A,B) => subset(power(A),power(B)))).
