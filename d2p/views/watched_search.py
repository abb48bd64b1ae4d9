"""A search that one thread runs while others look on.

It is the search that `prove` makes, in the same slices. Whenever it reads the clock it also answers what has
been asked of it, so nobody reads an engine while that is at work.
"""

import math
import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from time import perf_counter
from typing import Any

from d2p.budget import Budget
from d2p.engines.interface import Engine, Trace
from d2p.errors import InputError
from d2p.logic.problem import Problem
from d2p.prover import Proving, Result
from d2p.search.planners import Planner
from d2p.views.timeline import Reading, Stage, Timeline, strategies_of, timeline_of

MOST_ROWS = 100_000
_READING_SECONDS, _READING_GROWTH = 0.01, 0.01  # Between readings: at least, and of the time so far.
_PATIENCE_SECONDS = 0.15
_LOOKING_SHARE = 0.03  # Of the search's time, at most, goes to answering one question again and again.


class _RenewedBudget(Budget):
    """Its clock stands still between runs."""

    def __init__(self, at_check: Callable[[], None]) -> None:
        super().__init__()
        self._at_check = at_check

    def renew(self, limits: Budget, seconds_so_far: float) -> None:
        self.started, self.deadline, self._whole = perf_counter() - seconds_so_far, limits.deadline, limits
        self.inference_limit = min(self.inferences, self.inference_limit) + limits.inferences_left

    def check_time(self) -> None:
        super().check_time()
        self._at_check()


class WatchedSearch:
    def __init__(self, problem: Problem, planner: Planner) -> None:
        if planner.setup.workers > 1:
            raise InputError("a search that is watched has one worker")
        planner = planner._replace(setup=replace(planner.setup, records=True, most_rows=MOST_ROWS))
        self.budget = _RenewedBudget(self._at_check)
        self.result: Result | None = None  # Of the last run, unless another is under way.
        self._proving = Proving(problem.name, lambda _: problem, planner, self.budget, self._begun)
        self._stages, self._stage_seconds = list[Stage](), 0.0  # When the last one began.
        self._readings, self._next_reading = list[Reading](), 0.0
        self._condition, self.is_running = threading.Condition(), False
        self._asked: dict[Hashable, Callable[[], Any]] = {}
        self._seen: dict[Hashable, tuple[Any, float]] = {}  # Each with the time until which it will do.

    @property
    def can_go_on(self) -> bool:
        return (
            self.result is not None
            and self.result.status in ("Timeout", "ResourceOut")
            and self._proving.can_go_on
        )

    def run(self, limits: Budget) -> Result:
        """Searches within these limits, going on from where it last stopped. The result counts all runs."""
        with self._condition:
            self.budget.renew(limits, self.result.seconds if self.result else 0.0)
            self.is_running, self.result = True, None
            self._seen = {question: (seen, 0.0) for question, (seen, _) in self._seen.items()}
        try:
            self.result = result = self._proving.run()
            self._readings.append(Reading(self.budget.inferences, result.seconds, None))
        finally:
            with self._condition:
                self.is_running, self._seen = False, {}
                self._answer()
        return result

    def timeline(self) -> Timeline | None:
        """None until an engine has begun."""

        def read() -> Timeline | None:
            whole = self.budget.inferences, self._readings[:], self._proving.planner.name
            return timeline_of(self._stages, *whole) if self._stages else None

        return self._ask(None, read)

    def trace(self, strategy: str) -> Trace | None:
        """Of one of the timeline's lanes."""

        def read() -> Trace | None:
            engine = strategies_of(self._stages, self._proving.planner.name).get(strategy)
            return engine.trace() if engine else None

        return self._ask(strategy, read)

    def _ask[Seen](self, question: Hashable, read: Callable[[], Seen]) -> Seen | None:
        """A search that is slow to answer leaves its last answer standing."""
        with self._condition:
            if question not in self._seen or self._seen[question][1] < perf_counter():
                self._asked[question] = read
                if not self.is_running:
                    self._answer()
                self._condition.wait_for(lambda: question not in self._asked, _PATIENCE_SECONDS)
            seen: Seen | None = self._seen.get(question, (None,))[0]
        return seen

    def _answer(self) -> None:
        with self._condition:
            while self._asked:
                began, (question, read) = perf_counter(), self._asked.popitem()
                seen = read()
                lasts = (perf_counter() - began) / _LOOKING_SHARE if self.is_running else math.inf
                self._seen[question] = seen, began + lasts
            self._condition.notify_all()

    def _at_check(self) -> None:
        if self._asked:
            self._answer()
        budget, seconds = self.budget, self.budget.seconds
        if seconds >= self._next_reading and self._stages and budget.inferences > self._stages[-1].began:
            self._next_reading = seconds + max(_READING_SECONDS, _READING_GROWTH * seconds)
            _, engine, began = self._stages[-1]
            pace = (budget.inferences - began) / (seconds - self._stage_seconds)
            left = max(0, min(budget.inferences_left, pace * budget.seconds_left))
            self._readings.append(Reading(budget.inferences, seconds, engine.forecast(left)))

    def _begun(self, engine: Engine, formulas: int | None) -> None:
        """A run that was stopped among the preselections makes them again."""
        names = () if formulas is None else (f"{formulas:,} formulas",)
        self._stages = [stage for stage in self._stages if stage.names != names]
        self._stages.append(Stage(names, engine, self.budget.inferences))
        self._stage_seconds = self.budget.seconds
