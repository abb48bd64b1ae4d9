% Title: Everybody loves a lover
% About: If everybody loves anyone who loves someone, one love makes everybody love everybody.
% Status: Theorem

fof(all_love_a_lover, axiom, ![X]: (?[Y]: loves(X,Y) => ![Z]: loves(Z,X))).
fof(one_love, axiom, loves(romeo,juliet)).
fof(all_love_all, conjecture, ![X,Y]: loves(X,Y)).
