"""Strategies that share a budget: in turns on one core, or side by side on several."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Strategy, Trace
from d2p.errors import LimitExceeded, OutOfTime

_FIRST_TURN, _LONGEST_TURN = 2_000, 100_000
_TURN_GROWTH = 0.15


def scheduled(strategies: Sequence[Strategy], budget: Budget, workers: int = 1) -> Engine:
    if len(strategies) == 1:
        return strategies[0].start(budget)
    return Schedule(strategies) if workers == 1 else SideBySide(strategies, workers)


def _all_gave_up(reasons: Iterable[str]) -> GaveUp:
    return GaveUp("; ".join(dict.fromkeys(reasons)))


class Schedule(Engine):
    """The strategy that is furthest behind its weight goes next, in turns that grow longer.

    So the split is fair whenever the budget ends, and the result does not depend on the clock.
    """

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        self._strategies, self._engines = strategies, dict[int, Engine]()
        self._clocks = {place: strategy.delay for place, strategy in enumerate(strategies)}
        self._place = self._left = 0  # Whose turn it is, and how much of it is left after a pause.
        self._ended: dict[int, dict[str, float]] = {}
        self._reasons: list[str] = []

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._left <= 0 or self._place not in self._clocks:
            self._place = min(self._clocks, key=self._clocks.__getitem__)
            turn = min(_FIRST_TURN + _TURN_GROWTH * self._clocks[self._place], _LONGEST_TURN)
            self._left = math.ceil(turn * self._strategies[self._place].weight)
        place, before, uncounted = self._place, budget.inferences, budget.uncounted
        outcome = self._give_turn(place, budget, min(self._left, inferences))
        self._left -= budget.inferences - before
        spent = budget.inferences - before + budget.uncounted - uncounted
        self._clocks[place] += spent / self._strategies[place].weight
        return self._retire(place, outcome) if isinstance(outcome, GaveUp) else outcome

    def counters(self) -> dict[str, float]:
        counted = self._ended | {place: engine.counters() for place, engine in self._engines.items()}
        return {
            f"{self._strategies[place].name} / {name}": value
            for place in sorted(counted)
            for name, value in counted[place].items()
        }

    def trace(self) -> Trace | None:
        """Of the strategy that had the last turn, which is the one that ended the search."""
        return self._engines[self._place].trace() if self._place in self._engines else None

    def at_work(self) -> tuple[str, ...]:
        inner = self._engines[self._place].at_work() if self._place in self._engines else ()
        return self._strategies[self._place].name, *inner

    def _give_turn(self, place: int, budget: Budget, inferences: int) -> Outcome | None:
        try:
            if place not in self._engines:
                self._engines[place] = self._strategies[place].start(budget)
        except LimitExceeded as error:  # Too large for the model: the others share its part.
            return GaveUp(str(error))
        self._engines[place].run(budget, inferences)
        return self._engines[place].outcome

    def _retire(self, place: int, outcome: GaveUp) -> Outcome | None:
        del self._clocks[place]
        self._reasons.append(outcome.reason)
        if not self._clocks:
            return _all_gave_up(self._reasons)
        if place in self._engines:  # Frees its memory.
            self._ended[place] = self._engines.pop(place).counters()
        return None


class SideBySide(Engine):
    """Deals the strategies out to threads. Compiled code and the SAT solver run without Python's lock."""

    def __init__(self, strategies: Sequence[Strategy], workers: int) -> None:
        hands: list[list[Strategy]] = [[] for _ in strategies[:workers]]
        for strategy in sorted(strategies, key=lambda strategy: -strategy.weight):
            min(hands, key=lambda hand: sum(held.weight for held in hand)).append(strategy)
        self._schedules = [Schedule(hand) for hand in hands]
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
