"""Lemmas over some of a problem's clauses and symbols, in the numbers of the whole."""

from collections.abc import Iterable, Mapping, Sequence

from d2p.logic.terms import Literal, Term
from d2p.proof.lemmas import Lemma, Link, Rewrite, Use


def renumbered(
    lemmas: Iterable[Lemma], clauses: Sequence[int], symbols: Mapping[int, int]
) -> tuple[Lemma, ...]:
    def term(tokens: Term) -> Term:
        return tuple(map(symbols.get, tokens, tokens, strict=True))

    def clause(literals: Iterable[Literal]) -> tuple[Literal, ...]:
        return tuple([Literal(positive, term(atom)) for positive, atom in literals])

    def step(old: Use | Rewrite) -> Use | Rewrite:
        if isinstance(old, Use):
            return Use(
                clauses[old.premise] if old.premise >= 0 else old.premise, clause(old.literals), old.gives
            )
        links = tuple([Link(position, term(before), term(after)) for position, before, after in old.links])
        return Rewrite(clause([old.start])[0], links)

    return tuple([Lemma(clause(lemma.literals), tuple(map(step, lemma.steps))) for lemma in lemmas])
