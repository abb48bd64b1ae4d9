% Title: Pelletier 23: moving a quantifier
% About: A universal quantifier passes over a disjunct that does not mention it.
% Status: Theorem

fof(p23, conjecture, ![X]: (p | f(X)) <=> (p | ![X]: f(X))).
