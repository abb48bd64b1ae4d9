"""A proof is a sequence of lemmas, of which the last is the empty clause.

A lemma is a clause that follows from the problem's clauses and the lemmas before it. Its own proof
supposes that all its literals are false, and derives one literal after another until two contradict:

    use       an instance of a clause or a lemma, of which all other literals are false, gives its last
    rewrite   a literal that is known, or t = t, gives what it becomes by a chain of known equations

Read from its end, that is a connection tableau. A leanCoP proof is the case of one lemma, and keeps its
tableau as it is. Within a lemma's own proof, variables stand for arbitrary constants.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from d2p.logic.clauses import ClausalForm
from d2p.logic.problem import Statement
from d2p.logic.terms import Literal, Term
from d2p.proof.tableau import Position, Step

MAX_TOKENS = 1 << 26  # Of the terms that an engine writes out. Shared terms can be exponentially long.


class Use(NamedTuple):
    premise: int  # Clause n of the clausal form, or ~n for lemma n.
    literals: tuple[Literal, ...]  # An instance of it.
    gives: int  # The place of the literal that follows; -1 in an empty clause.


class Link(NamedTuple):
    """`old` begins at `position` of the atom, and `old = new` is known, either way round."""

    position: int
    old: Term
    new: Term


class Rewrite(NamedTuple):
    start: Literal
    links: tuple[Link, ...]

    def literals(self) -> Iterator[Literal]:
        """The start, and what each link leaves."""
        positive, atom = self.start
        yield self.start
        for position, old, new in self.links:
            atom = atom[:position] + new + atom[position + len(old) :]
            yield Literal(positive, atom)


class Lemma(NamedTuple):
    literals: tuple[Literal, ...]
    steps: tuple[Use | Rewrite, ...] = ()
    tableau: tuple[Step, ...] = ()  # In place of steps, for a proof's only lemma.

    @property
    def premises(self) -> list[int]:
        """As `Use.premise` numbers them, each once."""
        used = [step.premise for step in self.steps if isinstance(step, Use)]
        return list(dict.fromkeys(used + [step.clause for step in self.tableau if step.partner is None]))


@dataclass(frozen=True)
class Proof:
    form: ClausalForm
    lemmas: tuple[Lemma, ...]

    @classmethod
    def of_tableau(cls, form: ClausalForm, steps: Iterable[Step]) -> Proof:
        return cls(form, (Lemma((), tableau=tuple(steps)),))

    @property
    def steps(self) -> tuple[Step, ...]:
        """Of a proof that is one tableau. Any other has none."""
        return self.lemmas[-1].tableau

    @property
    def size(self) -> int:
        """How many steps all its lemmas have."""
        return sum(len(lemma.steps) + len(lemma.tableau) for lemma in self.lemmas)

    def literal(self, position: Position) -> Literal:
        return self.steps[position.step].literals[position.place]

    def premise(self, number: int) -> tuple[Literal, ...]:
        return self.form.clauses[number].literals if number >= 0 else self.lemmas[~number].literals

    @cached_property
    def clauses_used(self) -> list[int]:
        return sorted({premise for lemma in self.lemmas for premise in lemma.premises if premise >= 0})

    @property
    def statements_used(self) -> list[Statement]:
        used = {s for clause in self.clauses_used for s in self.form.clauses[clause].sources}
        return [statement for statement in self.form.problem.statements if statement in used]

    @property
    def axioms_used(self) -> list[str]:
        conjectures = set(self.form.problem.conjectures)
        return [s.name for s in self.statements_used if s not in conjectures and not s.declares]

    @property
    def status(self) -> str:
        if not self.form.problem.conjectures:
            return "Unsatisfiable"
        needs_conjecture = any(self.form.clauses[c].is_from_conjecture for c in self.clauses_used)
        return "Theorem" if needs_conjecture else "ContradictoryAxioms"
