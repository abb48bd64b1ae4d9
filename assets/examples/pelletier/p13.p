% Title: Pelletier 13: distribution
% About: Disjunction distributes over conjunction.
% Status: Theorem

fof(p13, conjecture, (p | (q & r)) <=> ((p | q) & (p | r))).
