% Title: Pelletier 17: multiplying out
% About: A nested implication equals its clausal form.
% Status: Theorem

fof(p17, conjecture, ((p & (q => r)) => s) <=> ((~p | q | s) & (~p | ~r | s))).
