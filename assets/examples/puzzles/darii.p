% Title: Darii
% About: All owls hunt and some birds are owls, so some birds hunt.
% Status: Theorem

fof(owls_hunt, axiom, ![X]: (owl(X) => hunts(X))).
fof(some_owls, axiom, ?[X]: (bird(X) & owl(X))).
fof(some_hunt, conjecture, ?[X]: (bird(X) & hunts(X))).
