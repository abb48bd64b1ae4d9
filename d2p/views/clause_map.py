"""The clauses that a search chose, as the world model sees them: each is the mean of its literals."""

from dataclasses import dataclass

import numpy as np
import torch

from d2p.budget import UNLIMITED, Budget
from d2p.engines.commentary import Choice
from d2p.engines.interface import Trace
from d2p.logic.terms import Literal
from d2p.model.networks import Model
from d2p.model.world.encoded_batch import EncodedBatch, by_itself
from d2p.views.trace_rows import TraceRows

MOST_CLAUSES, LONGEST_LITERAL = 800, 60
_AT_ONCE = 128  # Rows or literals.


@dataclass(frozen=True, eq=False)
class ClauseMap:
    """Distinct clauses. Those that the result needed come last."""

    trace: Trace
    rows: np.ndarray
    vectors: np.ndarray  # [clauses, width]
    rules: list[str]
    clauses: list[tuple[Literal, ...]]

    @property
    def prices(self) -> np.ndarray:
        return self.trace.prices[self.rows]

    @property
    def in_result(self) -> np.ndarray:
        return self.trace.in_result[self.rows]


@torch.no_grad()
def map_clauses(model: Model, trace: Trace, budget: Budget = UNLIMITED) -> ClauseMap:
    """Of an even sample of the rows, half of it for the proof's. Empty and very long clauses are left out."""
    told, encoded = TraceRows(trace), EncodedBatch(model, [trace.matrix], budget=budget)
    needed = _evenly(told.needed, MOST_CLAUSES // 2)
    others = _evenly(np.setdiff1d(told.chosen, told.needed), MOST_CLAUSES - len(needed))
    rows, distinct = [*others, *needed], dict[tuple[Literal, ...], tuple[int, str]]()
    choices: list[Choice] = []
    for first in range(0, len(rows), _AT_ONCE):
        budget.check_time()
        choices += told.commentary.choices(rows[first : first + _AT_ONCE])
    for row, choice in zip(rows, choices, strict=True):
        if choice.literals and all(len(atom) <= LONGEST_LITERAL for _, atom in choice.literals):
            distinct.pop(choice.literals, None)
            distinct[choice.literals] = row, choice.rule
    literals = list(dict.fromkeys(by_itself(literal) for clause in distinct for literal in clause))
    vectors: dict[Literal, np.ndarray] = {}
    for first in range(0, len(literals), _AT_ONCE):
        batch = literals[first : first + _AT_ONCE]
        pooled = encoded.memory.pooled_of(encoded.encode([0] * len(batch), batch).slots)
        vectors.update(zip(batch, pooled.numpy(), strict=True))
    means = [np.mean([vectors[by_itself(literal)] for literal in clause], 0) for clause in distinct]
    return ClauseMap(
        trace,
        np.array([row for row, _ in distinct.values()], int),
        np.array(means, np.float32).reshape(len(means), model.config.width),
        [rule for _, rule in distinct.values()],
        list(distinct),
    )


def _evenly(rows: np.ndarray, most: int) -> list[int]:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)].tolist()
