"""Searches of the most relevant of a large problem's clauses."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import (
    Engine,
    GaveUp,
    Outcome,
    Refuted,
    Satisfied,
    Scheduler,
    Setup,
    Strategies,
    Strategy,
    Trace,
    Turn,
)
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.terms import EQUALITY, Literal, Origin, Signature
from d2p.proof.renumbering import renumbered
from d2p.search.relevance import by_relevance
from d2p.search.schedule import Schedule

SELECT_FROM, _FEWEST_SELECTED, _SELECTION_WEIGHT, _SELECTION_DELAY = 250, 32, 2.0, 50_000


def with_selections(
    strategies: Strategies,
    matrix: Matrix,
    setup: Setup,
    budget: Budget,
    scheduler_of: Callable[[Matrix, Sequence[Strategy]], Scheduler | None] = lambda *_: None,
) -> list[Strategy]:
    """With many axioms, selections that double in size go first, and all the axioms join last."""
    whole, formulas = strategies(matrix, setup, budget), len(matrix.form.problem.statements)
    if formulas < SELECT_FROM:
        return whole
    ranking, selections, size = PremiseRanking(matrix, budget), list[Strategy](), _FEWEST_SELECTED

    def start(size: int, budget: Budget) -> Engine:
        def on(part: Matrix) -> Engine:
            listed = strategies(part, replace(setup, restarts=False), budget)
            return Schedule(listed, scheduler_of(part, listed))

        return OnSelection(matrix, ranking.clauses(size), on, budget)

    while size < min(2 * len(ranking), formulas // 2):
        delay = _SELECTION_DELAY * len(selections)
        selections.append(Strategy(f"{size} axioms", partial(start, size), _SELECTION_WEIGHT, delay))
        size *= 2
    return selections + [strategy.delayed(_SELECTION_DELAY * len(selections)) for strategy in whole]


class PremiseRanking:
    """The clauses of each formula, the most relevant formula first."""

    def __init__(self, matrix: Matrix, budget: Budget) -> None:
        formulas, symbols = _formulas(matrix, budget)
        goals = [n for n, clauses in enumerate(formulas) if matrix.from_conjecture[clauses[0]]]
        self._ranked = [formulas[formula] for formula in by_relevance(symbols, goals, budget)]

    def __len__(self) -> int:
        return len(self._ranked)

    def clauses(self, formulas: int) -> list[int]:
        return sorted(clause for clauses in self._ranked[:formulas] for clause in clauses)


def _formulas(matrix: Matrix, budget: Budget) -> tuple[list[list[int]], list[set[int]]]:
    """Each formula's clauses, and the user's symbols in it. The whole conjecture counts as one."""
    clauses, symbols = defaultdict[object, list[int]](list), defaultdict[object, set[int]](set)
    own = {symbol for symbol, origin in enumerate(matrix.signature.origins) if origin is Origin.USER} - {
        EQUALITY
    }
    for number, clause in enumerate(matrix.form.clauses):
        budget.check_time()
        if not clause.theory:
            formula = None if clause.is_from_conjecture else clause.sources
            clauses[formula].append(number)
            symbols[formula].update(*[own.intersection(atom) for _, atom in clause.literals])
    return list(clauses.values()), list(symbols.values())


class OnSelection(Engine):
    """A search of some of a matrix's clauses, with the axioms of equality for their symbols.

    Its proofs are proofs of the whole. That it has none says nothing.
    """

    def __init__(
        self, matrix: Matrix, clauses: list[int], start: Callable[[Matrix], Engine], budget: Budget
    ) -> None:
        form, tokens = matrix.form, matrix.code.cells["token"]
        symbols = np.unique(tokens[np.isin(matrix.cell_clauses, clauses) & (tokens > EQUALITY)])
        is_foreign = (tokens > EQUALITY) & ~np.isin(tokens, symbols)
        familiar = np.flatnonzero(np.bincount(matrix.cell_clauses, is_foreign, len(form.clauses)) == 0)
        clauses = clauses + [number for number in familiar.tolist() if form.clauses[number].theory]
        signature, whole = Signature(), form.signature  # A model would read the other symbols too.
        numbers = {}
        for symbol in symbols.tolist():
            name, arity, is_predicate = whole.symbols[symbol]
            numbers[symbol] = signature.number(name, arity, is_predicate, whole.origins[symbol])
        kept = []
        for clause in map(form.clauses.__getitem__, clauses):
            budget.check_time()
            literals = [
                Literal(sign, tuple([numbers.get(t, t) for t in atom])) for sign, atom in clause.literals
            ]
            kept.append(clause._replace(literals=tuple(literals)))
        self._engine = start(Matrix(replace(form, clauses=tuple(kept), signature=signature), budget))
        self._actions = [literal for number in clauses for literal in matrix.literals_of(number)]
        self._actions += [matrix.first_start + number for number in clauses]
        self._first_reduction, self._clauses = matrix.first_reduction, clauses
        self._symbols = {new: old for old, new in numbers.items()}

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        self._engine.run(budget, inferences)
        match self._engine.outcome:
            case Refuted(actions, lemmas):
                budget.check_time()
                return Refuted(
                    list(map(self._in_whole, actions)), renumbered(lemmas, self._clauses, self._symbols)
                )
            case Satisfied():
                return GaveUp("a selection of the axioms is not enough")
        return self._engine.outcome

    def counters(self) -> dict[str, float]:
        return self._engine.counters()

    def trace(self) -> Trace | None:
        return self._engine.trace()

    def at_work(self) -> tuple[str, ...]:
        return self._engine.at_work()

    def members(self) -> Mapping[str, Engine]:
        return self._engine.members()

    def turns(self) -> Sequence[Turn]:
        return self._engine.turns()

    def _in_whole(self, action: int) -> int:
        if action >= len(self._actions):
            return action - len(self._actions) + self._first_reduction
        return action if action < 0 else self._actions[action]
