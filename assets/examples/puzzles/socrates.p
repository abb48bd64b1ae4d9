% Title: Socrates is mortal
% About: All humans are mortal and Socrates is human, so he is mortal.
% Status: Theorem

fof(humans_are_mortal, axiom, ![X]: (human(X) => mortal(X))).
fof(socrates_is_human, axiom, human(socrates)).
fof(socrates_is_mortal, conjecture, mortal(socrates)).
