"""The strategies of instantiation: one long search, and streams of short ones on other prices."""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

from d2p.budget import Budget
from d2p.engines.instantiation.engine import Instantiation, InstantiationParameters
from d2p.engines.instantiation.plain_prices import plain_instance_prices
from d2p.engines.interface import Engine, InSequence, Setup, Strategy, once
from d2p.engines.prices import InstancePrices
from d2p.engines.tableau.matrix import Matrix

_RESTART_DELAY, _RESTART_NOISE, _FIRST_RESTART_INSTANCES = 300_000, 0.3, 1_500
_ROOM_GROWTH, _RESTARTS_PER_CYCLE = 1.1, 36
_RESTART_GROWTHS, _RESTART_GENERATION_WEIGHTS = (0.1, 0.3), (0.2, 1.0)


def strategies(matrix: Matrix, setup: Setup, _: Budget) -> list[Strategy]:
    plain = once(lambda _: plain_instance_prices(matrix))
    prices = once(lambda budget: setup.policy.instance_prices(matrix, budget) or plain(budget))

    def long(budget: Budget) -> Engine:
        return Instantiation(matrix, prices(budget), InstantiationParameters(), setup.records)

    def restarts(stream: int, budget: Budget) -> Engine:
        rng = np.random.default_rng([stream, setup.seed])
        return InSequence(_short_searches(matrix, prices(budget), plain(budget), rng, setup.records))

    streams = range(max(1, setup.workers - 1) * setup.restarts)
    short = [Strategy(f"restarts {n + 1}", partial(restarts, n), delay=_RESTART_DELAY) for n in streams]
    return [Strategy("long", long), *short]


def _short_searches(
    matrix: Matrix, prices: InstancePrices, plain: InstancePrices, rng: np.random.Generator, records: bool
) -> Iterator[Engine]:
    """Each begins with what the one before found, less the ballast. The first of a cycle begins afresh.

    Every third is on plain prices, which may do better far from what the model has seen.
    """
    search = None
    for number in count():
        most = _FIRST_RESTART_INSTANCES * _ROOM_GROWTH ** (place := number % _RESTARTS_PER_CYCLE)
        noisy = (plain if number % 3 == 2 else prices).jittered(_RESTART_NOISE, rng)
        parameters = InstantiationParameters(
            most_instances=int(most),
            growth=rng.uniform(*_RESTART_GROWTHS),
            generation_weight=rng.uniform(*_RESTART_GENERATION_WEIGHTS),
        )
        yield (search := Instantiation(matrix, noisy, parameters, records, search if place else None))
