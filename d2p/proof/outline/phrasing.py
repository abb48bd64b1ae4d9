"""Clauses and chains as text."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import cache

from d2p.logic.notation import Notation
from d2p.logic.terms import Literal, Term
from d2p.proof.outline.lines import Span
from d2p.proof.outline.witnesses import Witnesses

_MOST_CONJUNCTS = 40


class Phrasing:
    def __init__(self, witnesses: Witnesses, tptp: bool) -> None:
        self._witnesses, self.notation = witnesses, Notation(witnesses.signature, tptp)
        self.literal = cache(self._literal)

    def _literal(self, literal: Literal) -> str:
        return self.notation.literal(Literal(literal.positive, self._witnesses.shortened(literal.atom)[0]))

    def witnesses(self) -> str:
        """What each name stands for."""
        term, shortened = self.notation.term, self._witnesses.shortened
        named = self._witnesses.names.items()
        return "; ".join(f"{term((name,))} = {term(shortened(long, inside=True)[0])}" for long, name in named)

    def conjunction(self, literals: Sequence[Literal]) -> str:
        texts = [*map(self.literal, literals[:_MOST_CONJUNCTS]), *["…"] * (len(literals) > _MOST_CONJUNCTS)]
        return self.notation.sign("&").join(texts)

    def disjunction(self, literals: Iterable[Literal]) -> str:
        return self.notation.disjunction(map(self.literal, literals))

    def clause(self, literals: Sequence[Literal]) -> str:
        """For all values of its variables, and as an implication where it can be one."""
        conditions = [literal.negated() for literal in literals if not literal.positive]
        conclusions = [literal for literal in literals if literal.positive]
        if not conditions or len(literals) == 1:
            return self._closed("!", literals, self.disjunction(literals))
        if not conclusions:
            conclusions = [conditions.pop().negated()]
        sides = [self.conjunction(conditions), self.disjunction(conclusions)]
        if self.notation.tptp:  # TPTP ranks no connective above another.
            sides = [f"({side})" for side in sides]
        return self._closed("!", literals, self.notation.sign("=>").join(sides))

    def denial(self, literals: Sequence[Literal]) -> str:
        """The negation of a clause."""
        return self._closed("?", literals, self.conjunction([literal.negated() for literal in literals]))

    def _closed(self, quantifier: str, literals: Sequence[Literal], body: str) -> str:
        if all(min(atom) >= 0 for _, atom in literals):
            return body
        names = {self.notation.variable(t): None for _, atom in literals for t in atom if t < 0}
        prefix = self.notation.quantifiers(quantifier, names)
        return f"{prefix}({body})" if len(literals) > 1 else prefix + body

    def marked(self, positive: bool | None, whole: Term, position: int) -> tuple[str, Span]:
        """A term, or with a sign a literal, and where in its text the subterm at `position` is."""
        if self._witnesses.names:
            whole, positions = self._witnesses.shortened(whole)
            position = bisect(positions, position) - 1
        return self.notation.marked(positive, whole, position)
