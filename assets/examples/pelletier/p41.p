% Title: Pelletier 41: no universal set
% About: Separation rules out a set of everything.
% Status: Theorem

fof(separation, axiom, ![Z]: ?[Y]: ![X]: (member(X,Y) <=> (member(X,Z) & ~member(X,X)))).
fof(p41, conjecture, ~?[Z]: ![X]: member(X,Z)).
