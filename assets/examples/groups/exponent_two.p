% Title: Squares of one make a group commute
% About: If every element is its own inverse, the order of a product does not matter.
% Status: Theorem

fof(left_identity, axiom, ![X]: product(e,X,X)).
fof(right_identity, axiom, ![X]: product(X,e,X)).
fof(squares, axiom, ![X]: product(X,X,e)).
fof(regroup_right, axiom, ![X,Y,Z,U,V,W]: ((product(X,Y,U) & product(Y,Z,V) & product(U,Z,W)) => product(X,V,W))).
fof(regroup_left, axiom, ![X,Y,Z,U,V,W]: ((product(X,Y,U) & product(Y,Z,V) & product(X,V,W)) => product(U,Z,W))).
fof(commutes, conjecture, ![X,Y,Z]: (product(X,Y,Z) => product(Y,X,Z))).
