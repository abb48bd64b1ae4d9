"""Algorithm 6, Dreaming to Prove.

D ← InitDataset()
until done:  choose problems;  D ← UpdateDataset(D, PlannedQuery(problems))
             a few times:  ω ← TrainWorldModel(D);  θ ← Dream()

The workers query while the learner trains, and their attempts join D when both are done. So between
iterations nothing is under way, and a run saved there resumes exactly.
"""

import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import torch

from d2p.errors import D2PError, InputError
from d2p.executor import Executor
from d2p.migrations import RUN_FORMAT_WITH_NUMERALS, EpisodesBeforeNumerals, run_progress
from d2p.model.checkpoint import Checkpoint, read_checkpoint
from d2p.search.warm_up import warm_up
from d2p.training.attempts import Attempt
from d2p.training.board import open_board
from d2p.training.collection import Collection
from d2p.training.dreamed_attempts import attempts_of
from d2p.training.figures import Figures
from d2p.training.heads import HEADS
from d2p.training.history import folder_of_step, keep_checkpoint
from d2p.training.learner import Learner, new_model
from d2p.training.memory import release_free_memory, resident_megabytes
from d2p.training.proof_log import FoundProof, ProofLog, found_proof, proofs_in
from d2p.training.reconstructions import reconstruct
from d2p.training.replay import ReplayBuffer
from d2p.training.run_folder import Proved, RunFolder
from d2p.training.schedule import Progress, seconds_left, stage_seconds_left
from d2p.training.scheduler.course_log import CourseLog, read_courses
from d2p.training.snapshot import Snapshot, read_snapshot
from d2p.training.tasks import Tasks, split_problems
from d2p.training.validation import Validation

_RECONSTRUCTED_PROBLEMS = 4
_HOPELESS_UPDATES = 25
_WINS_KEPT = 0.8  # From one iteration to the next.
_SHORT_SEARCH = 100_000  # A win in a much shorter one counts for little.
_COUNTERS = ("step", "iteration", "problems_chosen", "real_steps", "seconds", "stage")
log = logging.getLogger(__name__)

Line = dict[str, Any]


class _Interrupted(Exception):
    pass


class Trainer:
    progress: Progress
    learner: Learner
    _replay: ReplayBuffer
    _reported: Progress

    def __init__(
        self, run: RunFolder, executor: Executor, interrupted: Callable[[], bool] = lambda: False
    ) -> None:
        self._run, self._executor, self._interrupted = run, executor, interrupted
        self._plan, self._figures, self._deaths = run.plan(), Figures(), executor.deaths
        self._files = split_problems(self._plan)
        torch.set_flush_denormal(True)
        if run.trainer_file.exists():
            proofs = self._resume()
        else:
            self._start()
            proofs = run.proofs()
        self._proofs = ProofLog(run.proofs_file, proofs, self.progress.iteration)
        self._proofs.add(proofs_in(self._replay.to_json()))
        is_heir = self._plan.start_from is not None and not self.progress.iteration
        inherited = read_courses(RunFolder(str(self._plan.start_from)).courses_file) if is_heir else []
        self._courses = CourseLog(run.courses_file, self.progress.iteration, inherited)
        run.write_plan(self._plan)  # In the newest format, now that the folder is.
        run.drop_metrics_after(self.progress.step)
        run.drop_torn_line()
        wants_board = self._plan.config.tensorboard
        self._board = open_board(run.path / "tensorboard", run.metrics()) if wants_board else None
        warm_up()
        self._began, self._saved_at = time.monotonic() - self.progress.seconds, -np.inf
        self._mark()

    def train(self, watch: Callable[[Line], None] = lambda _: None) -> Progress:
        try:
            while seconds_left(self._plan.config, self.progress) > 0:
                if stage_seconds_left(self._plan.config, self.progress) == 0:
                    self._next_stage()
                watch(self.iterate())
        except _Interrupted:
            self._go_back_to_mark()
        self._save()
        self._run.control.note_state(
            "stopped" if seconds_left(self._plan.config, self.progress) else "finished"
        )
        return self.progress

    def iterate(self) -> Line:
        config, progress, learner = self._config, self.progress, self.learner
        self._start_dataset()
        weights = learner.average.checkpoint()
        first_attempts = self._collection.first_attempts(self._tasks, progress, weights)
        queries = self._collection.planned_queries(self._tasks, progress, weights)
        rng = np.random.default_rng([config.seed, progress.iteration + 1])
        torch.manual_seed(int(rng.integers(2**62)))
        (dream_rng,) = rng.spawn(1)  # So runs that differ only in their dreams learn from the same batches.
        for _ in range(config.train_steps):
            self._check_for_stop()
            progress.step += 1
            for _ in range(config.price_steps):
                self._figures.note(learner.train_prices(progress.steps_in_stage, rng))
            self._figures.note(learner.train_world_model(progress.steps_in_stage, rng))
            if progress.step % config.dream.every == 0:
                self._figures.note(learner.dream(dream_rng))
        for figures in learner.train_scheduler(self._courses.courses if config.auto.problems else [], rng):
            self._check_for_stop()
            self._figures.note(figures)
        attempts = first_attempts() + queries()
        progress.step += bool(config.traced)
        for planner in filter(config.traced.__contains__, HEADS):
            examples = [found.examples[planner] for found in attempts if planner in found.examples]
            for figures in learner.train_head(planner, examples, rng):
                self._check_for_stop()
                self._figures.note(figures)
        self._finish_iteration(attempts)
        return self._report()

    def _start_dataset(self) -> None:
        """A stage's first update waits for its first few attempts. The rest come beside the queries."""
        progress = self.progress
        if progress.iteration == progress.stage_iteration and not progress.first_problems:
            found = self._collection.first_attempts(
                self._tasks, progress, self.learner.average.checkpoint()
            )()
            self._log_proofs(found)
            self._update_dataset(found)

    def _finish_iteration(self, attempts: list[Attempt]) -> None:
        findings = self.learner.take_findings()
        printed = [*self.progress.proved, *[found.name for found in attempts if found.printed]]
        attempts = attempts + attempts_of(findings, self._replay, printed)
        self.progress.real_steps += sum(found.real_steps for found in findings)
        self._log_proofs(attempts)
        self.progress.iteration += 1
        self._note_searches(attempts)
        self._validate()
        self._courses.add((found.course for found in attempts if found.course), self.progress.iteration)
        self._replay.add_false_dreams(dream for found in findings for dream in found.false_dreams)
        self._update_dataset(attempts)
        for proof in self._proofs.found_before_a_kill(self.progress.iteration):
            if self._replay.is_improved_by(proof.key, proof.solution) and self._tasks.holds(proof.key):
                self._replay.add_solution(proof.key, proof.solution)

    def _log_proofs(self, attempts: list[Attempt]) -> None:
        when = self.progress.iteration + 1, self._seconds()
        self._proofs.add(
            found_proof(found.key, found.solution, *when) for found in attempts if found.solution
        )
        printed = {found.name: found for found in attempts if found.printed}
        for name, found in printed.items():
            self._run.keep_proof(Proved(name, found.planner, when[1]), found.printed)
        self.progress.proved = [*self.progress.proved, *printed]

    def _note_searches(self, attempts: list[Attempt]) -> None:
        wins = defaultdict(float, {name: _WINS_KEPT * won for name, won in self.progress.wins.items()})
        for found in attempts:
            if found.winner and found.inferences:
                wins[found.winner] += math.log1p(found.inferences / _SHORT_SEARCH)
        self.progress.wins = dict(wins)
        if self._config.specialise:
            self.learner.note_seen(found.features for found in attempts if found.features is not None)

    def _update_dataset(self, attempts: list[Attempt]) -> None:
        for found in attempts:
            if found.planner not in ("random", "unguided"):  # Their rates say nothing of the model.
                name = f"proved_{found.planner}" + "_in_hindsight" * found.is_in_hindsight
                self._figures.note({name: found.is_proved})
            if found.solution is not None:
                self._replay.add_solution(found.key, found.solution)
            elif found.failed_episode:
                self._replay.add_attempt(found.key, list(found.failed_episode))
        self._mark()

    def _validate(self) -> None:
        """On a stage's first iteration, now and then, and on the run's last."""
        config, progress, model = self._config, self.progress, self.learner.average
        progress.seconds = self._seconds()
        is_due = (progress.iteration - progress.stage_iteration - 1) % config.validate_every == 0
        if not is_due and seconds_left(self._plan.config, progress):
            return
        weights = self._checkpoint()
        if progress.before is None:
            kept = read_checkpoint(self._run.path) if progress.stage else None
            self._validation.begin(self._first_weights(), kept, progress)
        figures, is_kept = self._validation.auto(weights, progress)
        self._figures.note(figures | self._validation.planners_alone(weights, progress))
        if is_kept and config.auto.problems and self.learner.is_finite():
            weights.write(self._run.path)
        if config.model.world and config.train_steps:
            pool = self._held_out if self._held_out.names else self._tasks
            names = pool.in_turn(0, min(_RECONSTRUCTED_PROBLEMS, len(pool.names)), config.seed)
            tasks = list(filter(None, map(pool.get, names)))
            self._run.write_reconstructions(reconstruct(model, tasks, progress.step))

    def _report(self) -> Line:
        """The line goes first: one that was not saved is dropped on resuming, but none can be made up."""
        progress, replay, before = self.progress, self._replay, self._reported
        self._check_for_divergence()
        release_free_memory()
        if deaths := self._executor.deaths - self._deaths:
            self._figures.add("workers_lost", deaths)
            self._deaths += deaths
        took = max(progress.seconds - before.seconds, 0.001)
        line: Line = {name: getattr(progress, name) for name in _COUNTERS}
        line |= {"proofs": len(replay.solutions), "attempts": replay.attempt_count}
        line |= {"problems_proved": len(progress.proved), "false_dreams": len(replay.false_dreams)}
        line |= Counter(f"proofs_{solution.planner or 'earlier'}" for solution in replay.solutions.values())
        line |= self._figures.take() | {
            "seconds_left": round(seconds_left(self._plan.config, progress), 3),
            "updates_per_second": round((progress.step - before.step) / took, 2),
            "problems_per_second": round((progress.problems_chosen - before.problems_chosen) / took, 1),
            "inferences_per_second": round((progress.real_steps - before.real_steps) / took),
            "memory_mb": resident_megabytes(),
        }
        self._run.append_metrics(line)
        if self._board is not None:
            self._board.add(line)
        is_due = self._seconds() + 2 * took - self._saved_at >= self._plan.config.checkpoint_seconds
        if is_due and not self.learner.failures_in_a_row:
            self._save()
        self._reported = replace(progress)
        return line

    def _check_for_divergence(self) -> None:
        if skipped := self.learner.take_skipped():
            self._figures.add("skipped_updates", skipped)
            log.warning("Passed over %d updates whose loss or gradient was not finite.", skipped)
        if self.learner.failures_in_a_row >= _HOPELESS_UPDATES or not self.learner.is_finite():
            raise D2PError("training diverged; the last save is kept. Try lower learning rates")

    def _check_for_stop(self) -> None:
        if self._interrupted() or self._run.control.stop_requested:
            raise _Interrupted

    def _seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def _mark(self) -> None:
        """Where an interrupted iteration goes back to. The replay changes only just before a mark."""
        self._marked = replace(self.progress), self.learner.arrays()

    def _go_back_to_mark(self) -> None:
        self.progress, arrays = self._marked
        self.learner.restore(arrays)

    def _save(self) -> None:
        run, checkpoint = self._run, self._checkpoint()
        Snapshot(self.learner.arrays(), asdict(self.progress), self._replay.to_json()).write(run.trainer_file)
        if not self._config.auto.problems:
            checkpoint.write(run.path)
        elif not run.has_checkpoint:
            self._first_weights().write(run.path)
        self._keep(checkpoint)
        self._saved_at = self._seconds()

    def _checkpoint(self) -> Checkpoint:
        checkpoint = self.learner.average.checkpoint()
        if not self._config.specialise or self._plan.start_from is None:
            return checkpoint
        return checkpoint.specialised(self._first_weights(), self.learner.familiar.numpy().copy())

    def _first_weights(self) -> Checkpoint:
        return (self._starting_weights() or [new_model(self._plan.config.of_stage(0), []).checkpoint()])[0]

    def _keep(self, checkpoint: Checkpoint) -> None:
        most = self._plan.config.kept_checkpoints
        keep_checkpoint(self._run.checkpoints_folder, self.progress.step, checkpoint, most)

    def _start(self) -> None:
        """Takes the weights of any checkpoint to start from and, from a run folder, its replay too."""
        self.progress, source, replay = Progress(), self._plan.start_from, None
        if source is not None:
            self._keep(read_checkpoint(source))  # Later stages read this copy.
            if (file := RunFolder(source).trainer_file).exists():
                replay = self._migrated(read_snapshot(file), [])[0]
        self._enter_stage(self._starting_weights(), replay)

    def _migrated(
        self, snapshot: Snapshot, proofs: list[FoundProof]
    ) -> tuple[dict[str, Any], list[FoundProof]]:
        if snapshot.format_version >= RUN_FORMAT_WITH_NUMERALS:
            return snapshot.replay, proofs
        old = EpisodesBeforeNumerals(self._files[0])
        return old.replay(snapshot.replay), [p.moved_to(*old.episode(p.key, p.actions)) for p in proofs]

    def _resume(self) -> list[FoundProof]:
        file, snapshot = self._run.trainer_file, read_snapshot(self._run.trainer_file)
        try:
            self.progress = Progress(
                **run_progress(snapshot.progress, self._plan.config.replay.first_problems)
            )
            replay, proofs = self._migrated(snapshot, self._run.proofs())
            self._enter_stage([], replay)
            self.learner.restore(snapshot.arrays)
        except (KeyError, IndexError, TypeError, RuntimeError) as error:
            raise InputError(f"{file} is damaged, or does not fit the run's settings: {error}") from None
        return proofs

    def _next_stage(self) -> None:
        self._save()
        weights = [*self._starting_weights(), self._checkpoint()]
        self.progress.begin_next_stage()
        log.info("Stage %d of %d.", self.progress.stage + 1, len(self._plan.config.stages))
        self._enter_stage(weights, self._replay.to_json())
        self._mark()

    def _starting_weights(self) -> list[Checkpoint]:
        copy = folder_of_step(self._run.checkpoints_folder, 0)
        return [] if self._plan.start_from is None else [read_checkpoint(copy)]

    def _enter_stage(self, weights: list[Checkpoint], stored_replay: dict[str, Any] | None) -> None:
        config = self._config = self._plan.config.of_stage(self.progress.stage)
        self._tasks = Tasks(self._files[0], config.cached_problems)
        self._held_out = Tasks(self._files[1], _RECONSTRUCTED_PROBLEMS)
        self._replay = ReplayBuffer(config.replay)
        if stored_replay is not None:
            self._replay.restore(stored_replay, self._tasks.holds)
        torch.set_num_threads(config.threads)
        self.learner = Learner(new_model(config, weights), config, self._tasks, self._replay)
        for checkpoint in weights:
            self.learner.note_seen(checkpoint.familiar[checkpoint.familiar.any(1)][::-1])
        self._collection = Collection(self._executor, config, self._figures, self._check_for_stop)
        self._validation = Validation(self._collection, config, self._tasks, self._held_out)
        self._reported = replace(self.progress)
