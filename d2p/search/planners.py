"""A planner, ready to search. Making one loads all that it needs, so that no problem's clock pays for it."""

import os
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from d2p.budget import Budget
from d2p.engines.interface import Engine, Outcome, Policy, Setup, Strategies
from d2p.engines.tableau.leancop_settings import DEFAULT_SETTINGS, parse_settings
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import InputError
from d2p.model.checkpoint import read_checkpoint
from d2p.search.options import MAX_SIMULATIONS, MAX_WORKERS, Tuning
from d2p.search.own_policy import OwnPolicy
from d2p.search.premise_selection import with_selections
from d2p.search.registry import entry_of, takers_of
from d2p.search.schedule import scheduled
from d2p.search.warm_up import warm_up

if TYPE_CHECKING:
    from d2p.model.networks import Model


@dataclass(frozen=True)
class EpisodeSetup(Setup):
    """With what the planners need that take the calculus one action at a time."""

    model: Model | None = None
    simulations: int = MAX_SIMULATIONS
    episodes: int | None = None
    tuning: Tuning = Tuning()  # noqa: RUF009
    stepper: str = "kernel"


class Planner(NamedTuple):
    name: str
    strategies: Strategies
    setup: Setup

    @property
    def translation(self) -> str:
        return self.setup.settings.translation if self.setup.settings else "standard"

    def start(self, matrix: Matrix, budget: Budget) -> Engine:
        setup = replace(self.setup, policy=self.setup.policy.for_problem(matrix))
        return scheduled(self.strategies(matrix, setup, budget), budget, setup.workers)

    def search(self, matrix: Matrix, budget: Budget) -> Outcome:
        return self.start(matrix, budget).finish(budget)


def planner_named(name: str, setup: Setup) -> Planner:
    entry = entry_of(name)
    # A planner that is spread over workers is a portfolio of its own, and selects axioms as `auto` does.
    selects = "workers" in entry.takes and entry.in_auto is not None and entry.in_auto.on_selections
    return Planner(name, partial(with_selections, entry.strategies) if selects else entry.strategies, setup)


def make_planner(
    name: str = "auto",
    model: str | os.PathLike[str] | None = None,
    settings: str | None = None,
    simulations: int = MAX_SIMULATIONS,
    workers: int = 1,
    tuning: Tuning = Tuning(),  # noqa: B008
    records: bool = False,
    policy: object = None,
    seed: int = 0,
) -> Planner:
    """`settings` are leanCoP's. With any planner but `leancop`, they ask for its search, compiled."""
    takes = entry_of(name).takes
    if settings is not None and "settings" not in takes:
        raise InputError(f"leanCoP's settings go with the planners unguided and leancop, not {name}")
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"one problem is spread over 1 to {MAX_WORKERS} workers, not {workers}")
    if workers > 1 and ("workers" not in takes or settings is not None):
        takers = " and ".join(takers_of("workers"))
        raise InputError(f"only the planners {takers} spread a problem over several workers")
    tuning.check(name)
    if name == "leancop":
        settings = DEFAULT_SETTINGS if settings is None else settings
    elif settings is not None:
        name = "unguided"
    if policy is not None and ("model" not in entry_of(name).takes or name == "dream"):
        takers = ", ".join(taker for taker in takers_of("model") if taker != "dream")
        raise InputError(f"a policy guides the planners {takers}, not {name}")
    setup = EpisodeSetup(
        policy=read_checkpoint(model).policy() if "model" in entry_of(name).takes else Policy(),
        seed=seed,
        workers=workers,
        records=records,
        settings=None if settings is None else parse_settings(settings),
        model=_world_model(model) if "world model" in takes else None,
        simulations=simulations,
        tuning=tuning,
    )
    warm_up(name, setup)
    return planner_named(
        name, setup if policy is None else replace(setup, policy=OwnPolicy(policy, setup.policy))
    )


def _world_model(path: str | os.PathLike[str] | None) -> Model:
    from d2p.model.networks import shared_model  # Only the planners that call it pay for importing torch.

    return shared_model(path)
