% Title: Three glances
% About: Ann, who is married, looks at Bo, who looks at Cy, who is not: someone married looks at someone unmarried.
% Status: Theorem

fof(ann_looks, axiom, looks_at(ann,bo)).
fof(bo_looks, axiom, looks_at(bo,cy)).
fof(ann_is_married, axiom, married(ann)).
fof(cy_is_not, axiom, ~married(cy)).
fof(glance, conjecture, ?[X,Y]: (looks_at(X,Y) & married(X) & ~married(Y))).
