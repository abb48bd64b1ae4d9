% Title: Two pigeons, two holes
% About: Two pigeons can each have a hole to themselves, so these clauses are consistent.
% Status: Satisfiable

cnf(pigeon_a, axiom, in(a,left) | in(a,right)).
cnf(pigeon_b, axiom, in(b,left) | in(b,right)).
cnf(apart, axiom, ~in(a,H) | ~in(b,H)).
