"""Finite model finding, as Claessen and Sörensson's Paradox does it.

for each size, from one up:  ground the flat clauses over it, and ask the SAT solver for a model
"""

from abc import abstractmethod
from contextlib import suppress

import numpy as np

from d2p.budget import Budget
from d2p.engines.finite_models.commentary import SizeCommentary
from d2p.engines.finite_models.readability import readable_model
from d2p.engines.finite_models.search import SizeSearch
from d2p.engines.finite_models.theory import pinned_to_elements, theory_of
from d2p.engines.finite_models.work import Work
from d2p.engines.interface import Engine, GaveUp, Outcome, Satisfied, Setup, Strategy, Trace
from d2p.engines.records import NONE
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError, LimitExceeded, OutOfTime
from d2p.logic.interpretation import Interpretation, is_countermodel
from d2p.logic.terms import Origin
from d2p.logic.values import constants_by_value

_SHORTCUTS_DELAY = 1_000_000
_MOST_SKOLEM_ARGUMENTS = 4


class ModelFinder(Engine):
    """It never proves a conjecture: that some sizes have no model is only a reason for giving up."""

    _rules_out = False  # Whether a size that it has left has no model.

    def __init__(self, matrix: Matrix, records: bool = False) -> None:
        self._matrix, self._records = matrix, records
        self._pinned = pinned_to_elements(constants_by_value(matrix.signature))
        self._search: SizeSearch | None = None
        self._work, self._moments = self._find(), [0]  # When it came to each size.
        self._end: Interpretation | GaveUp | None = None

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._end is None:  # Otherwise the time ran out while that was being checked.
            try:
                budget.inferences += next(self._work)
                return None
            except StopIteration as end:
                self._end = end.value
            finally:
                self._moments += [self.inferences_spent] * (self._size - len(self._moments))
        if isinstance(self._end, GaveUp):
            return self._end
        found = self._checked(self._end, budget)
        with suppress(OutOfTime):
            if readable := readable_model(self._matrix.form, budget):
                found = self._checked(readable, budget)
        return Satisfied(found)

    def counters(self) -> dict[str, float]:
        return {"ground literals": self._search.literals if self._search else 0}

    def trace(self) -> Trace | None:
        """A row for each size, up to the one that it had come to. Its price is the size again."""
        if not self._records:
            return None
        sizes = np.arange(1, self._size + 1, dtype=np.int32)
        is_found = (sizes == self._size) & isinstance(self.outcome, Satisfied)
        columns = sizes, np.full_like(sizes, NONE), sizes.astype(np.float32), is_found
        told = SizeCommentary(self._size, bool(is_found.any()), self._rules_out)
        return Trace(
            self._matrix,
            *columns,
            moments=np.array(self._moments),
            commentary=told,
            established=told.ruled_out(),
        )

    @property
    def _size(self) -> int:
        return self._search.size if self._search else 1

    @abstractmethod
    def _find(self) -> Work[Interpretation | GaveUp]: ...

    def _checked(self, model: Interpretation, budget: Budget) -> Interpretation:
        if not is_countermodel(model, self._matrix.form.problem, budget):
            raise D2PError("a countermodel of the clauses is none of the formulas")
        return model


class EverySize(ModelFinder):
    """It leaves a size only when that has no model."""

    _rules_out = True

    def counters(self) -> dict[str, float]:
        return {"sizes ruled out": self._size - 1} | super().counters()

    def _find(self) -> Work[Interpretation | GaveUp]:
        try:
            self._search = SizeSearch((yield from theory_of(self._matrix.form, self._pinned)))
            return (yield from self._search.model()) or GaveUp("no finite model exists")
        except LimitExceeded as error:
            return GaveUp(f"no model has size {self._size - 1} or less, and " * (self._size > 1) + str(error))


class Shortcuts(ModelFinder):
    """It looks among fewer models, and so rules out no size.

    Skolem functions with many arguments are constant, and constants that nothing can equate all differ.
    """

    def _find(self) -> Work[Interpretation | GaveUp]:
        signature = self._matrix.signature
        wide = {
            number
            for number, symbol in enumerate(signature.symbols)
            if symbol.arity > _MOST_SKOLEM_ARGUMENTS and signature.origins[number] is Origin.SKOLEM
        }
        with suppress(LimitExceeded):
            theory = yield from theory_of(self._matrix.form, self._pinned, constant=wide)
            apart = {
                sort
                for sort in theory.functions.keys() - theory.with_equations
                if (theory.enough_elements(sort) or 0) > 1
            }
            if wide or apart:
                self._search = SizeSearch(theory, apart)
                if model := (yield from self._search.model()):
                    return model
        return GaveUp("no shortcut leads to a model")


def strategies(matrix: Matrix, setup: Setup, _: Budget) -> list[Strategy]:
    return [
        Strategy("every size", lambda _: EverySize(matrix, setup.records)),
        Strategy("shortcuts", lambda _: Shortcuts(matrix, setup.records), delay=_SHORTCUTS_DELAY),
    ]
