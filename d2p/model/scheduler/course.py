"""The course of a search, as the scheduler sees it: which strategy had each turn, and what it reported."""

import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from d2p.engines.interface import Strategy
from d2p.engines.records import Floats
from d2p.model.graph.network import Array

NAME_ROWS = 509  # A name's row is its checksum, so that a new strategy needs no new format.
REPORT_WIDTH = 24
INFERENCES_PER_SECOND = 7e6  # Time is told in inferences' worth.
_FIRST_TURN, _TURN_GROWTH, _LONGEST_TURN = 6_000, 0.7, 1_000_000


def turn_length(given: Array, at_most: Callable[[Array, int], Array] = np.minimum) -> Array:
    """The inferences of a strategy's next turn, from those that it has been given."""
    return at_most(_FIRST_TURN + _TURN_GROWTH * given, _LONGEST_TURN)


def given_after(given: Array, turns: Array) -> Array:
    """So many turns later, if they all grew."""
    return given + (given + _FIRST_TURN / _TURN_GROWTH) * ((1 + _TURN_GROWTH) ** turns - 1)


def family_of(strategy: str) -> str:
    """Its planner. The selections of axioms are a family too."""
    return strategy.partition(" / ")[0].lstrip("0123456789 ")


@lru_cache(maxsize=1024)
def _checksum(name: str) -> int:
    return zlib.crc32(name.encode())


def report_of(counters: Mapping[str, float]) -> Floats:
    report = [0.0] * REPORT_WIDTH
    for name, count in counters.items():
        report[_checksum(name.rpartition(" / ")[2]) % REPORT_WIDTH] += count
    return np.array([count and math.log1p(min(abs(count), 1e12)) / 4 for count in report], np.float32)


class UsualShare(NamedTuple):
    """A strategy, with the weight and the delay that it has where nothing is learned."""

    name: str
    weight: float
    delay: float

    @classmethod
    def of(cls, strategy: Strategy) -> UsualShare:
        return cls(strategy.name, strategy.weight, strategy.delay)


class Course(NamedTuple):
    features: Floats
    strategies: Sequence[UsualShare]
    # For each turn:
    places: Sequence[int]
    reports: Floats  # [turns, REPORT_WIDTH]
    gave_up: Sequence[bool]
    seconds: Sequence[float]  # Of the processor. Empty unless it was timed.
    is_decided: bool  # By the last turn, which then has no report.

    def given(self) -> Floats:
        """What each turn's strategy had been given before it."""
        so_far, before = np.zeros(len(self.strategies), np.float32), []
        for place in self.places:
            before.append(so_far[place])
            so_far[place] += turn_length(so_far[place])
        return np.array(before, np.float32)


class Lineup(NamedTuple):
    """A problem and its strategies as arrays. In a batch, each has a first axis more."""

    features: Array  # [FEATURES]
    rows: Array  # [strategies, 2]: its own, and its family's.
    log_weights: Array  # [strategies]. The weights add up to 1.
    head_starts: Array  # [strategies]: the inferences that its delay counts as.

    @classmethod
    def of(cls, features: Floats, strategies: Sequence[UsualShare]) -> Lineup:
        rows = [[_checksum(f"{name}."), _checksum(family_of(name))] for name, *_ in strategies]
        whole = sum(strategy.weight for strategy in strategies)
        log_weights = np.array([math.log(strategy.weight / whole) for strategy in strategies], np.float32)
        head_starts = np.array([strategy.delay * strategy.weight for strategy in strategies], np.float32)
        return cls(features, np.array(rows) % NAME_ROWS, log_weights, head_starts)
