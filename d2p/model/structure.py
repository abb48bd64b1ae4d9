"""The structure encoder, and the prices that it puts on connections.

    h ← h + W₂ relu(W₁ [mean of the neighbours on each channel])
    price(goal, choice) = 0.1 − log softmax over the goal's choices (query(goal) · key(choice))

It is written once over an array library: torch to train, numpy to prove without importing torch.
"""

from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from d2p.budget import UNLIMITED, Budget
from d2p.calculus.matrix import Matrix
from d2p.calculus.prices import BASE_PRICE, Prices
from d2p.errors import LimitExceeded
from d2p.model.graph import (
    CHANNELS,
    CLAUSE,
    FEATURES,
    KINDS,
    LITERAL,
    SYMBOL,
    Edges,
    Graph,
    by_kind,
    graph_of,
    sparse_product,
)

Array = Any  # A numpy array or a torch tensor.

MAX_MATRIX_TOKENS, MAX_CONNECTIONS = 50_000, 300_000
_LOGIT_CAP = 15.0
_CHOICES_AT_ONCE = 8_192


def can_price(matrix: Matrix) -> bool:
    return len(matrix.code.cells) <= MAX_MATRIX_TOKENS and len(matrix.targets) <= MAX_CONNECTIONS


def weight_shapes(width: int, layers: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"start_query": (1, width), "reduction_key": (1, width)}
    networks = {f"embed{kind}": FEATURES for kind in KINDS}
    networks |= {f"layer{i}_{kind}": CHANNELS[kind] * width for i in range(layers) for kind in KINDS}
    networks |= dict.fromkeys(["query", "literal_key", "clause_key"], width)
    for name, inputs in networks.items():
        shapes |= {f"{name}_in": (inputs, width), f"{name}_bias": (width,), f"{name}_out": (width, width)}
    return shapes


class Structure(NamedTuple):
    """Vectors for a batch of problems, one problem after another. Each is [count, width]."""

    symbols: Array
    literals: Array
    clauses: Array


class Offers(NamedTuple):
    """The queries are the batch's literals, then the start. The keys are its literals, its clauses,
    then reduction; so for one problem a key's row is its action.
    """

    queries: Array
    keys: Array


class Choices(NamedTuple):
    """Goals and what each may choose, as rows of a batch's offers."""

    groups: np.ndarray  # Choices in one group compete.
    queries: np.ndarray
    keys: np.ndarray


class StructureEncoder:
    def __init__(
        self,
        weights: Mapping[str, Array],
        library: ModuleType = np,
        product: Callable[[Edges, Array], Array] = lambda edges, x: sparse_product(*edges, x),
    ) -> None:
        self._weights, self._library, self._product = weights, library, product
        self._layers = sum(name.endswith(f"_{SYMBOL}_in") for name in weights)

    def encode(self, graphs: Sequence[Graph], budget: Budget = UNLIMITED) -> Structure:
        features, gathers = by_kind(graphs)
        anchor = self._weights["start_query"]
        width = anchor.shape[1]
        states = [
            self._network(f"embed{kind}", self._library.asarray(features[kind], device=anchor.device))
            for kind in KINDS
        ]
        for layer in range(self._layers):
            everyone = _normalised(self._library.concat(states))
            for kind in KINDS:
                budget.check_time()
                heard = self._product(gathers[kind], everyone).reshape(-1, CHANNELS[kind] * width)
                states[kind] = states[kind] + self._network(f"layer{layer}_{kind}", heard)
        return Structure(*[_normalised(states[kind]) for kind in (SYMBOL, LITERAL, CLAUSE)])

    def offers(self, structure: Structure) -> Offers:
        concat, weights = self._library.concat, self._weights
        literal_keys = self._network("literal_key", structure.literals)
        clause_keys = self._network("clause_key", structure.clauses)
        return Offers(
            concat([self._network("query", structure.literals), weights["start_query"]]),
            concat([literal_keys, clause_keys, weights["reduction_key"]]),
        )

    def log_probabilities(self, offers: Offers, choices: Choices, budget: Budget = UNLIMITED) -> Array:
        library, (queries, keys) = self._library, offers
        pieces = []
        for first in range(0, len(choices.keys) + 1, _CHOICES_AT_ONCE):
            budget.check_time()
            some = slice(first, first + _CHOICES_AT_ONCE)
            pieces.append((queries[choices.queries[some]] * keys[choices.keys[some]]).sum(-1))
        scores = library.concat(pieces) * keys.shape[1] ** -0.5
        logits = _LOGIT_CAP * library.tanh(scores / _LOGIT_CAP)
        groups, count = choices.groups.astype(np.int32), len(choices.groups)
        members = np.arange(count, dtype=np.int32)
        summing = Edges(groups, members, np.ones(count, np.float32), int(groups.max(initial=0)) + 1)
        totals = self._product(summing, library.exp(logits)[:, None])[:, 0]
        return logits - library.log(totals[choices.groups])

    def _network(self, name: str, inputs: Array) -> Array:
        weights = self._weights
        hidden = inputs @ weights[f"{name}_in"] + weights[f"{name}_bias"]
        return hidden.clip(min=0) @ weights[f"{name}_out"]

    def prices(self, matrix: Matrix, graph: Graph | None = None, budget: Budget = UNLIMITED) -> Prices:
        """Every price of one problem. Needs numpy weights."""
        if not can_price(matrix):
            raise LimitExceeded(
                f"the model prices problems of up to {MAX_MATRIX_TOKENS:,} symbols and "
                f"{MAX_CONNECTIONS:,} connections; the planners auto and unguided take larger ones"
            )
        literals, starts = matrix.first_start, len(matrix.start_clauses)
        goals = np.concatenate([np.full(starts, literals), matrix.goals, np.arange(literals)])
        reductions = np.full(literals, matrix.first_reduction)
        actions = np.concatenate([literals + matrix.start_clauses, matrix.targets, reductions])
        offers = self.offers(self.encode([graph or graph_of(matrix)], budget))
        prices = BASE_PRICE - self.log_probabilities(offers, Choices(goals, goals, actions), budget)
        return Prices(*np.split(prices, [starts, starts + len(matrix.targets)])[:2])


def _normalised(vectors: Array) -> Array:
    return vectors * ((vectors * vectors).mean(-1)[:, None] + 1e-5) ** -0.5
