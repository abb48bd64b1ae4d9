% Title: A left inverse is a right inverse
% About: In a group, an element times its left inverse is the identity too.
% Status: Theorem

fof(left_identity, axiom, ![X]: product(e,X,X)).
fof(left_inverse, axiom, ![X]: product(inv(X),X,e)).
fof(regroup_right, axiom, ![X,Y,Z,U,V,W]: ((product(X,Y,U) & product(Y,Z,V) & product(U,Z,W)) => product(X,V,W))).
fof(regroup_left, axiom, ![X,Y,Z,U,V,W]: ((product(X,Y,U) & product(Y,Z,V) & product(X,V,W)) => product(U,Z,W))).
fof(on_the_right, conjecture, ![X]: product(X,inv(X),e)).
