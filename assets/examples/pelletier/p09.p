% Title: Pelletier 9: three of four clauses
% About: Three of the four clauses on two atoms refute the fourth.
% Status: Theorem

fof(p9, conjecture, ((p | q) & (~p | q) & (p | ~q)) => ~(~p | ~q)).
