"""Strategies that share a budget: in turns on one core, or side by side on several."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Scheduler, Strategy, Trace, Turn
from d2p.errors import LimitExceeded, OutOfTime

_FIRST_TURN, _LONGEST_TURN = 2_000, 100_000
_TURN_GROWTH = 0.15
# Where terms grow at each step, an inference can cost thousands, and one turn would take all the time.
MOST_UNCOUNTED_PER_INFERENCE = 10


SchedulerOf = Callable[[Sequence[Strategy]], Scheduler | None]


def scheduled(
    strategies: Sequence[Strategy],
    budget: Budget,
    workers: int = 1,
    scheduler_of: SchedulerOf = lambda _: None,
) -> Engine:
    if len(strategies) == 1:
        return strategies[0].start(budget)
    if workers == 1:
        return Schedule(strategies, scheduler_of(strategies))
    return SideBySide(strategies, workers, scheduler_of)


def _all_gave_up(reasons: Iterable[str]) -> GaveUp:
    return GaveUp("; ".join(dict.fromkeys(reasons)))


class Ended(Engine):
    """What is kept of a strategy that gave up, so that its memory is free."""

    def __init__(self, outcome: GaveUp, engine: Engine | None = None) -> None:
        self.outcome = outcome
        self._counters, self._trace = (engine.counters(), engine.trace()) if engine else ({}, None)
        members, self._turns = (engine.members(), engine.turns()) if engine else ({}, ())
        self._members = {
            n: one if isinstance(one, Ended) else Ended(outcome, one) for n, one in members.items()
        }

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        return self.outcome

    def counters(self) -> dict[str, float]:
        return self._counters

    def trace(self) -> Trace | None:
        return self._trace

    def members(self) -> Mapping[str, Engine]:
        return self._members

    def turns(self) -> Sequence[Turn]:
        return self._turns


class ByWeights:
    """The strategy that is furthest behind its weight goes next, in turns that grow longer.

    So the split is fair whenever the budget ends, and the result does not depend on the clock.
    """

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        self._strategies, self._place = strategies, 0
        self._clocks = {place: strategy.delay for place, strategy in enumerate(strategies)}

    def next_turn(self) -> tuple[int, int]:
        self._place = place = min(self._clocks, key=self._clocks.__getitem__)
        turn = min(_FIRST_TURN + _TURN_GROWTH * self._clocks[place], _LONGEST_TURN)
        return place, math.ceil(turn * self._strategies[place].weight)

    def note(self, engine: Engine, work: float) -> None:
        self._clocks[self._place] += work / self._strategies[self._place].weight
        if engine.outcome is not None:
            del self._clocks[self._place]

    def forecast(self, inferences: float) -> None:
        return None


class Schedule(Engine):
    def __init__(self, strategies: Sequence[Strategy], scheduler: Scheduler | None = None) -> None:
        self.scheduler = scheduler or ByWeights(strategies)
        self._strategies, self._engines = strategies, dict[int, Engine]()
        self._place = self._left = 0  # Whose turn it is, and how much of it is left after a pause.
        self._uncounted = self._most_uncounted = 0.0  # In this turn.
        self._turns: list[Turn] = []
        self._reasons: list[str] = []

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._left <= 0 or self._uncounted >= self._most_uncounted:
            if self._turns:
                self.scheduler.note(self._engines[self._place], self._turns[-1].inferences + self._uncounted)
            (self._place, self._left), self._uncounted = self.scheduler.next_turn(), 0.0
            self._most_uncounted = MOST_UNCOUNTED_PER_INFERENCE * self._left
            self._turns.append(Turn(self._strategies[self._place].name, 0))
        place, before, uncounted = self._place, budget.inferences, budget.uncounted
        try:
            outcome = self._give_turn(place, budget, min(self._left, inferences))
        finally:
            taken, (name, earlier) = budget.inferences - before, self._turns[-1]
            self._left, self._turns[-1] = self._left - taken, Turn(name, earlier + taken)
            self._uncounted += budget.uncounted - uncounted
        if not isinstance(outcome, GaveUp):
            return outcome
        self._reasons.append(outcome.reason)
        self._engines[place], self._left = Ended(outcome, self._engines.get(place)), 0
        return _all_gave_up(self._reasons) if len(self._reasons) == len(self._strategies) else None

    def counters(self) -> dict[str, float]:
        members = self.members().items()
        return {
            f"{member} / {name}": n for member, engine in members for name, n in engine.counters().items()
        }

    def trace(self) -> Trace | None:
        """Of the strategy that had the last turn, which is the one that ended the search."""
        return self._engines[self._place].trace() if self._place in self._engines else None

    def at_work(self) -> tuple[str, ...]:
        inner = self._engines[self._place].at_work() if self._place in self._engines else ()
        return self._strategies[self._place].name, *inner

    def members(self) -> Mapping[str, Engine]:
        return {self._strategies[place].name: self._engines[place] for place in sorted(self._engines)}

    def turns(self) -> Sequence[Turn]:
        return self._turns

    def forecast(self, inferences: float) -> float | None:
        return self.scheduler.forecast(inferences)

    def _give_turn(self, place: int, budget: Budget, inferences: int) -> Outcome | None:
        try:
            if place not in self._engines:
                self._engines[place] = self._strategies[place].start(budget)
        except LimitExceeded as error:  # Too large for the model: the others share its part.
            return GaveUp(str(error))
        self._engines[place].run(budget, inferences, self._most_uncounted - self._uncounted)
        return self._engines[place].outcome


class SideBySide(Engine):
    """Deals the strategies out to threads. Compiled code and the SAT solver run without Python's lock."""

    def __init__(self, strategies: Sequence[Strategy], workers: int, scheduler_of: SchedulerOf) -> None:
        hands: list[list[Strategy]] = [[] for _ in strategies[:workers]]
        for strategy in sorted(strategies, key=lambda strategy: -strategy.weight):
            min(hands, key=lambda hand: sum(held.weight for held in hand)).append(strategy)
        self._schedules = [Schedule(hand, scheduler_of(hand)) for hand in hands]
        self._last = self._schedules[0]

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        going = [schedule for schedule in self._schedules if schedule.outcome is None]
        if not going:
            return _all_gave_up(s.outcome.reason for s in self._schedules if isinstance(s.outcome, GaveUp))
        parts = [budget.part(inferences=(inferences + n) // len(going)) for n in range(len(going))]
        try:
            with ThreadPoolExecutor(len(going)) as threads:
                try:
                    running = {
                        threads.submit(s.finish, part): s for s, part in zip(going, parts, strict=True)
                    }
                    for ended in as_completed(running):
                        with suppress(OutOfTime):
                            if not isinstance(outcome := ended.result(), GaveUp):
                                self._last = running[ended]
                                return outcome
                finally:
                    for part in parts:
                        part.deadline = -math.inf
        finally:
            budget.inferences += sum(min(part.inferences, part.inference_limit) for part in parts)
        budget.check_time()
        return None

    def counters(self) -> dict[str, float]:
        return {name: value for schedule in self._schedules for name, value in schedule.counters().items()}

    def trace(self) -> Trace | None:
        return self._last.trace()

    def at_work(self) -> tuple[str, ...]:
        return self._last.at_work()

    def members(self) -> Mapping[str, Engine]:
        return {name: engine for schedule in self._schedules for name, engine in schedule.members().items()}
