% Title: The identity is its own inverse
% About: The inverse of the identity is the identity.
% Status: Theorem

fof(right_identity, axiom, ![X]: mul(X,e) = X).
fof(left_inverse, axiom, ![X]: mul(inv(X),X) = e).
fof(own_inverse, conjecture, inv(e) = e).
