% Title: Pelletier 21: two witnesses into one
% About: A witness for each direction gives one for the equivalence.
% Status: Theorem

fof(a1, axiom, ?[X]: (p => f(X))).
fof(a2, axiom, ?[X]: (f(X) => p)).
fof(p21, conjecture, ?[X]: (p <=> f(X))).
