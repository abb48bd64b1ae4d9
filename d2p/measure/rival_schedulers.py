"""Schedulers that never dream, fitted to the same courses as the one that does.

Each is the same network, less some parts. The chooser learns each turn's chance of a verdict and its time
from the problem's features, and reads no report. The fixed schedule does not read the features either.
"""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from d2p.model.features import FEATURES
from d2p.model.scheduler.course import Course
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.training.optimiser import Optimiser, follow
from d2p.training.scheduler.losses import outcome_losses, turns_of

_BATCH, _RATE, _DECAY, _AVERAGING, _UPDATES_PER_CHECK, _PATIENCE = 128, 0.004, 0.05, 0.03, 50, 3
_MOST_CHECKS, _HELD_OUT_EVERY = 40, 8
_NO_FEATURES = np.eye(FEATURES, dtype=np.float32)[0]


def without_correction(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A scheduler's world model, without what dreams taught its actor."""
    return {name: w * (not name.startswith("behaviour.actor_out")) for name, w in weights.items()}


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
    found = dict(checks[best][1].numpy_network().weights)
    reads = _NO_FEATURES + (1 - _NO_FEATURES) * reads_the_problem
    blind = {name: found[name] * reads for name in ("tables.slopes", "world.problem.weight")}
    return found | blind | {name: 0 * w for name, w in found.items() if name.startswith("world.own_report")}
