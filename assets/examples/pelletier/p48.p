% Title: Pelletier 48: either way equal
% About: Two disjunctions of equations leave one of two others.
% Status: Theorem

fof(a1, axiom, a = b | c = d).
fof(a2, axiom, a = c | b = d).
fof(p48, conjecture, a = d | b = c).
