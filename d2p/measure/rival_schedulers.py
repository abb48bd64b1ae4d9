"""Schedulers that never dream, fitted to the same courses as the one that does.

Both rivals learn each turn's chance of a verdict and its time, the chooser from the problem's features too.
They then follow Gittins's index, which is the best order if strategies fail independently.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from d2p.engines.interface import Scheduler, Strategy
from d2p.engines.records import Floats
from d2p.engines.tableau.matrix import Matrix
from d2p.model.features import FEATURES, problem_features
from d2p.model.graph.policy import LearnedPolicy
from d2p.model.scheduler.actor import Actor
from d2p.model.scheduler.course import Course, Entry, turn_length
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.training.optimiser import Optimiser, follow
from d2p.training.scheduler.losses import outcome_losses, turns_of

_BATCH, _RATE, _DECAY, _AVERAGING, _UPDATES_PER_CHECK, _PATIENCE = 128, 0.004, 0.05, 0.03, 50, 3
_MOST_CHECKS, _HELD_OUT_EVERY, _LOOK_AHEAD = 40, 8, 8
_NO_FEATURES = np.eye(FEATURES, dtype=np.float32)[0]


class Myopic(Actor):
    """The dreamed scheduler's world model, without the correction that dreams taught its actor."""

    def _logits(self) -> Floats:
        return self.network.fair(self._state, self._outlook, self.network.merits(self._state, self._outlook))


class ByIndex(Actor):
    def _logits(self) -> Floats:
        network, reading, state = self.network, self._reading, self._state
        given = [state.given]
        for _ in range(_LOOK_AHEAD):
            given.append(given[-1] + turn_length(given[-1]))
        ahead = np.stack(given)
        outlook = network.outlook(reading, ahead, ahead + reading.kin @ state.given, 0)
        survivals = np.vstack(
            [np.ones_like(state.given), (1 / (1 + np.exp(outlook.verdict_logits))).cumprod(0)]
        )
        indices = ((1 - survivals[1:]) / (survivals[:-1] * outlook.times).cumsum(0)).max(0)
        return network.fair(state, self._outlook, np.where(state.are_live, np.log(indices + 1e-30), -np.inf))


@dataclass(frozen=True)
class Rival(LearnedPolicy):
    """A model's prices, under another scheduler."""

    kind: type[Actor] = ByIndex
    reads_the_problem: bool = True

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        features = problem_features(matrix) if self.reads_the_problem else _NO_FEATURES
        assert self.scheduling is not None
        return self.kind(self.scheduling, features, list(map(Entry.of, strategies)))


def fitted(courses: Sequence[Course], reads_the_problem: bool) -> dict[str, np.ndarray]:
    """The weights of a rival. It stops when it no longer improves on an eighth of the courses."""
    torch.manual_seed(0)
    if not reads_the_problem:
        courses = [course._replace(features=_NO_FEATURES) for course in courses]
    held_out = courses[::_HELD_OUT_EVERY]
    rest = [course for place, course in enumerate(courses) if place % _HELD_OUT_EVERY] or held_out
    weights, rng, checks = (
        SchedulerWeights(),
        np.random.default_rng(0),
        list[tuple[float, SchedulerWeights]](),
    )
    average, optimiser = copy.deepcopy(weights), Optimiser(dict(weights.named_parameters()), _RATE, _DECAY)

    def losses(weights: SchedulerWeights, batch: Sequence[Course], noisy: bool) -> dict[str, torch.Tensor]:
        turns = turns_of(weights, batch, noisy and reads_the_problem)
        return outcome_losses(
            turns, weights.network().outlook(turns.reading, turns.given, turns.given_to_family, 0)
        )

    for check in range(_MOST_CHECKS):
        for _ in range(_UPDATES_PER_CHECK):
            batch = [rest[place] for place in rng.integers(len(rest), size=min(_BATCH, len(rest)))]
            torch.stack(list(losses(weights, batch, True).values())).sum().backward()
            optimiser.step()
            with torch.no_grad():
                follow(average, weights, _AVERAGING)
        with torch.no_grad():
            checks.append((losses(average, held_out, False)["verdict"].item(), copy.deepcopy(average)))
        if check - (best := int(np.argmin([loss for loss, _ in checks]))) >= _PATIENCE:
            break
    return dict(checks[best][1].numpy_network().weights)
