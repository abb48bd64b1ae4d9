% Title: Pelletier 8: Peirce's law
% About: A law about implication alone that holds only classically.
% Status: Theorem

fof(p8, conjecture, ((p => q) => p) => p).
