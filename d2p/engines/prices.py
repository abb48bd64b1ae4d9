"""A price for each choice that an engine has. Cheap means likely to be part of a proof."""

from typing import Any, NamedTuple

import numpy as np

from d2p.engines.records import Floats

BASE_PRICE = 0.1  # A learned price is this, minus the log of the chance that the choice is right.


class ConnectionPrices(NamedTuple):
    starts: Floats  # As `Matrix.start_clauses`.
    connections: Floats  # As `Matrix.targets`.

    def jittered(self, scale: float, rng: np.random.Generator) -> ConnectionPrices:
        return ConnectionPrices(*[_jittered(prices, scale, rng) for prices in self])


class InstancePrices(NamedTuple):
    """What the features of a ground instance cost. All prices are positive."""

    clauses: (
        Floats  # [clauses, 3]: its own; per unit of generation; per unit of log(1 + its instances so far).
    )
    cells: (
        Floats  # [cells]: for a literal or term that is new to the model, or a variable that is enumerated.
    )
    # [cells, width]. A literal or variable that matches a literal or term of the model pays
    # positive(its query · the key of the cell that the other came from).
    queries: Floats
    keys: Floats

    def jittered(self, scale: float, rng: np.random.Generator) -> InstancePrices:
        return self._replace(
            clauses=_jittered(self.clauses, scale, rng), cells=_jittered(self.cells, scale, rng)
        )


CLAUSE_WIDTH, CLAUSE_FEATURES = 32, 14


class ClausePrices(NamedTuple):
    """Saturation prices a clause at output · relu(its symbols' vectors + its features' + its own vector).

    An input clause's own vector is given, and a derived one's is the mean of its premises'.
    """

    symbols: (
        Floats  # [2 × (1 + symbols), width]: any variable, then each symbol; in negative, positive literals.
    )
    clauses: Floats  # [clauses, width]
    features: Floats  # [CLAUSE_FEATURES, width]
    output: Floats  # [width]

    def jittered(self, scale: float, rng: np.random.Generator) -> ClausePrices:
        return self._replace(
            symbols=_jittered(self.symbols, scale, rng), clauses=_jittered(self.clauses, scale, rng)
        )


def _jittered(prices: Floats, scale: float, rng: np.random.Generator) -> Floats:
    return prices * np.exp(scale * rng.standard_normal(prices.shape, np.float32))


def positive(scores: Any) -> Any:
    """A smooth ramp that needs no exponential. It takes numbers, arrays and tensors."""
    return 0.5 * (scores + (scores * scores + 1) ** 0.5)
