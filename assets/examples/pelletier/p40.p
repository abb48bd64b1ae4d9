% Title: Pelletier 40: the anti-Russell set
% About: If the self-members form a set, not every set has a complement.
% Status: Theorem

fof(p40, conjecture, ?[Y]: ![X]: (member(X,Y) <=> member(X,X)) => ~![X]: ?[Y]: ![Z]: (member(Z,Y) <=> ~member(Z,X))).
