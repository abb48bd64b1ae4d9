% Title: Pelletier 19: a hidden witness
% About: One element carries an implication for every pair.
% Status: Theorem

fof(p19, conjecture, ?[X]: ![Y,Z]: ((p(Y) => q(Z)) => (p(X) => q(X)))).
