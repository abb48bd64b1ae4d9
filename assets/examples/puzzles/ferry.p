% Title: Wolf, goat and cabbage
% About: A farmer can ferry all three across without leaving the goat with either of the others.
% Status: Theorem

fof(banks, axiom, across(west,east) & across(east,west)).
fof(start, axiom, reach(west,west,west,west)).
fof(take_goat, axiom, ![A,B,W,C]: ((reach(A,W,A,C) & across(A,B)) => reach(B,W,B,C))).
fof(take_wolf, axiom, ![A,B,G,C]: ((reach(A,A,G,C) & across(A,B) & across(G,C)) => reach(B,B,G,C))).
fof(take_cabbage, axiom, ![A,B,W,G]: ((reach(A,W,G,A) & across(A,B) & across(G,W)) => reach(B,W,G,B))).
fof(go_alone, axiom, ![A,B,W,G]: ((reach(A,W,G,W) & across(A,B) & across(G,W)) => reach(B,W,G,W))).
fof(all_across, conjecture, reach(east,east,east,east)).
