"""The planners' and the trainer's options, side by side on the same problems.

Results are kept in the workspace as they come in, so a comparison goes on where it stopped.
"""

import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property, partial
from pathlib import Path
from typing import Any, get_args

import numpy as np

from d2p.data.sets import short_name
from d2p.executor import Executor
from d2p.executor.sources import ProblemSource
from d2p.measure.conditions import Conditions, digest
from d2p.measure.evaluation import Evaluator
from d2p.measure.generalisation import proved_by_actor
from d2p.measure.planning import proved_by_tree_search
from d2p.measure.report import report_on
from d2p.measure.results import proved
from d2p.model.networks import Model
from d2p.rl.policy_gradient import Objective
from d2p.rl.returns import Target
from d2p.system.files import append_lines, as_lines, read_lines, write_atomically
from d2p.system.workspace import results_folder
from d2p.training.config import TrainConfig, merged, validated
from d2p.training.launch import new_run
from d2p.training.loop import Trainer
from d2p.training.tasks import Task, Tasks

Row = dict[str, Any]
PLANNER_ARMS: list[dict[str, Any]] = [
    *[{"planner": name} for name in ("auto", "paths", "priced", "unguided", "greedy", "dream")],
    *[{"planner": "mcts", "selection": "puct", "exploration": c} for c in (1.0, 3.0, 10.0)],
    *[
        {"planner": "mcts", "selection": name, "exploration": c}
        for name in ("uct", "ucb")
        for c in (0.02, 0.5)
    ],
    {"planner": "mcts", "selection": "etc"},
    *[{"planner": "optimistic", "bonus": bonus} for bonus in (0.0, 0.1, 1.0, "theory")],
]
TRAINER_ARMS: list[tuple[str, dict[str, str]]] = [
    *[("model", {"kind": name}) for name in ("vae", "rssm")],
    *[("dream", {"mode": name}) for name in ("batched", "a3c", "off")],
    *[("dream", {"behaviour": name}) for name in ("actor_critic", "fitted_q")],
    *[("dream", {"objective": name}) for name in get_args(Objective)],
    *[("dream", {"target": name}) for name in get_args(Target)],
    ("dream", {"objective": "a2c", "target": "monte_carlo"}),
]
_SIMULATIONS = 24  # Tree search also uses the critic, which the actor alone does not.
_REPORTED_PROBLEMS = 8
_REPORTED = (
    "goal_exact",
    "action_exact",
    "origin_exact",
    "dream_tokens_exact_3",
    "dream_exact_3",
    "mask_error",
    "terminal_f1",
)
log = logging.getLogger(__name__)


class Contest:
    def __init__(self, set_name: str, problems: dict[str, Path], fresh: bool = False) -> None:
        self._problems = problems
        contents = digest(file.read_bytes() for file in problems.values())
        self.folder = results_folder() / short_name(set_name) / f"compare-{contents}"
        if fresh:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file = self.folder / "results.log"
        self._known = dict(read_lines(self._file))
        write_atomically(self._file, as_lines(self._known.items()))  # Drops a line that was cut off.

    def planners(self, usual: Conditions) -> list[Row]:
        rows = []
        for arm in PLANNER_ARMS:
            option = " ".join(f"--{name} {value}" for name, value in arm.items())
            conditions = usual._replace(**arm)
            count = self._kept(option, conditions.stamp(), partial(self._prove, conditions))
            rows.append({"option": option, "proved": count, "of": len(self._problems)})
        return rows

    def trainers(
        self, config: TrainConfig, train: str, seeds: int, executor: Executor
    ) -> tuple[list[Row], list[Row]]:
        """Rows of the table, and the world models' reports. A row is the preset with an arm's changes.

        Within a seed, every run learns from the same batches. Rows that change nothing share their runs.
        """
        counts: dict[str, list[dict[str, int]]] = {}
        reports = []
        for seed in range(seeds):
            for table, changes in TRAINER_ARMS:
                option = ", ".join(f'{table}.{name} = "{value}"' for name, value in changes.items())
                settings = merged(config.model_dump(), {"seed": seed, table: changes})
                arm, is_reported = validated(settings, "the preset"), table == "model"
                learn = partial(self._learn, arm, train, executor, is_reported)
                count, stages = self._kept(f"{option}, seed {seed}", [settings, train, _REPORTED], learn)
                counts.setdefault(option, []).append(count)
                reports += [changes | {"seed": seed} | stage for stage in stages if is_reported]
        rows = [{"option": option} | _over_seeds(by_seed) for option, by_seed in counts.items()]
        return rows, reports

    def _kept(self, option: str, identity: object, measure: Callable[[], Any]) -> Any:
        key = digest([json.dumps(identity, sort_keys=True).encode()])
        if key not in self._known:
            log.info("Measuring %s", option)
            self._known[key] = measure()
            append_lines(self._file, [[key, self._known[key]]])
        return self._known[key]

    @cached_property
    def _tasks(self) -> list[Task]:
        return list(filter(None, map(Tasks(self._problems, cached=1).get, self._problems)))

    def _prove(self, conditions: Conditions) -> int:
        jobs = [(name, ProblemSource(file)) for name, file in self._problems.items()]
        return len(proved(list(map(Evaluator(conditions), jobs))))

    def _learn(
        self, config: TrainConfig, train: str, executor: Executor, reports: bool
    ) -> tuple[dict[str, int], list[Row]]:
        """Problems proved at the end and, if asked for, a report after each iteration."""
        problems, stages = dict(list(self._problems.items())[:_REPORTED_PROBLEMS]), list[Row]()

        def on_cpu() -> Model:
            return deepcopy(trainer.learner.average).cpu()

        def report(line: Row) -> None:
            if reports:
                figures = report_on(on_cpu(), problems)
                stages.append({"updates": line["step"]} | {name: figures.get(name) for name in _REPORTED})

        with tempfile.TemporaryDirectory() as scratch:
            trainer = Trainer(new_run(Path(scratch) / "run", config, train), executor)
            trainer.train(report)
        model = on_cpu()
        searched = sum(proved_by_tree_search(model, task.matrix, _SIMULATIONS) for task in self._tasks)
        return {"actor": proved_by_actor(model, self._tasks), "mcts": searched}, stages


def _over_seeds(counts: list[dict[str, int]]) -> Row:
    row: Row = {}
    for judge in counts[0]:
        by_seed = [count[judge] for count in counts]
        row |= {judge: round(float(np.mean(by_seed)), 1), f"{judge}, by seed": by_seed}
    return row
