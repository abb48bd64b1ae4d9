"""`auto` under each scheduler, on the same problems; and how well the forecast is calibrated."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean, geometric_mean
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Engine, Scheduler, Setup, Strategy
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError, InputError
from d2p.executor import Executor, Lost
from d2p.executor.sources import ProblemSource
from d2p.measure.rival_schedulers import fitted, without_correction
from d2p.model.checkpoint import Checkpoint
from d2p.model.graph.policy import LearnedPolicy
from d2p.model.scheduler.course import INFERENCES_PER_SECOND, Course
from d2p.model.scheduler.network import SchedulerNetwork
from d2p.prover import attempt
from d2p.search.planners import planner_named
from d2p.search.warm_up import warm_up

FIXED, CHOOSER, UNCORRECTED, DREAMED = "best fixed schedule", "supervised chooser", "no correction", "dreamed"
_SLOW_SECONDS = 0.1
_FORECASTS_AT, _BINS = (0, 0.1, 0.3), (0, 0.05, 0.15, 0.3, 0.5, 0.7, 0.9, 1.01)  # Parts of the time limit.


class Lap(NamedTuple):
    is_decided: bool
    seconds: float
    scheduling_seconds: float
    forecasts: list[float]  # At each of `_FORECASTS_AT` that it reached.


@dataclass
class _Stopwatch:
    """The schedulers of one search, with the time that they take and the first one's forecasts."""

    budget: Budget
    limit: float
    seconds: float = 0.0
    forecasts: list[float] = field(default_factory=list)
    first: Scheduler | None = None  # Later ones are on selections of axioms.

    @contextmanager
    def running(self) -> Iterator[None]:
        began = perf_counter()
        yield
        self.seconds += perf_counter() - began

    def take_forecasts(self) -> None:
        due = sum(self.budget.seconds >= part * self.limit for part in _FORECASTS_AT) - len(self.forecasts)
        if due and self.first:
            self.forecasts += [
                self.first.forecast(INFERENCES_PER_SECOND * self.budget.seconds_left) or 0
            ] * due


class _Timed(NamedTuple):
    scheduler: Scheduler
    watch: _Stopwatch

    def next_turn(self) -> tuple[int, int]:
        self.watch.take_forecasts()
        with self.watch.running():
            return self.scheduler.next_turn()

    def note(self, engine: Engine, work: float) -> None:
        with self.watch.running():
            self.scheduler.note(engine, work)

    def forecast(self, inferences: float) -> float | None:
        return self.scheduler.forecast(inferences)


@dataclass(frozen=True, kw_only=True)
class _TimedPolicy(LearnedPolicy):
    watch: _Stopwatch

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        with self.watch.running():
            scheduler = super().scheduler(matrix, strategies)
        self.watch.first = self.watch.first or scheduler
        return scheduler and _Timed(scheduler, self.watch)


class Race:
    """Attempts one problem under each scheduler in turn."""

    def __init__(self, checkpoint: Checkpoint, courses: Sequence[Course], seconds: float) -> None:
        if not courses or (dreamed := checkpoint.policy().scheduling) is None:
            raise InputError(
                "give a run that trained the scheduler as --model: its rivals learn from its courses"
            )
        self._checkpoint, self._seconds = checkpoint.own(), seconds
        self._weights = {FIXED: fitted(courses, False), CHOOSER: fitted(courses, True)}
        self._weights |= {UNCORRECTED: without_correction(dreamed.weights), DREAMED: dict(dreamed.weights)}

    @cached_property
    def _policies(self) -> dict[str, LearnedPolicy]:
        warm_up()
        policy = self._checkpoint.policy()
        return {name: replace(policy, scheduling=SchedulerNetwork(w)) for name, w in self._weights.items()}

    def __call__(self, source: ProblemSource) -> dict[str, Lap]:
        with suppress(D2PError):
            return {name: self._lap(source, policy) for name, policy in self._policies.items()}
        return {}

    def _lap(self, source: ProblemSource, policy: LearnedPolicy) -> Lap:
        watch = _Stopwatch(Budget(self._seconds), self._seconds)
        planner = planner_named("auto", Setup(_TimedPolicy(**vars(policy), watch=watch)))
        result = attempt("", source.load, planner, watch.budget)
        is_decided = result.proved or result.status.endswith("Satisfiable")
        return Lap(is_decided, result.seconds, watch.seconds, watch.forecasts)


def compare_schedulers(race: Race, sets: Mapping[str, Sequence[Path]], executor: Executor) -> dict[str, Any]:
    by_set = {}
    for name, files in sets.items():
        outcomes = executor.map(race, list(map(executor.source, files)))
        by_set[f"{name} ({len(files)})"] = [
            laps for _, laps in outcomes if laps and not isinstance(laps, Lost)
        ]
    if not (every := [laps for own in by_set.values() for laps in own]):
        raise InputError("none of the problems can be read")
    rows = [
        {"scheduler": name}
        | {heading: sum(laps[name].is_decided for laps in own) for heading, own in by_set.items()}
        | _speeds(name, every)
        for name in every[0]
    ]
    return {"schedulers": rows} | calibration([laps[DREAMED] for laps in every])


def _speeds(name: str, every: Sequence[Mapping[str, Lap]]) -> dict[str, Any]:
    """Against the fixed schedule. A search that fails counts as the time that it was given.

    Problems chosen for being slow under one scheduler flatter every other, so they are also chosen by both.
    """
    pairs = [(laps[FIXED], laps[name]) for laps in every if laps[FIXED].is_decided or laps[name].is_decided]
    choices = {
        "slow when fixed": [(f, o) for f, o in pairs if f.is_decided and f.seconds > _SLOW_SECONDS],
        "slow under either": [(f, o) for f, o in pairs if max(f.seconds, o.seconds) > _SLOW_SECONDS],
        "all": pairs,
    }
    figures = {}
    for which, chosen in choices.items():
        speed_up = geometric_mean([fixed.seconds / own.seconds for fixed, own in chosen] or [1])
        figures[f"speed-up, {which}"] = f"{speed_up:.2f} ({len(chosen)})"
    own = [laps[name] for laps in every]
    share = sum(lap.scheduling_seconds for lap in own) / sum(lap.seconds for lap in own)
    return figures | {"time spent scheduling": f"{share:.1%}"}


def calibration(laps: Sequence[Lap]) -> dict[str, list[dict[str, Any]]]:
    """The base rate is that of these very searches, at the same moment."""
    scores, every = [], []
    for moment, part in enumerate(_FORECASTS_AT):
        if pairs := [(lap.forecasts[moment], lap.is_decided) for lap in laps if lap.forecasts[moment:]]:
            rate, brier = fmean(end for _, end in pairs), fmean((chance - end) ** 2 for chance, end in pairs)
            row = {"time gone": f"{part:.0%}", "searches": len(pairs), "base rate": round(rate, 3)}
            scores.append(
                row | {"Brier score": round(brier, 3), "of the base rate": round(rate * (1 - rate), 3)}
            )
            every += pairs
    places, bins = np.digitize([chance for chance, _ in every], _BINS), []
    for place in np.unique(places):
        chances, ends = np.array(every)[places == place].T
        bins.append(
            {"forecasts": len(ends), "mean": round(chances.mean(), 2), "decided": round(ends.mean(), 2)}
        )
    return {"forecast": scores, "calibration": bins}
