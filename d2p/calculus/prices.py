"""A price for each choice that the matrix offers. Cheap means likely to be part of a proof."""

from typing import NamedTuple

import numpy as np

from d2p.calculus.layout import Floats

BASE_PRICE = 0.1  # A learned price is this, minus the log of the chance that the choice is right.


class Prices(NamedTuple):
    starts: Floats  # As `Matrix.start_clauses`.
    connections: Floats  # As `Matrix.targets`.

    def jittered(self, scale: float, rng: np.random.Generator) -> "Prices":
        return Prices(*(p * np.exp(scale * rng.standard_normal(len(p), np.float32)) for p in self))
