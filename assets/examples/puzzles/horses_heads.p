% Title: A horse's head
% About: Horses are animals, so the head of a horse is the head of an animal.
% Status: Theorem

fof(horses, axiom, ![X]: (horse(X) => animal(X))).
fof(heads, conjecture, ![H]: (?[X]: (horse(X) & head_of(H,X)) => ?[Y]: (animal(Y) & head_of(H,Y)))).
