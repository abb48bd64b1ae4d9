% Title: Cantor's theorem
% About: No map from a set reaches its own diagonal subset.
% Status: Theorem

fof(diagonal, axiom, ![X]: (in(X,diagonal) <=> (in(X,a) & ~in(X,f(X))))).
fof(missed, conjecture, ~?[X]: (in(X,a) & f(X) = diagonal)).
