"""The trace of an instantiation: each selected instance, with the features that it paid for."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from d2p.engines.instantiation.candidates import Candidates, accept, features_of
from d2p.engines.instantiation.commentary import InstanceCommentary, Round
from d2p.engines.instantiation.costs import FEATURE, Context
from d2p.engines.instantiation.term_bank import TermBank
from d2p.engines.interface import Trace
from d2p.engines.prices import InstancePrices
from d2p.engines.records import NONE, Floats, Ints
from d2p.engines.tableau.matrix import Matrix


class InstanceFeatures(NamedTuple):
    """As `features_of` gives them."""

    of_clauses: Floats
    of_cells: Ints

    def only(self, are_kept: np.ndarray) -> InstanceFeatures:
        of_cells = self.of_cells[are_kept[self.of_cells[:, 0]]]
        of_cells[:, 0] = (np.cumsum(are_kept) - 1)[of_cells[:, 0]]
        return InstanceFeatures(self.of_clauses[are_kept], of_cells)


class Recording:
    def __init__(self, matrix: Matrix, bank: TermBank) -> None:
        self._matrix, self._bank, self._scratch = (
            matrix,
            bank,
            np.empty(2 * len(matrix.code.cells) + 1, FEATURE),
        )
        self._rounds: list[Round] = []
        self._prices: InstancePrices | None = None
        self.moment = 0  # The inferences that the search has spent.

    def accept(self, context: Context, candidates: Candidates) -> Ints:
        features = features_of(context._replace(features=self._scratch), candidates)
        known, nodes = int(self._bank.counts[0]["nodes"]), accept(context, candidates)
        if len(heap := candidates.heap[: len(nodes)]):
            self._rounds.append(Round(nodes, heap["clause"], heap["cost"], *features, known, self.moment))
            self._prices = context.prices
        return nodes

    def trace(self, core: Ints) -> Trace:
        """Its `details` are `InstanceFeatures`."""
        if self._prices is None:
            nothing = np.zeros(0, np.int32)
            features = InstanceFeatures(np.zeros((0, 3), np.float32), np.zeros((0, 3), np.int32))
            return Trace(
                self._matrix, nothing, nothing, np.zeros(0, np.float32), nothing > 0, lambda: features
            )
        rounds = tuple(self._rounds)
        told = InstanceCommentary(self._matrix, self._bank, self._prices, rounds)
        columns = told.nodes, told.clauses, told.costs, np.isin(told.nodes, core)
        return Trace(
            self._matrix, *columns, partial(_features, rounds), moments=told.moments, commentary=told
        )


def _features(rounds: Sequence[Round]) -> InstanceFeatures:
    of_cells = np.concatenate([one.of_cells for one in rounds])
    firsts = np.cumsum([0, *[len(one.nodes) for one in rounds[:-1]]], dtype=np.int32)
    of_cells[:, 0] += np.repeat(firsts, [len(one.of_cells) for one in rounds])
    of_clauses = np.concatenate([one.of_clauses for one in rounds])
    return InstanceFeatures(of_clauses, of_cells).only(np.concatenate([one.nodes for one in rounds]) != NONE)
