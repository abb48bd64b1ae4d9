"""Which strategy had each slice of a search. A *moment* is a count of the whole search's inferences."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from d2p.engines.interface import Engine, Outcome, Turn

Names = tuple[str, ...]  # Of a strategy, outermost first.
_BETWEEN_NAMES = " / "


class Stage(NamedTuple):
    """An engine that an attempt has started: on a preselection of formulas, or with no names on them all."""

    names: Names
    engine: Engine
    began: int


class Lane(NamedTuple):
    """One strategy's slices, each from a moment to a moment."""

    starts: np.ndarray
    ends: np.ndarray
    counters: dict[str, float]
    outcome: Outcome | None

    @property
    def inferences(self) -> int:
        return int((self.ends - self.starts).sum())

    def spent_by(self, moments: np.ndarray | int) -> np.ndarray:
        """Its own inferences up to each."""
        sizes, last = self.ends - self.starts, np.searchsorted(self.starts, moments, "right") - 1
        return np.where(last < 0, 0, np.cumsum(sizes)[last] - np.maximum(0, self.ends[last] - moments))

    def moment_of(self, spent: int) -> int:
        """When it had spent so many of its own."""
        totals = np.cumsum(self.ends - self.starts)
        turn = min(int(np.searchsorted(totals, spent)), len(totals) - 1)
        return int(self.ends[turn] - max(0, totals[turn] - spent))

    def spans(self, total: int, columns: int) -> list[tuple[int, int, float]]:
        """From, to, and its share of that. More slices than columns are summed by column."""
        if len(self.starts) <= columns:
            return [
                (start, end, 1.0) for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)
            ]
        edges = np.unique(np.linspace(0, total, columns + 1).astype(int))
        shares = np.diff(self.spent_by(edges)) / np.diff(edges)
        return [(int(edges[n]), int(edges[n + 1]), float(shares[n])) for n in np.flatnonzero(shares)]


class Reading(NamedTuple):
    moment: int
    seconds: float
    forecast: float | None  # The chance of a verdict within the limits then set.


class Timeline(NamedTuple):
    lanes: dict[str, Lane]  # By strategy, as they began, and each group together.
    last: str  # The strategy of the last slice, which is the one that decided, if any did.
    inferences: int
    readings: list[Reading]

    @property
    def busiest(self) -> str:
        return max(self.lanes, key=lambda name: self.lanes[name].inferences)


def timeline_of(stages: list[Stage], inferences: int, readings: list[Reading], unnamed: str) -> Timeline:
    """An engine with no members is one strategy, called `unnamed`."""
    slices, engines, name = defaultdict[str, list[tuple[int, int]]](list), dict[str, Engine](), unnamed
    for stage in stages:
        moment, spent = (
            stage.began,
            inferences - stage.began if stage is stages[-1] else stage.engine.inferences_spent,
        )
        engines |= strategies_of([stage], unnamed)
        for names, taken in _slices(stage.engine, spent):
            own = slices[name := _BETWEEN_NAMES.join(stage.names + names) or unnamed]
            start = own.pop()[0] if own and own[-1][1] == moment else moment
            own.append((start, moment := moment + taken))
    lanes, groups = {}, [*map(group_of, slices)]
    for strategy, own in sorted(slices.items(), key=lambda pair: groups.index(group_of(pair[0]))):
        engine, (starts, ends) = engines.get(strategy), np.array(own).T  # One that is starting has no engine.
        lanes[strategy] = Lane(
            starts, ends, engine.counters() if engine else {}, engine.outcome if engine else None
        )
    return Timeline(lanes, name, inferences, readings)


def group_of(strategy: str) -> str:
    return strategy.partition(_BETWEEN_NAMES)[0]


def strategies_of(stages: list[Stage], unnamed: str) -> Mapping[str, Engine]:
    """The engines that have no members, by the names of their lanes."""

    def below(names: Names, engine: Engine) -> Iterator[tuple[str, Engine]]:
        if not (members := engine.members()):
            yield _BETWEEN_NAMES.join(names) or unnamed, engine
        for name, member in members.items():
            yield from below((*names, name), member)

    return {name: engine for stage in stages for name, engine in below(stage.names, stage.engine)}


def _slices(engine: Engine | None, spent: int) -> Iterator[tuple[Names, int]]:
    """Its turns, cut where its members' own turns end. What no turn has counted yet is the last one's."""
    if engine is None or not (turns := list(engine.turns())):
        yield (), spent
        return
    turns[-1] = Turn(turns[-1].strategy, max(0, spent - sum(turn.inferences for turn in turns[:-1])))
    totals, members = Counter[str](), engine.members()
    for name, taken in turns:
        totals[name] += taken
    inner = {name: deque(_slices(members.get(name), total)) for name, total in totals.items()}
    for name, left in turns:
        waiting = inner[name]
        while waiting and waiting[0][1] <= left:
            names, taken = waiting.popleft()
            yield (name, *names), taken
            left -= taken
        if waiting and left:
            names, taken = waiting.popleft()
            waiting.appendleft((names, taken - left))
            yield (name, *names), left
