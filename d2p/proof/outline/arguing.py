"""Finds the plainest way to argue from instances that are known to be contradictory.

It concludes what is positive while it can, then what is negative, and last of all it splits into cases.
Equality is built in. The instances that deny what is to be shown conclude nothing: they end the argument.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from copy import copy

from d2p.budget import Budget
from d2p.errors import ProofRejected
from d2p.logic.terms import EQUALITY, Literal, Term
from d2p.proof.outline.equalities import Arguments, Equalities
from d2p.proof.outline.facts import Cited, Fact

_COST_OF_A_CASE = 100  # As so many looks at an instance.


Open = tuple[Cited, list[Literal]]  # An instance, and its literals that may yet hold.
Choice = Callable[[list[Open]], Open]


def fewest_cases(disjunctions: list[Open]) -> Open:
    return min(disjunctions, key=lambda disjunction: len(disjunction[1]))


class TooInvolved(Exception):
    """The effort allowed is spent."""


def argue(
    assumed: Sequence[Fact],
    instances: Sequence[Cited],
    denials: Collection[Cited],
    arguments: Arguments,
    effort: int | None = None,
    choose: Choice = fewest_cases,
) -> Fact:
    """The argument's end. `denials` have negative literals only, and are not among `instances`."""
    clauses = [fact.literals for fact in assumed] + [cited.literals for cited in (*instances, *denials)]
    atoms = [atom for literals in clauses for _, atom in literals]
    equalities = Equalities(atoms if any(atom[0] == EQUALITY for atom in atoms) else (), arguments)
    case = _Case(equalities, arguments, denials, Budget(None, effort), choose)
    units = [Fact(cited.literals, rule=cited) for cited in instances if len(cited.literals) == 1]
    for fact in (*assumed, *units):
        case.learn(fact)
    return case.end([cited for cited in instances if len(cited.literals) != 1], 0)


class _Case:
    """What is known under the assumptions of one case."""

    def __init__(
        self,
        equalities: Equalities,
        arguments: Arguments,
        denials: Collection[Cited],
        effort: Budget,
        choose: Choice,
    ) -> None:
        self._choose = choose
        self._equalities, self._arguments, self._denials, self._effort = (
            equalities,
            arguments,
            denials,
            effort,
        )
        self._facts: list[Fact] = []  # But for equations.
        self._exactly: dict[Literal, Fact] = {}
        self._known: dict[tuple[bool, Term | frozenset[Term]], Fact] = {}  # Up to equality.
        self._indexed = 0

    def learn(self, fact: Fact) -> None:
        positive, atom = literal = fact.literals[0]
        self._exactly.setdefault(literal, fact)
        if positive and atom[0] == EQUALITY:
            self._equalities.merge(fact)
            self._known, self._indexed = {}, 0
        else:
            self._facts.append(fact)

    def _key(self, atom: Term) -> Term | frozenset[Term]:
        find = self._equalities.find
        return frozenset(map(find, self._arguments(atom))) if atom[0] == EQUALITY else find(atom)

    def _holds(self, positive: bool, atom: Term) -> bool:
        key = self._key(atom)
        return len(key) == 1 if positive and atom[0] == EQUALITY else (positive, key) in self._known

    def _contradiction(self) -> Fact | None:
        """Indexes the facts that are new, or all of them after a new equation."""
        for fact in self._facts[self._indexed :]:
            positive, atom = fact.literals[0]
            self._known.setdefault((positive, self._key(atom)), fact)
            if self._holds(not positive, atom):
                if positive:
                    fact = self._known[False, self._key(atom)]
                return Fact((), [*self._why(fact.literals[0].negated()), fact])
        self._indexed = len(self._facts)
        return None

    def _why(self, literal: Literal) -> list[Fact]:
        """The fact that a literal holds. t = t needs none."""
        positive, atom = literal
        if positive and atom[0] == EQUALITY and literal not in self._exactly:
            left, right = self._arguments(atom)
            return [self._equalities.why(left, right)] if left != right else []
        if literal not in self._exactly:
            known, find = self._known[positive, self._key(atom)], self._equalities.find
            old = known.literals[0].atom
            crossed = atom[0] == EQUALITY and find(self._arguments(old)[0]) != find(self._arguments(atom)[0])
            links = self._equalities.inside(old, atom, crossed)
            self._exactly[literal] = Fact((literal,), [known], links=links) if links else known
        return [self._exactly[literal]]

    def _open(self, cited: Cited) -> list[Literal] | None:
        """Its literals that may yet hold, or None if one does."""
        self._effort.inferences += 1
        if self._effort.inferences_left < 0:
            raise TooInvolved
        if any(self._holds(*literal) for literal in cited.literals):
            return None
        return [
            literal
            for literal in dict.fromkeys(cited.literals)
            if not self._holds(not literal[0], literal[1])
        ]

    def _conclusion(self, cited: Cited, literals: list[Literal]) -> Fact:
        parents = [p for lit in cited.literals if lit not in literals for p in self._why(lit.negated())]
        return Fact(tuple(literals), list(dict.fromkeys(parents)), cited, shows=cited in self._denials)

    def end(self, pending: list[Cited], depth: int) -> Fact:
        positive_only = True
        while True:
            if contradiction := self._contradiction():
                return contradiction
            if denial := next((denial for denial in self._denials if self._open(denial) == []), None):
                return self._conclusion(denial, [])
            left, concluded = list[Open](), False
            for cited in pending:
                if (literals := self._open(cited)) is None:
                    continue
                if not literals:
                    return self._conclusion(cited, [])
                if len(literals) > 1 or (positive_only and not literals[0].positive):
                    left.append((cited, literals))
                    continue
                self.learn(self._conclusion(cited, literals))
                concluded = True
                if contradiction := self._contradiction():
                    return contradiction
            # Back and forth, so that an argument that was found backwards takes no more passes.
            pending = [cited for cited, _ in reversed(left)]
            if not concluded and not positive_only:
                return self._split(left, pending, depth)
            positive_only = concluded

    def _split(self, left: list[Open], pending: list[Cited], depth: int) -> Fact:
        # With no positive disjunction left, what is known would be a model.
        positive = [pair for pair in left if all(literal.positive for literal in pair[1])]
        if not positive:
            raise ProofRejected("a lemma does not follow from its premises")
        counts = Counter(literal for _, literals in positive for literal in literals)
        cited, literals = self._choose(positive)
        grounds, common = [self._conclusion(cited, literals)], max(literals, key=counts.__getitem__)
        if counts[common] > 1:  # Where it fails, several disjunctions are decided at once.
            grounds, literals = [], [common, common.negated()]
        cases, bit, rests_on = [], 1 << depth, grounds[0].rests_on if grounds else 0
        for literal in literals:
            self._effort.inferences += _COST_OF_A_CASE
            case, assumption = self._fork(), Fact((literal,), rests_on=bit)
            case.learn(assumption)
            if not (end := case.end(pending, depth + 1)).rests_on & bit:
                return end
            cases.append((assumption, end))
            rests_on |= end.rests_on ^ bit
        cases.sort(key=lambda case: bool(case[1].cases))  # The short ones first.
        return Fact((), grounds, cases=cases, rests_on=rests_on)

    def _fork(self) -> _Case:
        other = copy(self)
        other._equalities, other._facts = self._equalities.fork(), self._facts[:]
        other._exactly, other._known = dict(self._exactly), dict(self._known)
        return other
