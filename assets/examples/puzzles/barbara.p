% Title: Barbara
% About: All oaks are trees and all trees are plants, so all oaks are plants.
% Status: Theorem

fof(oaks, axiom, ![X]: (oak(X) => tree(X))).
fof(trees, axiom, ![X]: (tree(X) => plant(X))).
fof(oaks_are_plants, conjecture, ![X]: (oak(X) => plant(X))).
