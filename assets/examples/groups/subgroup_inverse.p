% Title: The subgroup test
% About: A set that is closed under division holds the inverse of each of its members.
% Status: Theorem

fof(left_identity, axiom, ![X]: product(e,X,X)).
fof(right_inverse, axiom, ![X]: product(X,inv(X),e)).
fof(closed, axiom, ![X,Y,Z]: ((member(X) & member(Y) & product(X,inv(Y),Z)) => member(Z))).
fof(inverses, conjecture, ![X]: (member(X) => member(inv(X)))).
