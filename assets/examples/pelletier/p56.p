% Title: Pelletier 56: a function as a relation
% About: Being closed under f can be said with or without equality.
% Status: Theorem

fof(p56, conjecture, ![X]: (?[Y]: (p(Y) & X = f(Y)) => p(X)) <=> ![X]: (p(X) => p(f(X)))).
