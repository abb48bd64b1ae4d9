% Title: Pelletier 24: four monadic premises
% About: Four facts about properties force something to be both p and r.
% Status: Theorem

fof(a1, axiom, ~?[X]: (s(X) & q(X))).
fof(a2, axiom, ![X]: (p(X) => (q(X) | r(X)))).
fof(a3, axiom, ~?[X]: p(X) => ?[X]: q(X)).
fof(a4, axiom, ![X]: ((q(X) | r(X)) => s(X))).
fof(p24, conjecture, ?[X]: (p(X) & r(X))).
