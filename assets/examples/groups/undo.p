% Title: An inverse undoes its element
% About: Multiplying by an element and then by its inverse changes nothing.
% Status: Theorem

fof(left_identity, axiom, ![X]: mul(e,X) = X).
fof(associative, axiom, ![X,Y,Z]: mul(mul(X,Y),Z) = mul(X,mul(Y,Z))).
fof(left_inverse, axiom, ![X]: mul(inv(X),X) = e).
fof(undone, conjecture, ![X,Y]: mul(inv(X),mul(X,Y)) = Y).
