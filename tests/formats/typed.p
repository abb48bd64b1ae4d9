tff(cat_type, type, cat: $tType).
tff(person_type, type, person: $tType).
tff(tom_type, type, tom: cat).
tff(ann_type, type, ann: person).
tff(owner_type, type, owner: cat > person).
tff(feeds_type, type, feeds: (person * cat) > $o).
tff(fed, axiom, ![C: cat]: ?[P: person]: feeds(P, C)).
tff(only_owners, axiom, ![P: person, C: cat]: (feeds(P, C) => P = owner(C))).
tff(owned, axiom, owner(tom) = ann).
tff(whom, question, ?[C: cat]: feeds(ann, C)).
