"""The strategies of tableau search, on the model's prices or on plain ones."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Policy, Setup, Strategy
from d2p.engines.prices import BASE_PRICE, ConnectionPrices
from d2p.engines.tableau import leancop
from d2p.engines.tableau.backtracking import NO_CUT, SUBPROOF_CUT, Choices, Pruning
from d2p.engines.tableau.deepening import Deepening, DeepeningParameters
from d2p.engines.tableau.matrix import Matrix

_OTHER_START_PRICE = 6.0


def plain_prices(matrix: Matrix) -> ConnectionPrices:
    """Prices with no model: dearer for a longer clause, and for a goal with more connections."""
    literals, clauses = matrix.code.literals, matrix.code.clauses
    target_clauses = literals["clause"][matrix.targets]
    rivals = np.bincount(matrix.goals, matrix.usable[target_clauses], len(literals))
    sizes = clauses["stop"] - clauses["first"]
    connections = 0.3 + 0.5 * np.log(rivals.clip(1))[matrix.goals] + np.log(sizes[target_clauses])
    preferred = matrix.from_conjecture[matrix.start_clauses]
    starts = np.where(preferred | ~preferred.any(), 0.5, _OTHER_START_PRICE)
    return ConnectionPrices(*[p.astype(np.float32) for p in (starts, connections)])


def _cheapest_first(matrix: Matrix, prices: ConnectionPrices, are_learned: bool) -> Choices:
    usable_targets = matrix.usable[matrix.code.literals["clause"][matrix.targets]]
    connections = np.where(usable_targets, prices.connections, np.float32("inf"))
    # Positive floats sort as their bits do, so one integer sort orders by list, then by price.
    lists = matrix.code.literals["begin"][matrix.goals].astype(np.int64)
    order = np.argsort(lists << 32 | connections.view(np.int32), kind="stable")
    starts = np.argsort(prices.starts, kind="stable")
    starts = starts[matrix.usable[matrix.start_clauses[starts]]]
    chances = np.exp(BASE_PRICE - connections[order]) * are_learned
    return Choices(
        matrix.start_clauses[starts],
        prices.starts[starts],
        matrix.targets[order],
        connections[order],
        chances,
    )


def priced(matrix: Matrix, setup: Setup, budget: Budget, line: Sequence[int] = ()) -> list[Strategy]:
    """With a `line` of actions, they search only below it."""
    learned = setup.policy.connection_prices(matrix, budget)
    choices = _cheapest_first(matrix, learned or plain_prices(matrix), bool(learned))
    step = 2.0 if learned else 1.0

    def strategy(name: str, weight: float, parameters: DeepeningParameters) -> Strategy:
        return Strategy(
            name, lambda _: Deepening(matrix, parameters, setup.records, line, setup.most_rows), weight
        )

    cut = DeepeningParameters(choices, Pruning(SUBPROOF_CUT, shortcuts=True), 1.5 * step)
    return [
        strategy("shortcuts", 1.0, DeepeningParameters(choices, Pruning(NO_CUT, shortcuts=True), step)),
        # A cut jumps back to a closed goal, which may be one of the line's.
        *[strategy("cut", 0.7 if learned else 0.2, cut)] * (not line),
        strategy(
            "complete", 0.1, DeepeningParameters(choices, Pruning(NO_CUT), step, starts_everywhere=True)
        ),
    ]


def unguided(matrix: Matrix, setup: Setup, budget: Budget, line: Sequence[int] = ()) -> list[Strategy]:
    if setup.settings is not None:
        return leancop.strategies(matrix, setup, budget)
    return priced(matrix, replace(setup, policy=Policy()), budget, line)
