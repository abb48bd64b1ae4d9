% Title: Pelletier 12: equivalence associates
% About: Brackets do not matter in a chain of equivalences.
% Status: Theorem

fof(p12, conjecture, ((p <=> q) <=> r) <=> (p <=> (q <=> r))).
