% Title: Celarent
% About: No fish has feathers and all eels are fish, so no eel has feathers.
% Status: Theorem

fof(fish, axiom, ~?[X]: (fish(X) & feathered(X))).
fof(eels, axiom, ![X]: (eel(X) => fish(X))).
fof(bare_eels, conjecture, ~?[X]: (eel(X) & feathered(X))).
