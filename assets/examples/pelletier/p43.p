% Title: Pelletier 43: same members
% About: Having the same members is symmetric.
% Status: Theorem

fof(same, axiom, ![X,Y]: (same(X,Y) <=> ![Z]: (member(Z,X) <=> member(Z,Y)))).
fof(p43, conjecture, ![X,Y]: (same(X,Y) <=> same(Y,X))).
