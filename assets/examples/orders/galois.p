% Title: Adjoints are monotone
% About: The lower map of a Galois connection keeps the order.
% Status: Theorem

fof(reflexive, axiom, ![X]: leq(X,X)).
fof(transitive, axiom, ![X,Y,Z]: ((leq(X,Y) & leq(Y,Z)) => leq(X,Z))).
fof(adjoint, axiom, ![X,Y]: (leq(f(X),Y) <=> leq(X,g(Y)))).
fof(monotone, conjecture, ![X,Y]: (leq(X,Y) => leq(f(X),f(Y)))).
