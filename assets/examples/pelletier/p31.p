% Title: Pelletier 31: a chain of properties
% About: Something that is i and f cannot be h, so it is j.
% Status: Theorem

fof(a1, axiom, ~?[X]: (f(X) & (g(X) | h(X)))).
fof(a2, axiom, ?[X]: (i(X) & f(X))).
fof(a3, axiom, ![X]: (~h(X) => j(X))).
fof(p31, conjecture, ?[X]: (i(X) & j(X))).
