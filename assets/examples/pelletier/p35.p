% Title: Pelletier 35: a pair that speaks for all
% About: Some pair is related only if every pair is.
% Status: Theorem

fof(p35, conjecture, ?[X,Y]: (p(X,Y) => ![U,V]: p(U,V))).
