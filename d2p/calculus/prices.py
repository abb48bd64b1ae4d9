"""A price for each choice that the matrix offers. Cheap means likely to be part of a proof."""

from typing import NamedTuple

import numpy as np

from d2p.calculus.layout import Floats
from d2p.calculus.matrix import Matrix

BASE_PRICE = 0.1  # A learned price is this, minus the log of the chance that the choice is right.


class Prices(NamedTuple):
    starts: Floats  # As `Matrix.start_clauses`.
    connections: Floats  # As `Matrix.targets`.
    reductions: Floats  # Per literal.

    def of_actions(self, matrix: Matrix, literal: int | None) -> dict[int, float]:
        """Prices of the extensions of a goal from `literal` or, with None, of the starts."""
        if literal is None:
            actions, prices = matrix.start_clauses + matrix.first_start, self.starts
        else:
            span = matrix.connections_of(literal)
            actions, prices = matrix.targets[span], self.connections[span]
        return dict(zip(actions.tolist(), prices.tolist(), strict=True))

    def jittered(self, scale: float, rng: np.random.Generator) -> "Prices":
        return Prices(*(p * np.exp(scale * rng.standard_normal(len(p), np.float32)) for p in self))
