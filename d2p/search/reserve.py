"""A share of the search that no scheduler can take away.

Heads that learn from a hundred problems, and a scheduler that learns to trust them, miss some new problems
that were easy before. So the model that training started from keeps a share of every long search.
"""

from collections.abc import Sequence

from d2p.engines.interface import Engine, Scheduler, Strategy
from d2p.search.schedule import ByWeights, SchedulerOf

RESERVE = "before training"
_SHARE, _DELAY, _TURN = 1 / 3, 300_000, 100_000


class WithReserve:
    """The strategy named `RESERVE` goes when it is behind its share. `inner` schedules the others."""

    def __init__(self, strategies: Sequence[Strategy], scheduler_of: SchedulerOf) -> None:
        self._places = sorted(range(len(strategies)), key=lambda place: strategies[place].name == RESERVE)
        others = [strategies[place] for place in self._places[:-1]]
        self.inner = (scheduler_of(others) if others else None) or ByWeights(others)
        self._others_live, self._is_live, self._has_turn = len(others), True, False
        self._owed = -_SHARE * _DELAY

    @classmethod
    def if_any(cls, scheduler_of: SchedulerOf, strategies: Sequence[Strategy]) -> Scheduler | None:
        has_one = any(strategy.name == RESERVE for strategy in strategies)
        return cls(strategies, scheduler_of) if has_one else scheduler_of(strategies)

    def next_turn(self) -> tuple[int, int]:
        self._has_turn = self._is_live and (self._owed > 0 or not self._others_live)
        place, inferences = (-1, _TURN) if self._has_turn else self.inner.next_turn()
        return self._places[place], inferences

    def note(self, engine: Engine, work: float) -> None:
        self._owed += (_SHARE - self._has_turn) * work
        if self._has_turn:
            self._is_live = engine.outcome is None
        else:
            self._others_live -= engine.outcome is not None
            self.inner.note(engine, work)

    def forecast(self, inferences: float) -> float | None:
        return self.inner.forecast(inferences)
