"""The course of a search by `auto`, beside the one that its scheduler dreams from the problem alone."""

from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import torch

from d2p.budget import Budget
from d2p.engines.interface import Refuted, Satisfied
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import InputError, OutOfTime
from d2p.model.scheduler.actor import Actor
from d2p.model.scheduler.course import Course, turn_length
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.search.planners import Planner
from d2p.search.portfolio import Portfolio
from d2p.training.scheduler.dreams import dream

_MOST_TURNS, _FEWEST_INFERENCES, _BEYOND_A_VERDICT = 200, 300_000, 4


class Span(NamedTuple):
    """A turn, placed by the inferences that all strategies have been given."""

    strategy: str
    start: float
    end: float
    gave_up: bool


class DreamedCourse(NamedTuple):
    real: list[Span]
    is_decided: bool  # In the last real turn.
    dreamed: list[Span]
    chances: list[float]  # Of a verdict by the end of each dreamed turn.

    @property
    def turns_alike(self) -> int:
        """How many of the first turns go to the same strategies."""
        pairs = zip(self.real, self.dreamed, strict=False)
        return len(list(takewhile(lambda pair: pair[0].strategy == pair[1].strategy, pairs)))

    @property
    def chance_by_the_end(self) -> float:
        """That the dream gives to a verdict within what the real search was given."""
        return float(
            np.interp(self.real[-1].end, [0, *[span.end for span in self.dreamed]], [0, *self.chances])
        )


def dreamed_course(matrix: Matrix, auto: Planner, budget: Budget) -> DreamedCourse | None:
    """None if the search ends in its opening, before the scheduler has given out a turn."""
    engine = auto.start(matrix, budget)
    with suppress(OutOfTime):
        engine.finish(budget)
    if not isinstance(engine, Portfolio) or engine.scheduler is None:
        return None
    if not isinstance(actor := engine.scheduler, Actor):
        raise InputError("this model has no scheduler, so it cannot dream the course of a search")
    if not (course := actor.course(isinstance(engine.outcome, Refuted | Satisfied))).places:
        return None
    weights, real = SchedulerWeights(), _spans(course)
    weights.load_state_dict({name: torch.tensor(w) for name, w in actor.network.weights.items()})
    dreams = dream(weights, [course], _MOST_TURNS, noisy=False)
    live = dreams.states.are_live[:, 0].sum(1).numpy()
    turns = min(int((live > 0).sum()), _MOST_TURNS - 1)
    spans = _spans(
        course._replace(places=dreams.places[:turns, 0].tolist(), gave_up=np.diff(live)[:turns] < 0)
    )
    until = max(_FEWEST_INFERENCES, real[-1].end * (_BEYOND_A_VERDICT if course.is_decided else 1))
    spans = [span for span in spans if span.start < until]
    chances = 1 - (1 - dreams.chances[: len(spans), 0]).cumprod(0)
    return DreamedCourse(real, course.is_decided, spans, chances.tolist())


def _spans(course: Course) -> list[Span]:
    lengths = turn_length(course.given())
    turns = zip(course.places, lengths.tolist(), lengths.cumsum().tolist(), course.gave_up, strict=True)
    return [
        Span(course.strategies[place].name, end - size, end, bool(ended)) for place, size, end, ended in turns
    ]
