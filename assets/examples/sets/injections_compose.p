% Title: Injections compose
% About: One injection after another is an injection.
% Status: Theorem

fof(f_injective, axiom, ![X,Y]: (f(X) = f(Y) => X = Y)).
fof(g_injective, axiom, ![X,Y]: (g(X) = g(Y) => X = Y)).
fof(composed, conjecture, ![X,Y]: (g(f(X)) = g(f(Y)) => X = Y)).
