% Title: Baroco
% About: All squares have corners and some shape has none, so some shape is not a square.
% Status: Theorem

fof(squares, axiom, ![X]: (square(X) => cornered(X))).
fof(round_shape, axiom, ?[X]: (shape(X) & ~cornered(X))).
fof(not_all_square, conjecture, ?[X]: (shape(X) & ~square(X))).
