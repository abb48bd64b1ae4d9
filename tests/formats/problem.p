fof(order, axiom, ![X,Y]: (below(X,Y) => ~below(Y,X))).
fof(top, axiom, ![X]: (X = top | below(X,top))).
fof(goal, conjecture, ~?[X]: below(top,X)).
