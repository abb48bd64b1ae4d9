"""The strategies of saturation: a few long searches that differ, and a stream of short ones."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from random import Random

from d2p.budget import Budget
from d2p.engines.interface import Engine, InSequence, Setup, Strategy, once
from d2p.engines.prices import ClausePrices
from d2p.engines.saturation.engine import Superposition
from d2p.engines.saturation.literal_selection import ALWAYS, EITHER_SIGN, IF_MAXIMAL, LARGEST, NEVER
from d2p.engines.saturation.parameters import Queue, SaturationParameters
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.equality import EQUALITY_AXIOMS
from d2p.logic.terms import EQUALITY

_TOWARD_THE_GOAL = Queue(4, goal_symbol=0.4, larger_side=1.5, positive=1.5)
# Each with its weight and its delay.
LONG = {
    "splitting": (
        0.3,
        0,
        SaturationParameters(
            (Queue(8, variable=0.5, goal_symbol=0.5, not_from_goal=2), Queue(0)),
            weights="rarity",
            selection=IF_MAXIMAL,
            splits=True,
        ),
    ),
    "complete": (
        0.3,
        10_000,
        SaturationParameters(
            (Queue(5, goal_term=0.5, not_from_goal=1.3), Queue(0)), plain_part=0.05, is_careful=True
        ),
    ),
    "goal symbols": (
        0.25,
        50_000,
        SaturationParameters(
            (_TOWARD_THE_GOAL, Queue(2, goal_term=2, depth=0.15)),
            plain_part=0.1,
            precedence="arity",
            selection=ALWAYS,
            preference=LARGEST,
        ),
    ),
    "by size": (0.2, 100_000, SaturationParameters((Queue(8, variable=0.5), Queue(0)), learned_share=0)),
    "path ordering": (
        0.1,
        200_000,
        SaturationParameters(
            (Queue(5, goal_term=1, larger_side=2, depth=0.3), Queue(0)),
            learned_share=0.85,
            plain_part=0.25,
            uses_lpo=True,
            precedence="goal last",
            selection=EITHER_SIGN,
        ),
    ),
    "support": (
        0.05,
        200_000,
        SaturationParameters(
            (replace(_TOWARD_THE_GOAL, depth=0.15, not_from_goal=2), Queue(0)),
            selection=NEVER,
            set_of_support=True,
        ),
    ),
}
_RESTART_WEIGHT, _RESTART_DELAY, _FIRST_RESTART_INFERENCES, _RESTART_GROWTH = 0.4, 500_000, 300_000, 1.12
_FIRST_DELAY = 60_000  # Beside other engines.
_FOR_UNIT_EQUATIONS = 10  # No other engine comes near it there, so it also goes first.


def strategies(matrix: Matrix, setup: Setup, _: Budget) -> list[Strategy]:
    prices = once(partial(setup.policy.clause_prices, matrix))

    def long(parameters: SaturationParameters, budget: Budget) -> Engine:
        return Superposition(matrix, parameters, prices(budget), setup.records)

    def restarts(budget: Budget) -> Engine:
        return InSequence(_short_searches(matrix, prices(budget), setup))

    found = [Strategy(name, partial(long, p), weight, delay) for name, (weight, delay, p) in LONG.items()]
    found.append(Strategy("restarts", restarts, _RESTART_WEIGHT, _RESTART_DELAY))
    scale = _FOR_UNIT_EQUATIONS if _has_only_unit_equations(matrix) else 1
    return [
        strategy.delayed(_FIRST_DELAY).scaled(scale) for strategy in (found if setup.restarts else found[:1])
    ]


def _has_only_unit_equations(matrix: Matrix) -> bool:
    own = (clause.literals for clause in matrix.form.clauses if clause.theory not in EQUALITY_AXIOMS)
    return all(len(literals) == 1 and literals[0].atom[0] == EQUALITY for literals in own)


def _short_searches(matrix: Matrix, prices: ClausePrices | None, setup: Setup) -> Iterator[Engine]:
    """Most problems that yield at all yield quickly to some parameters, so these are drawn at random."""
    rng = Random(setup.seed)

    def queue() -> Queue:
        return Queue(
            picks=rng.choice([1, 2, 4, 8]),
            variable=rng.choice([0.3, 0.6, 1, 2]),
            goal_symbol=rng.choice([0.3, 0.6, 1]),
            goal_term=rng.choice([0, 0.5, 2]),
            larger_side=rng.choice([1, 1.5, 3]),
            positive=rng.choice([1, 1, 2, 6]),
            literal=rng.choice([0, 0, 4]),
            depth=rng.choice([0, 0.15, 0.6]),
            not_from_goal=rng.choice([1, 1.3, 2]),
        )

    for number in count():
        is_careful = number % 3 == 0
        parameters = SaturationParameters(
            (queue(), queue()),
            learned_share=rng.choice([0, 0.5, 0.85]),
            plain_part=rng.choice([0, 0.05, 0.2]),
            uses_lpo=number % 2 == 0,
            precedence=rng.choice(["rarest", "arity", "unary", "goal last", "commonest"]),
            weights=rng.choice(["even", "arity", "rarity"]),
            selection=rng.randint(NEVER, ALWAYS if is_careful else EITHER_SIGN),
            preference=rng.randrange(3),
            inputs_first=rng.random() < 0.6,
            splits=not is_careful and rng.random() < 0.6,
            is_careful=is_careful,
            most_inferences=_FIRST_RESTART_INFERENCES * _RESTART_GROWTH**number,
        )
        yield (engine := Superposition(matrix, parameters, prices, setup.records))
        if not engine.has_room:
            return
