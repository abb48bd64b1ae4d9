% Title: Meets are monotone
% About: Raising one side of a meet cannot lower it.
% Status: Theorem

fof(reflexive, axiom, ![X]: leq(X,X)).
fof(transitive, axiom, ![X,Y,Z]: ((leq(X,Y) & leq(Y,Z)) => leq(X,Z))).
fof(meet, axiom, ![X,Y,Z]: (leq(Z,meet(X,Y)) <=> (leq(Z,X) & leq(Z,Y)))).
fof(monotone, conjecture, ![X,Y,Z]: (leq(X,Y) => leq(meet(X,Z),meet(Y,Z)))).
