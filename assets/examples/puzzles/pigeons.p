% Title: Three pigeons, two holes
% About: Three pigeons cannot each have one of two holes to themselves.
% Status: Unsatisfiable

cnf(pigeon_a, axiom, in(a,left) | in(a,right)).
cnf(pigeon_b, axiom, in(b,left) | in(b,right)).
cnf(pigeon_c, axiom, in(c,left) | in(c,right)).
cnf(apart_ab, axiom, ~in(a,H) | ~in(b,H)).
cnf(apart_ac, axiom, ~in(a,H) | ~in(c,H)).
cnf(apart_bc, axiom, ~in(b,H) | ~in(c,H)).
