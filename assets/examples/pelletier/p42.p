% Title: Pelletier 42: no set of non-circular sets
% About: No set holds exactly the sets that are not members of their members.
% Status: Theorem

fof(p42, conjecture, ~?[Y]: ![X]: (member(X,Y) <=> ~?[Z]: (member(X,Z) & member(Z,X)))).
