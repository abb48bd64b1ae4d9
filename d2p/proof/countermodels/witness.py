"""Where a conjecture fails in a countermodel: values for its variables, and the atoms that decide it.

A false ∀X F, like a true ∃X F, has a witness. A false conjunction, like a true disjunction, has a part that
decides it. The opposite cases take every part, or every element, and the latter is not spelled out.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from d2p.budget import UNLIMITED
from d2p.logic.formulas import Atom, Formula, Iff, Junction, Not, Quantified, deep_recursion
from d2p.logic.interpretation import Interpretation, is_countermodel
from d2p.logic.problem import Problem, Statement
from d2p.logic.terms import Literal, Term, substituted

_MOST_EVALUATIONS = 400


class Witness(NamedTuple):
    conjecture: Statement
    values: dict[int, int]  # By variable.
    literals: list[Literal]  # True under those values.
    sorts: dict[int, str]  # By variable.


def witness_in(world: Interpretation, problem: Problem) -> Witness | None:
    """Of the first conjecture that fails. That of a huge formula may leave out some values and literals."""
    with deep_recursion():
        for conjecture in problem.conjectures:
            descent = _Descent(world, conjecture)
            if not descent.holds(conjecture.formula):
                descent.explain(conjecture.formula, False)
                return descent.witness
    return None


class _Descent:
    def __init__(self, world: Interpretation, conjecture: Statement) -> None:
        self.witness, self._evaluations = Witness(conjecture, {}, [], {}), 0
        signature = world.signature.copy()
        # No problem has such names, so each element gets a constant of its own.
        self._constants = [signature.number(f"#{element}", 0, False) for element in range(world.size)]
        named: dict[Term, int] = {(c,): element for element, c in enumerate(self._constants) if element}
        self._world = replace(world, signature=signature, values=world.values | named)

    def holds(self, formula: Formula) -> bool:
        self._evaluations += 1
        values: dict[int, Term] = {v: (self._constants[e],) for v, e in self.witness.values.items()}
        asserted = replace(self.witness.conjecture, role="axiom", formula=_instance(formula, values))
        return is_countermodel(self._world, Problem("", (asserted,), self._world.signature), UNLIMITED)

    def explain(self, formula: Formula, truth: bool) -> None:
        if isinstance(formula, Atom):
            self.witness.literals.append(Literal(truth, formula.term))
        elif isinstance(formula, Not):
            self.explain(formula.body, not truth)
        elif isinstance(formula, Quantified):
            if formula.is_universal != truth and self._choose_values(formula, truth):
                self.explain(formula.body, truth)
        elif isinstance(formula, Iff):
            if self._has_time():
                self.explain(formula.left, left := self.holds(formula.left))
                self.explain(formula.right, left == truth)
        elif formula.is_conjunction == truth:
            for part in formula.parts:
                self.explain(part, truth)
        elif deciding := next(
            (p for p in formula.parts if self._has_time() and self.holds(p) == truth), None
        ):
            self.explain(deciding, truth)

    def _choose_values(self, formula: Quantified, truth: bool) -> bool:
        for place, (variable, sort) in enumerate(formula.sorted_variables(), 1):
            if not self._has_time():
                return False
            rest = replace(formula, variables=formula.variables[place:], sorts=formula.sorts[place:])
            self.witness.sorts[variable] = sort
            for element in range(self._world.size_of(sort)):
                self.witness.values[variable] = element
                if self.holds(rest if rest.variables else rest.body) == truth:
                    break
        return True

    def _has_time(self) -> bool:
        return self._evaluations < _MOST_EVALUATIONS


def _instance(formula: Formula, values: Mapping[int, Term]) -> Formula:
    if isinstance(formula, Atom):
        return Atom(substituted(formula.term, values))
    if isinstance(formula, Iff):
        return Iff(_instance(formula.left, values), _instance(formula.right, values))
    if isinstance(formula, Junction):
        return Junction(formula.is_conjunction, [_instance(part, values) for part in formula.parts])
    return replace(formula, body=_instance(formula.body, values))
