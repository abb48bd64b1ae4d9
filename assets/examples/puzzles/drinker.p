% Title: The drinker
% About: In any pub there is someone such that, if they drink, everyone drinks.
% Status: Theorem

fof(drinker, conjecture, ?[X]: (drinks(X) => ![Y]: drinks(Y))).
