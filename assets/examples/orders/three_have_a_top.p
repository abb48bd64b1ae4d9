% Title: Three have a greatest
% About: In a total order, one of any three elements is above the other two.
% Status: Theorem

fof(transitive, axiom, ![X,Y,Z]: ((leq(X,Y) & leq(Y,Z)) => leq(X,Z))).
fof(total, axiom, ![X,Y]: (leq(X,Y) | leq(Y,X))).
fof(bounded, conjecture, ![A,B,C]: ((leq(B,A) & leq(C,A)) | (leq(A,B) & leq(C,B)) | (leq(A,C) & leq(B,C)))).
