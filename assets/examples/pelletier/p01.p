% Title: Pelletier 1: contraposition
% About: An implication says the same as its contrapositive.
% Status: Theorem

fof(p1, conjecture, (p => q) <=> (~q => ~p)).
