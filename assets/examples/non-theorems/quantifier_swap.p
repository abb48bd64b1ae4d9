% Title: Swapping quantifiers
% About: Every lock has a key, yet there need be no master key.
% Status: CounterSatisfiable

fof(keys, axiom, ![L]: ?[K]: opens(K,L)).
fof(master_key, conjecture, ?[K]: ![L]: opens(K,L)).
