% Title: A least element is unique
% About: Two elements that are below everything are equal.
% Status: Theorem

fof(antisymmetric, axiom, ![X,Y]: ((leq(X,Y) & leq(Y,X)) => X = Y)).
fof(unique, conjecture, ![A,B]: ((![X]: leq(A,X) & ![X]: leq(B,X)) => A = B)).
