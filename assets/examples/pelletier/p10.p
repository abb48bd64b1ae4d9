% Title: Pelletier 10: a circle of implications
% About: Three linked implications make p and q equivalent.
% Status: Theorem

fof(a1, axiom, q => r).
fof(a2, axiom, r => (p & q)).
fof(a3, axiom, p => (q | r)).
fof(p10, conjecture, p <=> q).
