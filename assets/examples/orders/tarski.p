% Title: Knaster and Tarski
% About: The least point that a monotone map does not raise is a fixed point.
% Status: Theorem

fof(antisymmetric, axiom, ![X,Y]: ((leq(X,Y) & leq(Y,X)) => X = Y)).
fof(monotone, axiom, ![X,Y]: (leq(X,Y) => leq(f(X),f(Y)))).
fof(not_raised, axiom, leq(f(m),m)).
fof(least, axiom, ![X]: (leq(f(X),X) => leq(m,X))).
fof(fixed, conjecture, f(m) = m).
