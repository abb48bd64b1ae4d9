% Title: The lighthouse keeper
% About: Whoever lit the lamp had a key and was on the island; that leaves only the keeper, whether or not it stormed.
% Status: Theorem

fof(someone_lit_it, axiom, lit_lamp(keeper) | lit_lamp(ferryman)).
fof(lighting_needs, axiom, ![X]: (lit_lamp(X) => (has_key(X) & on_island(X)))).
fof(storm_or_calm, axiom, storm | calm).
fof(storm_keeps_him_away, axiom, storm => ~on_island(ferryman)).
fof(calm_means_no_key, axiom, calm => ~has_key(ferryman)).
fof(the_keeper_did, conjecture, lit_lamp(keeper) & on_island(keeper)).
