"""Tableau search by iterative deepening.

repeat:  search depth first, the cheapest connection first, under a bound on the summed price of each path
         if the bound cut nothing off, there is nothing left to try; otherwise raise it
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Refuted, Satisfied, Trace
from d2p.engines.tableau.backtracking import (
    EXHAUSTED,
    INFERENCE,
    NEEDS_ROOM,
    NO_CUT,
    PROVED,
    Choices,
    Pruning,
    explore,
)
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.layout import ROOT, Store, doubled
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.recording import InferenceLog
from d2p.engines.tableau.shortcuts import new_failures

MAX_TABLEAU_NODES = 1 << 20
LAST_BOUND = 1e7
_MAX_VARIABLES = 1 << 24
_THIN_GROWTH, _THIN_ROUNDS = 1.5, 24
_WORK_PER_INFERENCE = 32  # Unifications that fail are no inferences, but take most of the time.
_WORK_PER_SLICE = 500_000
_NO_LOG = np.empty(0, INFERENCE)


@dataclass(frozen=True)
class DeepeningParameters:
    choices: Choices
    pruning: Pruning
    step: float = 1.0
    last_bound: float = LAST_BOUND
    starts_everywhere: bool = False  # The choices hold a complete set of start clauses.

    @property
    def is_complete(self) -> bool:
        return self.starts_everywhere and self.pruning.cut == NO_CUT and not self.pruning.shortcuts


class Deepening(Engine):
    """With a `line` of actions, it searches only below those. That takes no cut, and records no trace."""

    def __init__(
        self,
        matrix: Matrix,
        parameters: DeepeningParameters,
        records: bool = False,
        line: Sequence[int] = (),
        most_rows: float = math.inf,
    ) -> None:
        self._matrix, self._parameters, self._line = matrix, parameters, line
        self._store, self._failures, self._bound = self._first_store(), new_failures(), parameters.step
        self._log = InferenceLog(matrix, parameters.choices, most_rows) if records and not line else None
        self._rounds = self._thin_rounds = self._spent = self._spent_before = 0

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        event = self._explore(budget, inferences)
        if event == PROVED:
            return Refuted(self._actions())
        if event == EXHAUSTED:
            return self._deepen()
        return self._grow() if event == NEEDS_ROOM else None

    def counters(self) -> dict[str, float]:
        return {"rounds": self._rounds, "bound": self._bound}

    def trace(self) -> Trace | None:
        return self._log.trace(isinstance(self.outcome, Refuted)) if self._log else None

    def _explore(self, budget: Budget, inferences: int) -> int:
        choices, pruning, store = self._parameters.choices, self._parameters.pruning, self._store
        room = self._log.room if self._log else _NO_LOG
        quota = min(inferences, len(room) or inferences)
        work = math.ceil(
            min(_WORK_PER_SLICE, _WORK_PER_INFERENCE * (budget.uncounted_limit - budget.uncounted))
        )
        event = explore(
            self._matrix.code, store, choices, pruning, self._failures, self._bound, quota, work, room
        )
        spent = int(store.registers[0]["inferences"])
        budget.inferences, self._spent = budget.inferences + spent, self._spent + spent
        budget.uncounted += int(store.registers[0]["work"]) / _WORK_PER_INFERENCE
        if self._log:
            self._log.note_slice(store, self._bound)
        return event

    def _deepen(self) -> Outcome | None:
        registers, parameters = self._store.registers[0], self._parameters
        self._rounds += 1
        if not registers["hit_bound"]:
            if registers["abandoned"]:
                return GaveUp("a unification was too large")
            return Satisfied() if parameters.is_complete else GaveUp("an incomplete search ran dry")
        if self._bound >= parameters.last_bound:
            return GaveUp(f"the bound reached its limit of {parameters.last_bound:g}")
        registers["hit_bound"] = self._store.nodes[ROOT]["next_connection"] = 0
        if self._line:
            self._store = self._first_store()
        # Rounds that hardly grow mean a long, narrow proof: equal steps would make that quadratic.
        self._thin_rounds = self._thin_rounds + 1 if self._spent < _THIN_GROWTH * self._spent_before else 0
        self._spent, self._spent_before = 0, self._spent
        hurry = self._thin_rounds >= _THIN_ROUNDS and not parameters.pruning.as_leancop
        self._bound += max(parameters.step, hurry * self._bound / 4)
        return None

    def _grow(self) -> Outcome | None:
        if len(self._store.nodes) >= MAX_TABLEAU_NODES or len(self._store.bindings) >= _MAX_VARIABLES:
            return GaveUp(f"the tableau passed {MAX_TABLEAU_NODES:,} nodes or {_MAX_VARIABLES:,} variables")
        self._store = doubled(self._matrix.code, self._store)
        return None

    def _first_store(self) -> Store:
        """A line's nodes backtrack to the root, which has no start clause left: that ends a round."""
        kernel = Kernel(self._matrix)
        kernel.go_to(self._line)
        if self._line:
            kernel.store.nodes[ROOT]["next_connection"] = len(self._parameters.choices.starts)
        return kernel.store

    def _actions(self) -> list[int]:
        nodes = self._store.nodes[: self._store.registers[0]["top"] + 1][["parent", "rule", "partner"]]
        steps = [
            (number, parent, rule, partner) for number, (parent, rule, partner) in enumerate(nodes.tolist())
        ]
        return [action for action in self._matrix.actions_of(steps) if action is not None]
