% Title: Existential import
% About: All unicorns are white, which does not mean that a white one exists.
% Status: CounterSatisfiable

fof(white, axiom, ![X]: (unicorn(X) => white(X))).
fof(one_exists, conjecture, ?[X]: (unicorn(X) & white(X))).
