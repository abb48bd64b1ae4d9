"""Algorithm 6, Dreaming to Prove.

D ← InitDataset()
until done:  choose problems;  D ← UpdateDataset(D, PlannedQuery(problems))
             a few times:  ω ← TrainWorldModel(D);  θ ← Dream()
"""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from d2p.data.sets import open_set
from d2p.errors import InputError
from d2p.model.networks import Model, load_model
from d2p.search.warm_up import warm_up
from d2p.training.learner import Learner
from d2p.training.queries import Queries, proved_by_prices
from d2p.training.replay import Replay
from d2p.training.run_folder import RunFolder, RunPlan
from d2p.training.snapshot import read_snapshot, write_snapshot
from d2p.training.tasks import Task, Tasks

_SECONDS_BETWEEN_SAVES = 30.0
_START_UP_SHARE = 0.25
log = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    iteration: int = 0
    problems_chosen: int = 0
    real_steps: int = 0
    seconds: float = 0.0


def split_problems(plan: RunPlan) -> tuple[dict[str, Path], dict[str, Path]]:
    """The problems to train on, and those held out: the named set, or else a seeded tenth."""
    problems = open_set(plan.problems)
    if plan.valid is not None:
        return problems, open_set(plan.valid)
    order = np.random.default_rng(plan.config.seed).permutation(len(problems))
    names = list(problems)
    held_out = {names[index]: problems[names[index]] for index in order[: len(names) // 10]}
    return {name: file for name, file in problems.items() if name not in held_out}, held_out


class Trainer:
    def __init__(self, run: RunFolder, interrupted: Callable[[], bool] = lambda: False) -> None:
        self._run, self._interrupted = run, interrupted
        plan = run.plan()
        config = self._config = plan.config
        training, held_out = split_problems(plan)
        self._tasks = Tasks(training, config.cached_problems)
        self._held_out = Tasks(held_out, config.validation_problems)
        self._replay, self._progress = Replay(config.replay), Progress()
        self._figures: dict[str, list[float]] = defaultdict(list)
        torch.set_num_threads(config.threads)
        torch.set_flush_denormal(True)
        torch.manual_seed(config.seed)
        model = Model(config.model).to(_device(config.device))
        if plan.start_from is not None and not run.trainer_file.exists():
            self._start_from(plan.start_from, model)
        self.learner = Learner(model, config, self._tasks, self._replay)
        if run.trainer_file.exists():
            self._resume()
        run.drop_metrics_after(self._progress.step)
        warm_up()
        self._began = time.monotonic() - self._progress.seconds
        self._saved_at = -_SECONDS_BETWEEN_SAVES

    def train(self) -> Progress:
        while not self._done():
            self.iterate()
        self._save()
        return self._progress

    def iterate(self) -> Progress:
        config, progress = self._config, self._progress
        if progress.iteration == 0:
            self._start_dataset()
        rng = np.random.default_rng([config.seed, progress.iteration + 1])
        torch.manual_seed(int(rng.integers(2**62)))
        self._query(Queries(config.queries, self._replay, rng))
        for _ in range(config.train_steps):
            progress.step += 1
            self._note(self.learner.train_world_model(progress.step, rng))
            if progress.step % config.dream.every == 0:
                self._note(self.learner.dream(rng))
            if self._must_stop():
                break
        progress.iteration += 1
        if (progress.iteration - 1) % config.validate_every == 0:
            self._validate()
        self._report()
        return progress

    def _start_dataset(self) -> None:
        config = self._config
        uncapped = config.queries.model_copy(update={"real_steps": None})
        queries = Queries(uncapped, self._replay, np.random.default_rng([config.seed, 0]))
        for task in self._choose(min(config.replay.first_problems, len(self._tasks.names))):
            if config.model.world:
                queries.random([task])
            queries.unguided(task, config.replay.first_inferences)
            if self._seconds() > _START_UP_SHARE * 60 * config.minutes:
                break
        self._progress.real_steps += queries.spent.inferences

    def _query(self, queries: Queries) -> None:
        counts, model = self._config.queries, self.learner.average
        if self._config.model.world:
            queries.random(list(self._choose(counts.random)))
            self._figures["proved_greedy"] += queries.greedy(model, list(self._choose(counts.greedy)))
            self._figures["proved_mcts"] += [queries.mcts(model, task) for task in self._choose(counts.mcts)]
        for task in self._choose(counts.priced):
            self._figures["proved_priced"].append(queries.priced(model, task))
            if queries.spent.inferences_left <= 0:
                break
        self._progress.real_steps += queries.spent.inferences

    def _choose(self, count: int) -> Iterator[Task]:
        for _ in range(count):
            if self._must_stop():
                return
            self._progress.problems_chosen += 1
            if task := self._tasks.in_turn(self._progress.problems_chosen - 1, self._config.seed):
                yield task

    def _validate(self) -> None:
        config, proved = self._config, []
        for place in range(min(config.validation_problems, len(self._held_out.names))):
            if self._must_stop():
                return
            if task := self._held_out.in_turn(place, config.seed):
                proved.append(proved_by_prices(self.learner.average, task, config.validation_inferences))
        self._figures["proved_held_out"] += proved

    def _note(self, figures: dict[str, float]) -> None:
        for name, value in figures.items():
            self._figures[name].append(value)

    def _report(self) -> None:
        progress, replay = self._progress, self._replay
        progress.seconds = round(self._seconds(), 3)
        line = asdict(progress) | {"proofs": len(replay.solutions), "attempts": replay.attempt_count}
        line |= {name: round(float(np.mean(values)), 5) for name, values in self._figures.items() if values}
        self._figures.clear()
        if progress.seconds - self._saved_at >= _SECONDS_BETWEEN_SAVES:
            self._save()
            loss = line.get("loss", float("nan"))
            log.info(
                "%.1f min, step %d: loss %.3f, %d proofs",
                progress.seconds / 60,
                progress.step,
                loss,
                line["proofs"],
            )
        self._run.append_metrics(line)

    def _save(self) -> None:
        notes = {"progress": asdict(self._progress), "replay": self._replay.to_json()}
        write_snapshot(self._run.trainer_file, self.learner.tensors(), notes)
        self.learner.average.checkpoint().write(self._run.path)
        self._saved_at = self._seconds()

    def _resume(self) -> None:
        notes = read_snapshot(self._run.trainer_file, self.learner.tensors())
        self._progress = Progress(**notes["progress"])
        self._replay.restore(notes["replay"], self._tasks.holds)

    def _start_from(self, source: str, model: Model) -> None:
        """Takes the weights of a checkpoint and, from a run folder, its replay too."""
        model.load_state_dict(load_model(source).state_dict(), strict=False)
        if (file := RunFolder(source).trainer_file).exists():
            self._replay.restore(read_snapshot(file, {})["replay"], self._tasks.holds)

    def _seconds(self) -> float:
        return time.monotonic() - self._began

    def _must_stop(self) -> bool:
        out_of_time = self._progress.step > 0 and self._seconds() >= 60 * self._config.minutes
        return out_of_time or self._interrupted() or self._run.stop_requested

    def _done(self) -> bool:
        return self._must_stop() or self._progress.iteration == self._config.iterations


def _device(name: str) -> str:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("the settings ask for CUDA, and torch finds no CUDA device")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"
