% Title: The identity is unique
% About: Any left identity equals the right identity.
% Status: Theorem

fof(right_identity, axiom, ![X]: mul(X,e) = X).
fof(unique, conjecture, ![U]: (![X]: mul(U,X) = X => U = e)).
