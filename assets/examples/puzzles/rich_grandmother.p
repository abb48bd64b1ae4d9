% Title: The rich grandmother
% About: If everyone poor has a rich mother, someone rich has a rich grandmother.
% Status: Theorem

fof(mothers, axiom, ![X]: (~rich(X) => rich(mother(X)))).
fof(grandmother, conjecture, ?[X]: (rich(X) & rich(mother(mother(X))))).
