"""Does dreaming save real steps? Short runs with it and without, judged on problems that they never saw."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.kernel import Kernel
from d2p.errors import InputError
from d2p.executor import Executor
from d2p.measure.plot import curves_as_svg
from d2p.measure.proving import priced_proof
from d2p.model.networks import Model
from d2p.search.mcts.dreamed import judge_real
from d2p.search.rollouts import play
from d2p.training.attempts import encode_tasks
from d2p.training.config import TrainConfig, merged, validated
from d2p.training.launch import new_run
from d2p.training.loop import Trainer
from d2p.training.tasks import Task

ARMS = {"a": "dreaming", "b": "no dreams", "c": "no dreams, ten times the real steps"}
PRICED_INFERENCES = 1_000
_MORE_REAL_STEPS = {"b": 1, "c": 10}
_PROBLEMS_AT_ONCE, _STEP_LIMIT = 50, 24
_POINTS = 8
_SHORTEST_SEARCHES = 5  # On average, so that an arm is given problems enough for its real steps.


class LearningCurve(NamedTuple):
    arm: str
    updates: list[int]
    real_steps: np.ndarray  # [points], the mean over seeds
    proved: np.ndarray  # [seeds, points]

    def rows(self, of: int) -> list[dict[str, Any]]:
        return [
            {"arm": f"({self.arm}) {ARMS[self.arm]}", "real steps": round(steps), "updates": updates}
            | {"priced, by seed": proved.tolist(), "priced, mean": round(float(proved.mean()), 1), "of": of}
            for updates, steps, proved in zip(self.updates, self.real_steps, self.proved.T, strict=True)
        ]


def arm_config(config: TrainConfig, arm: str, seed: int) -> TrainConfig:
    """An arm with no dreams needs no world model, and spends all its real steps on priced search."""
    if config.iterations is None or config.queries.real_steps is None or config.stages:
        raise InputError("the preset must set iterations and queries.real_steps, and have no stages")
    changes: dict[str, Any] = {"seed": seed}
    if arm != "a":
        steps = _MORE_REAL_STEPS[arm] * config.queries.real_steps
        queries = {"real_steps": steps, "priced": steps // _SHORTEST_SEARCHES + 1}
        changes |= {"model": {"world": False}, "queries": queries}
    return validated(merged(config.model_dump(), changes), "the preset")


def proved_by_actor(model: Model, tasks: Sequence[Task]) -> int:
    """One episode a problem, with no search and no exploration."""
    proved = 0
    for first in range(0, len(tasks), _PROBLEMS_AT_ONCE):
        some = tasks[first : first + _PROBLEMS_AT_ONCE]
        steppers, judge = (
            [Kernel(task.matrix) for task in some],
            partial(judge_real, encode_tasks(model, some)),
        )
        play(steppers, judge, [0.0] * len(some), np.random.default_rng(0), Budget(), _STEP_LIMIT)
        proved += len(
            [checked_proof(stepper.matrix, stepper.actions) for stepper in steppers if stepper.proved]
        )
    return proved


def proved_by_prices(model: Model | None, tasks: Sequence[Task]) -> int:
    """With no model, by unguided search."""
    return sum(priced_proof(model, t.matrix, Budget(inferences=PRICED_INFERENCES)) is not None for t in tasks)


def learning_curve(
    config: TrainConfig,
    arm: str,
    seeds: int,
    sets: tuple[str, str],
    unseen: Sequence[Task],
    executor: Executor,
) -> LearningCurve:
    """`sets` are the one to learn from, and the one that `unseen` comes from."""
    runs = np.array([_points(arm_config(config, arm, seed), sets, unseen, executor) for seed in range(seeds)])
    return LearningCurve(arm, runs[0, :, 0].tolist(), runs[:, :, 1].mean(0), runs[:, :, 2])


def _points(
    config: TrainConfig, sets: tuple[str, str], unseen: Sequence[Task], executor: Executor
) -> list[tuple[int, int, int]]:
    """Updates of the prices, real steps and problems proved, at iterations spread on a logarithmic scale."""
    last, points = config.iterations or 1, []
    judged = np.geomspace(max(1, last / 10), last, _POINTS).round()
    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(new_run(Path(scratch) / "run", config, *sets), executor)
        for iteration in range(1, last + 1):
            line = trainer.iterate()
            if iteration in judged:
                updates = line["step"] * (1 + config.price_steps)
                points.append(
                    (updates, line["real_steps"], proved_by_prices(trainer.learner.average, unseen))
                )
    return points


def savings(dreaming: LearningCurve, other: LearningCurve) -> dict[str, Any]:
    """The real steps at the first point from which on dreaming is as good as the other arm's end."""
    final, means = other.proved[:, -1].mean(), dreaming.proved.mean(0)
    row = {
        "against": ARMS[other.arm],
        "proved": round(final, 1),
        "its real steps": round(other.real_steps[-1]),
    }
    needed = [steps for point, steps in enumerate(dreaming.real_steps) if means[point:].min() >= final]
    if not needed:
        return row | {"dreaming's": None, "share": None}
    return row | {"dreaming's": round(needed[0]), "share": round(needed[0] / other.real_steps[-1], 3)}


def plotted(curves: Sequence[LearningCurve], of: int) -> bytes:
    lines = {ARMS[curve.arm]: (curve.real_steps, curve.proved) for curve in curves}
    return curves_as_svg(lines, "real steps", f"held-out problems proved, of {of:,}", "log")
