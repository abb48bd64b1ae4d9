% Title: Pelletier 20: nested quantifiers
% About: A witness for s and r comes from witnesses for p and q.
% Status: Theorem

fof(a1, axiom, ![X,Y]: ?[Z]: ![W]: ((p(X) & q(Y)) => (r(Z) & s(W)))).
fof(p20, conjecture, ?[X,Y]: (p(X) & q(Y)) => ?[Z]: r(Z)).
