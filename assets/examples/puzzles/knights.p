% Title: Knights and knaves
% About: Ada says that she and Ben are both knaves, so she is a knave and he is a knight.
% Status: Theorem

fof(one_or_the_other, axiom, ![X]: (knight(X) <~> knave(X))).
fof(ada_says, axiom, knight(ada) <=> (knave(ada) & knave(ben))).
fof(who_is_who, conjecture, knave(ada) & knight(ben)).
