"""Congruence closure that says why two terms are equal (Nieuwenhuis and Oliveras's proof forest).

    s₁ = t₁ … sₙ = tₙ
    ───────────────────────────
    f(s₁, …, sₙ) = f(t₁, …, tₙ)

Atoms are terms here too. Explaining recurses, so use it under `deep_recursion`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import copy

from d2p.logic.terms import EQUALITY, Literal, Term
from d2p.proof.outline.facts import Fact, Replacement

Arguments = Callable[[Term], list[Term]]


class Equalities:
    def __init__(self, atoms: Iterable[Term], arguments: Arguments) -> None:
        """Only the subterms of `atoms` can be asked about."""
        self._arguments = arguments
        self._users: dict[Term, list[Term]] = defaultdict(list)
        self._congruent: dict[tuple[Term, ...], Term] = {}
        self._representatives: dict[Term, Term] = {}
        self._members: dict[Term, list[Term]] = {}
        self._forest: dict[Term, tuple[Term, Fact | None]] = {}  # An edge of congruence has no fact.
        self._chains: dict[frozenset[Term], Fact] = {}
        self._of_all_cases: dict[tuple[frozenset[Term], frozenset[Fact]], Fact] = {}  # Forks share it.
        waiting = list(dict.fromkeys(atoms))
        seen = set(waiting)
        for term in waiting:
            self._congruent[self._key(term)] = term
            for argument in arguments(term):
                self._users[argument] += [term] * (term[0] != EQUALITY)
                if argument not in seen:
                    seen.add(argument)
                    waiting.append(argument)

    def fork(self) -> Equalities:
        other = copy(self)
        other._congruent, other._representatives = dict(self._congruent), dict(self._representatives)
        other._forest, other._chains = dict(self._forest), dict(self._chains)
        other._members = {term: members[:] for term, members in self._members.items()}
        return other

    def find(self, term: Term) -> Term:
        return self._representatives.get(term, term)

    def _key(self, term: Term) -> tuple[Term, ...]:
        return term[:1], *map(self.find, self._arguments(term))

    def merge(self, equation: Fact) -> None:
        left, right = self._arguments(equation.literals[0].atom)
        waiting: list[tuple[Term, Term, Fact | None]] = [(left, right, equation)]
        for left, right, reason in waiting:
            if self.find(left) == self.find(right):
                continue
            moved, kept = (self._members.setdefault(r, [r]) for r in map(self.find, (left, right)))
            if len(moved) > len(kept):
                left, right, moved, kept = right, left, kept, moved
            self._hang(left, right, reason)
            del self._members[moved[0]]
            self._representatives |= dict.fromkeys(moved, kept[0])
            kept += moved
            for user in (user for member in moved for user in self._users.get(member, ())):
                waiting.append((user, self._congruent.setdefault(self._key(user), user), None))

    def _hang(self, term: Term, parent: Term, reason: Fact | None) -> None:
        """Turns the edges above `term` round, so that it can take a parent."""
        while True:
            above, self._forest[term] = self._forest.get(term), (parent, reason)
            if above is None:
                return
            parent, (term, reason) = term, above

    def why(self, left: Term, right: Term) -> Fact:
        """An equation between two different terms that are known to be equal, either way round."""
        if (pair := frozenset((left, right))) not in self._chains:
            links = []
            for old, new, reason in self._path(left, right):
                links += [Replacement(0, old, new, reason)] if reason else self.inside(old, new)
            is_known = len(links) == 1 and links[0].position == 0
            equation = Literal(True, (EQUALITY, *left, *right))
            self._chains[pair] = links[0].equation if is_known else Fact((equation,), links=links)
            key = pair, frozenset(link.equation for link in links)
            self._chains[pair] = self._of_all_cases.setdefault(key, self._chains[pair])
        return self._chains[pair]

    def inside(self, old: Term, new: Term, crossed: bool = False) -> list[Replacement]:
        """Argument by argument. `crossed` pairs the sides of two equations the other way round."""
        links, position = [], 1
        for before, after in zip(
            self._arguments(old), self._arguments(new)[:: -1 if crossed else 1], strict=True
        ):
            if before != after:
                links.append(Replacement(position, before, after, self.why(before, after)))
            position += len(after)
        return links

    def _path(self, left: Term, right: Term) -> list[tuple[Term, Term, Fact | None]]:
        ups, downs = self._to_root(left), self._to_root(right)
        while ups and downs and ups[-1] == downs[-1]:
            del ups[-1], downs[-1]
        return ups + [(parent, term, reason) for term, parent, reason in reversed(downs)]

    def _to_root(self, term: Term) -> list[tuple[Term, Term, Fact | None]]:
        edges = []
        while edge := self._forest.get(term):
            edges.append((term, *edge))
            term = edge[0]
        return edges
