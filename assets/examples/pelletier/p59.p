% Title: Pelletier 59: alternation
% About: If f always flips p, it somewhere takes p to its opposite.
% Status: Theorem

fof(flips, axiom, ![X]: (p(X) <=> ~p(f(X)))).
fof(p59, conjecture, ?[X]: (p(X) & ~p(f(X)))).
