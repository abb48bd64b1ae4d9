"""Training examples for the head that divides `auto`'s time: which strategy decided a problem."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from d2p.engines.interface import Setup
from d2p.engines.records import Floats
from d2p.engines.tableau.matrix import Matrix
from d2p.model.shares import ShareHead, planner_of, problem_features
from d2p.search.portfolio import usual_weights

_SHORT_SEARCH = 100_000  # In one much shorter, the shares hardly matter.


class ShareExample(NamedTuple):
    features: Floats
    weights: dict[str, float]
    planner: str  # The one that decided,
    are_winners: np.ndarray  # and its strategy; on a selection of the axioms, all its strategies.
    importance: float


def example_of(matrix: Matrix, at_work: Sequence[str], inferences: int) -> ShareExample:
    weights = usual_weights(matrix, Setup())
    winner = next(name for name in at_work if name in weights)
    is_on_selection, planner = winner != at_work[0], planner_of(winner)
    are_winners = np.array([planner_of(n) == planner if is_on_selection else n == winner for n in weights])
    importance = math.log1p(inferences / _SHORT_SEARCH)
    return ShareExample(problem_features(matrix), weights, planner, are_winners, importance)


def loss_of(head: ShareHead, examples: Sequence[ShareExample]) -> Tensor:
    def loss(example: ShareExample) -> Tensor:
        scores: Tensor = head.scores(example.features, example.weights)
        return example.importance * (scores.logsumexp(0) - scores[example.are_winners].logsumexp(0))

    return torch.stack(list(map(loss, examples))).mean()
