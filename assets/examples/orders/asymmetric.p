% Title: Strict orders are asymmetric
% About: A transitive relation with no loops never holds both ways.
% Status: Theorem

fof(irreflexive, axiom, ![X]: ~less(X,X)).
fof(transitive, axiom, ![X,Y,Z]: ((less(X,Y) & less(Y,Z)) => less(X,Z))).
fof(asymmetric, conjecture, ![X,Y]: (less(X,Y) => ~less(Y,X))).
