% Title: The undistributed middle
% About: Cats and dogs are both animals, which does not make cats dogs.
% Status: CounterSatisfiable

fof(cats, axiom, ![X]: (cat(X) => animal(X))).
fof(dogs, axiom, ![X]: (dog(X) => animal(X))).
fof(cats_are_dogs, conjecture, ![X]: (cat(X) => dog(X))).
