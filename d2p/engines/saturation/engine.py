"""Saturation behind the engine interface. given_clause.py has its loop."""

import math
from dataclasses import asdict

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Refuted, Satisfied, Trace
from d2p.engines.prices import ClausePrices
from d2p.engines.saturation.cases import Cases
from d2p.engines.saturation.given_clause import EMPTY_CLAUSE, FULL, PAUSED, SATURATED, saturate
from d2p.engines.saturation.lemmas import Derivation
from d2p.engines.saturation.parameters import SaturationParameters, goal_symbols, ordering_of
from d2p.engines.saturation.recording import trace_of
from d2p.engines.saturation.splitting import follow_model
from d2p.engines.saturation.state import (
    COPY,
    FIRST_STORED,
    LEARNED,
    MAX_CELLS,
    MAX_CLAUSE_CELLS,
    MAX_CLAUSES,
    MAX_VARIABLES,
    NEGATIVE,
    WORK_PER_INFERENCE,
    counters_of,
    new_state,
)
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.equality import EQUALITY_AXIOMS

_WORK_PER_SLICE, _WORK_PER_CASE = 2_000_000, 20_000


class Superposition(Engine):
    def __init__(
        self,
        matrix: Matrix,
        parameters: SaturationParameters,
        prices: ClausePrices | None = None,
        records: bool = False,
    ) -> None:
        self._matrix, self._parameters, self._records = matrix, parameters, records
        self._states, self._work, self._spent = new_state(), 0, 0
        self._state, clauses = self._states[0], matrix.code.clauses
        self._state["records"], self._event = records, PAUSED
        are_input = matrix.usable & np.array(
            [c.theory not in EQUALITY_AXIOMS for c in matrix.form.clauses], bool
        )
        sizes = np.bincount(matrix.cell_clauses, minlength=len(clauses)) + clauses["stop"] - clauses["first"]
        fit = (2 * sizes < MAX_CLAUSE_CELLS) & (clauses["variables"] <= MAX_VARIABLES)
        self._state["is_incomplete"] = (are_input & ~fit).any()
        self._inputs = np.flatnonzero(are_input := are_input & fit).astype(np.int32)
        self._cases, self._derivation = (
            Cases(self._state),
            Derivation(self._state, self._inputs.tolist(), matrix.signature),
        )
        has_cells = 2 * sizes[are_input].sum() <= MAX_CELLS
        self.has_room = has_cells and 2 * len(self._inputs) <= MAX_CLAUSES and len(matrix.arities) <= NEGATIVE
        if not self.has_room:
            self.outcome = GaveUp("the problem is too large for saturation")
        else:
            self._set_parameters(are_input)
            self._store_inputs(are_input, sizes[are_input])
            if prices is not None and parameters.learned_share:
                self._set_prices(prices)

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._event != EMPTY_CLAUSE:  # Otherwise the time ran out while that was being dealt with.
            self._state["earlier_work"] = self._work
            self._event = saturate(self._states, min(inferences * WORK_PER_INFERENCE, _WORK_PER_SLICE))
            self._charge(budget)
        if (event := self._event) == EMPTY_CLAUSE:
            if not self._cases.close(int(self._state["clauses_used"]) - 1, budget):
                return Refuted(
                    lemmas=self._cases.refutation(self._derivation, self._matrix.form, budget.part())
                )
            follow_model(self._states)
            self._charge(budget, _WORK_PER_CASE)
            self._event = PAUSED
        elif event == SATURATED:
            has_lost = self._state["is_incomplete"] or self._state["registers"][0]["abandoned"]
            is_complete = self._parameters.is_complete and not has_lost
            return Satisfied() if is_complete else GaveUp("an incomplete saturation ran dry")
        if self._spent > self._parameters.most_inferences:
            return GaveUp("a short saturation has had its time")
        return GaveUp("the room for active clauses is used up") if event == FULL else None

    def counters(self) -> dict[str, float]:
        return counters_of(self._state) | {"passive": int(self._state["passive_used"])}

    def trace(self) -> Trace | None:
        return trace_of(self._state, self._matrix, self._inputs, self._derivation) if self._records else None

    def _charge(self, budget: Budget, more: int = 0) -> None:
        """The work of a slice, which ends at any point, is rounded only in its sum."""
        self._work += int(self._state["work"]) + more
        budget.inferences += (spent := -(-self._work // WORK_PER_INFERENCE)) - self._spent
        self._spent = spent

    def _set_prices(self, prices: ClausePrices) -> None:
        state, known = self._state, self._inputs[self._inputs < len(prices.clauses)]
        state["symbol_vectors"][: len(prices.symbols)] = prices.symbols
        state["clause_vectors"][: len(known)] = prices.clauses[known]
        state["feature_vectors"], state["output"] = prices.features, prices.output
        others, share = state["age_picks"] + state["queues"]["picks"].sum(), self._parameters.learned_share
        state["queues"]["picks"][LEARNED] = math.ceil(others * share / (1 - share))

    def _set_parameters(self, are_input: np.ndarray) -> None:
        state, matrix, parameters = self._state, self._matrix, self._parameters
        for name in (
            "uses_lpo",
            "selection",
            "preference",
            "is_careful",
            "set_of_support",
            "longest",
            "splits",
            "age_picks",
            "plain_part",
        ):
            state[name] = getattr(parameters, name)
        symbols = state["symbols"][: len(matrix.arities)]
        symbols["arity"] = matrix.arities
        symbols["precedence"], symbols["weight"] = ordering_of(matrix, are_input, parameters)
        for number, queue in enumerate(map(asdict, parameters.queues)):
            symbols["prices"][:, number] = np.where(goal_symbols(matrix), queue.pop("goal_symbol"), 1)
            for name, value in queue.items():
                state["queues"][name][number] = value

    def _store_inputs(self, are_input: np.ndarray, sizes: np.ndarray) -> None:
        """As clauses that are never active: their copies are."""
        state, (cells, literals, _), count = self._state, self._matrix.code, len(self._inputs)
        are_kept = are_input[self._matrix.cell_clauses]
        tops = literals["cell"][are_input[literals["clause"]]]
        places = FIRST_STORED - 1 + np.cumsum(are_kept) + np.cumsum(np.bincount(tops, minlength=len(cells)))
        ends = places + cells["end"] - np.arange(len(cells))
        stored, signs = state["cells"], NEGATIVE + (literals["key"][are_input[literals["clause"]]] & 1)
        stored["token"][places[are_kept]], stored["end"][places[are_kept]] = (
            cells["token"][are_kept],
            ends[are_kept],
        )
        stored["token"][places[tops] - 1], stored["end"][places[tops] - 1] = signs, ends[tops]
        clauses = state["clauses"][:count]
        clauses["end"] = FIRST_STORED + np.cumsum(sizes)
        clauses["first"] = clauses["end"] - sizes
        clauses["is_goal"] = clauses["is_from_goal"] = self._matrix.from_conjecture[self._inputs]
        if not clauses["is_goal"].any():
            clauses["is_goal"] = clauses["is_from_goal"] = self._matrix.all_negative[self._inputs]
        state["clauses_used"], state["cells_used"] = count, FIRST_STORED + sizes.sum()
        are_urgent = clauses["is_goal"].astype(bool) | self._parameters.inputs_first
        order = np.lexsort((-sizes, clauses["is_goal"]))
        urgent, others = order[are_urgent[order]], np.flatnonzero(~are_urgent)
        state["urgent"][: len(urgent)], state["urgent_used"] = urgent, len(urgent)
        waiting, state["pending_used"] = state["unpriced"][: len(others)], len(others)
        waiting["rule"], waiting["clause"], waiting["other"] = COPY, others, others
