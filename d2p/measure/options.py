"""The planners' and the trainer's options, side by side on the same problems.

Every budget is in inferences or updates. Results and runs are kept in the workspace as they come in.
"""

import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, get_args

import numpy as np

from d2p.data.sets import short_name
from d2p.executor import Executor
from d2p.executor.sources import Source
from d2p.files import append_lines, as_lines, read_lines, write_atomically
from d2p.measure.conditions import Conditions, digest
from d2p.measure.evaluation import Evaluator
from d2p.measure.generalisation import proved_by_actor
from d2p.measure.report import report_on
from d2p.measure.results import proved
from d2p.model.checkpoint import weights_file
from d2p.rl.policy_gradient import Objective
from d2p.rl.returns import Target
from d2p.search.names import SELECTIONS
from d2p.training.config import DreamConfig, TrainConfig, validated
from d2p.training.launch import new_run
from d2p.training.loop import Trainer
from d2p.training.tasks import Task, Tasks
from d2p.workspace import results_folder

Row = dict[str, Any]
PLANNER_ARMS: list[dict[str, Any]] = [
    *[{"planner": name} for name in ("priced", "unguided", "greedy", "dream")],
    *[{"planner": "mcts", "selection": name} for name in SELECTIONS],
    *[{"planner": "optimistic", "bonus": bonus} for bonus in (0.0, 0.1, 1.0, "theory")],
]
DREAM_ARMS = [
    *[("objective", name) for name in get_args(Objective)],
    *[("target", name) for name in get_args(Target)],
    *[("behaviour", name) for name in ("actor_critic", "fitted_q")],
    *[("mode", name) for name in ("batched", "a3c", "off")],
]
KINDS = ("vae", "rssm")
_UPDATES_PER_DREAM = 2
_REPORTED_PROBLEMS = 10
_REPORTED = ("goal_exact", "action_exact", "origin_exact", "dream_exact_3", "mask_error", "terminal_f1")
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

    def planners(self, model: str | None, inferences: int) -> list[Row]:
        rows = []
        for arm in PLANNER_ARMS:
            option = " ".join(f"--{name} {value}" for name, value in arm.items())
            conditions = Conditions(model=model, inferences=inferences, **arm)
            key = _key(arm, inferences, digest([weights_file(model).read_bytes()]))
            rows.append(self._row(option, [self._kept(option, key, partial(self._prove, conditions))]))
        return rows

    def trainers(
        self, config: TrainConfig, train: str, seeds: int, executor: Executor
    ) -> tuple[list[Row], list[Row]]:
        """Rows of the table, and the world models' reports.

        Each kind of world model learns from nothing, on the same batches. Then each way to dream goes on
        from the first of those runs, and learns from dreams alone.
        """
        rows, reports, folders = [], [], []
        for kind in KINDS:
            option, counts = f'model.kind = "{kind}"', []
            for seed in range(seeds):
                arm = _changed(config, seed, model={"kind": kind})
                key = _key(arm.model_dump(), train)
                folders.append(folder := self.folder / f"{kind}-{seed}-{key}")
                count, stages = self._kept(option, key, partial(self._learn, arm, train, folder, executor))
                counts.append(count)
                reports += [{"kind": kind, "seed": seed} | stage for stage in stages]
            rows.append(self._row(option, counts))
        for name, value in DREAM_ARMS:
            option, counts = f'dream.{name} = "{value}"', []
            for seed in range(seeds):
                arm = _changed(config, seed, dream={"mode": DreamConfig().mode, name: value})
                dream = partial(self._dream, arm, train, folders[0], executor)
                counts.append(self._kept(option, _key(arm.model_dump(), folders[0].name), dream))
            rows.append(self._row(option, counts))
        return rows, reports

    def _row(self, option: str, counts: list[int]) -> Row:
        row = {"option": option, "proved": counts[0], "of": len(self._problems), "by seed": None}
        return row | {"proved": round(float(np.mean(counts)), 1), "by seed": counts} if counts[1:] else row

    def _kept(self, option: str, key: str, measure: Callable[[], Any]) -> Any:
        if key not in self._known:
            log.info("Measuring %s", option)
            self._known[key] = measure()
            append_lines(self._file, [[key, self._known[key]]])
        return self._known[key]

    @cached_property
    def _tasks(self) -> list[Task]:
        return list(filter(None, map(Tasks(self._problems, cached=1).get, self._problems)))

    def _prove(self, conditions: Conditions) -> int:
        jobs = [(name, Source(file)) for name, file in self._problems.items()]
        return len(proved(list(map(Evaluator(conditions), jobs))))

    def _learn(
        self, config: TrainConfig, train: str, folder: Path, executor: Executor
    ) -> tuple[int, list[Row]]:
        """The actor's proofs at the end, and a report after each iteration."""
        shutil.rmtree(folder, ignore_errors=True)
        trainer, stages = Trainer(new_run(folder, config, train), executor), []
        problems = dict(list(self._problems.items())[:_REPORTED_PROBLEMS])

        def report(line: Row) -> None:
            figures = report_on(trainer.learner.average, problems)
            stages.append({"updates": line["step"]} | {name: figures.get(name) for name in _REPORTED})

        trainer.train(report)
        return proved_by_actor(trainer.learner.average, self._tasks), stages

    def _dream(self, config: TrainConfig, train: str, start: Path, executor: Executor) -> int:
        rng = np.random.default_rng(config.seed)
        with tempfile.TemporaryDirectory() as scratch:
            learner = Trainer(
                new_run(Path(scratch) / "run", config, train, None, str(start)), executor
            ).learner
        for _ in range((config.iterations or 1) * config.train_steps // _UPDATES_PER_DREAM):
            learner.dream(rng)
        return proved_by_actor(learner.model, self._tasks)


def _key(*identity: object) -> str:
    return digest([json.dumps(identity, sort_keys=True).encode()])


def _changed(config: TrainConfig, seed: int, **tables: dict[str, str]) -> TrainConfig:
    usual = config.model_dump()
    return validated(
        usual | {name: usual[name] | tables[name] for name in tables} | {"seed": seed}, "the preset"
    )
