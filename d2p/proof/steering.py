"""A problem with some axioms switched off, and with lemmas that a user has proposed.

    axioms ⊢ L      axioms, L ⊢ conjecture
    ──────────────────────────────────────
             axioms ⊢ conjecture

A lemma joins the axioms only together with its proof, and is printed with it before any proof that may use
it. So a proof of a steered problem proves the whole one. A model of it may break an axiom that is off.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from d2p.errors import InputError
from d2p.logic.notation import Notation, clipped
from d2p.logic.problem import Problem, Statement
from d2p.logic.proposals import on_one_line, read_lemma
from d2p.logic.terms import Signature
from d2p.proof.lemmas import Proof


class Proposed(NamedTuple):
    text: str  # As the user wrote it.
    name: str
    proof: Proof


@dataclass(frozen=True, eq=False)
class SteeredProblem(Problem):
    off: tuple[str, ...] = ()  # The names of the axioms that it lacks.
    proposed: tuple[Proposed, ...] = ()
    aim: str = ""  # The lemma that has taken the conjecture's place, if one has.

    def aimed_at(self, text: str) -> SteeredProblem:
        """Whether that lemma follows from the axioms that are on, and from the lemmas so far."""
        lemma, signature = self._read(text)
        axioms = [statement for statement in self.statements if not statement.states_the_goal]
        return replace(
            self,
            name=f"{self.name}, {lemma.name}",
            statements=(*axioms, replace(lemma, role="conjecture")),
            signature=signature,
            aim=on_one_line(text),
        )

    def with_lemma(self, proof: Proof) -> SteeredProblem:
        """`proof` is a checked one of what `aimed_at` gave."""
        lemma, signature = self._read(text := steering_of(proof.form.problem).aim)
        proposed = (*self.proposed, Proposed(text, lemma.name, proof))
        return replace(self, statements=(*self.statements, lemma), signature=signature, proposed=proposed)

    def _read(self, text: str) -> tuple[Statement, Signature]:
        taken, usual = {*self.off, *[s.name for s in self.statements]}, f"proposed{len(self.proposed) + 1}"
        while usual in taken:
            usual += "_"
        lemma, signature = read_lemma(self, text, usual)
        if lemma.name in taken:
            raise InputError(f"a formula is called {lemma.name} already; give the lemma another name")
        return lemma, signature


def steering_of(problem: Problem) -> SteeredProblem:
    """A problem that nobody has steered has no axiom off, and no lemma."""
    if isinstance(problem, SteeredProblem):
        return problem
    return SteeredProblem(**{part.name: getattr(problem, part.name) for part in fields(problem)})


def axioms_of(problem: Problem) -> list[Statement]:
    """The formulas that can be switched off."""
    return [s for s in problem.statements if not (s.states_the_goal or s.declares)]


def switched_off(problem: Problem, names: Iterable[str]) -> SteeredProblem:
    """Of a whole problem. Each is an axiom's name, or its label in textbook notation."""
    axioms, label = axioms_of(problem), Notation(problem.signature).label
    known = {label(axiom.name): axiom.name for axiom in axioms} | {axiom.name: axiom.name for axiom in axioms}
    try:
        wanted = {known[name] for name in names}
    except KeyError as error:
        raise InputError(f"the problem has no axiom called {clipped(str(error.args[0]), 80)}") from None
    off = {axiom: axiom.name for axiom in axioms if axiom.name in wanted}
    statements = tuple([statement for statement in problem.statements if statement not in off])
    return replace(steering_of(problem), statements=statements, off=tuple(dict.fromkeys(off.values())))


def formulas_needed(proof: Proof) -> set[str]:
    """The names of the axioms and lemmas that it uses, also by way of a proposed lemma."""
    needed = set(proof.axioms_used)
    for lemma in reversed(steering_of(proof.form.problem).proposed):
        needed.update(lemma.proof.axioms_used if lemma.name in needed else ())
    return needed
