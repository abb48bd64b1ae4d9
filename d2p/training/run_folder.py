"""A run's files, which docs/formats.md lists. Reading them needs no torch, so a watcher stays light."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from d2p.errors import InputError
from d2p.migrations import run_settings
from d2p.model.checkpoint import WEIGHTS_FILE
from d2p.system.files import (
    PARTIAL,
    append_lines,
    as_json,
    as_lines,
    check_version,
    read_lines,
    write_atomically,
)
from d2p.training.config import TrainConfig, validated
from d2p.training.headline import Headline
from d2p.training.history import checkpoints_in
from d2p.training.proof_log import FoundProof, proofs_in, read_proofs
from d2p.training.run_control import LOCK_FILE, RunControl, RunState
from d2p.training.snapshot import FORMAT_VERSION, read_snapshot


class RunPlan(NamedTuple):
    config: TrainConfig
    problems: str
    valid: str | None = None
    start_from: str | None = None


class RunStatus(NamedTuple):
    state: RunState
    cause: str  # Of a failure.
    step: int
    seconds: float
    seconds_left: float

    @property
    def is_active(self) -> bool:
        return self.state in ("starting", "training", "stopping")


class Proved(NamedTuple):
    problem: str
    planner: str
    seconds: float | None


class Reconstruction(NamedTuple):
    """A goal in TPTP, and what the model decodes from its token latents and from its summary."""

    step: int
    problem: str
    goal: str
    decoded: str
    from_summary: str


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.trainer_file, self.proofs_file = self.path / "trainer.safetensors", self.path / "proofs.jsonl"
        self.checkpoints_folder, self.proofs_folder = self.path / "checkpoints", self.path / "proofs"
        self._plan_file, self._metrics_file = self.path / "run.json", self.path / "metrics.jsonl"
        self._proved_file, self.courses_file = self.path / "proved.jsonl", self.path / "courses.jsonl"
        self._samples_file, self.control = self.path / "samples.jsonl", RunControl(self.path)

    @property
    def exists(self) -> bool:
        return self._plan_file.is_file()

    @property
    def has_checkpoint(self) -> bool:
        return (self.path / WEIGHTS_FILE).is_file()

    def create(self, plan: RunPlan) -> None:
        self._check_is_free()
        self.path.mkdir(parents=True, exist_ok=True)
        with self.control.locked():
            self._check_is_free()  # Another process may have been quicker.
            self.write_plan(plan)

    def _check_is_free(self) -> None:
        if self.exists:
            raise InputError(f"{self.path} already holds a run: resume it, or choose another name")
        leftovers = {LOCK_FILE, self._plan_file.name + PARTIAL}  # Of a kill during `create`.
        if self.path.is_file() or (self.path.is_dir() and set(os.listdir(self.path)) - leftovers):
            raise InputError(f"{self.path} is not an empty folder; choose another name")

    def write_plan(self, plan: RunPlan) -> None:
        stored = {"format_version": FORMAT_VERSION, **plan._asdict(), "config": plan.config.model_dump()}
        write_atomically(self._plan_file, as_json(stored))

    def plan(self) -> RunPlan:
        if not self.exists:
            raise InputError(f"{self.path} is not a run folder: it has no run.json")
        try:
            stored = json.loads(self._plan_file.read_bytes())
            check_version(stored, FORMAT_VERSION, self._plan_file)
            config = validated(run_settings(stored["config"]), self._plan_file)
            return RunPlan(config, stored["problems"], stored["valid"], stored["start_from"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._plan_file} is damaged: {error}") from None

    def metrics(self) -> list[dict[str, Any]]:
        return read_lines(self._metrics_file)

    def append_metrics(self, line: dict[str, Any]) -> None:
        append_lines(self._metrics_file, [line])

    def drop_metrics_after(self, step: int) -> None:
        """Steps that were logged but not saved are about to be taken again."""
        write_atomically(self._metrics_file, as_lines(m for m in self.metrics() if m["step"] <= step))

    def proofs(self) -> list[FoundProof]:
        """In the order of finding. A problem comes again when a shorter proof of it was found."""
        if not self.proofs_file.exists() and self.trainer_file.exists():  # Format 1 has them in its replay.
            return proofs_in(read_snapshot(self.trainer_file).replay)
        return read_proofs(self.proofs_file)

    def proof_file(self, problem: str) -> Path:
        """As `d2p prove --json` prints a proof, and `d2p check` reads it."""
        return self.proofs_folder / f"{problem}.json"

    def keep_proof(self, proved: Proved, printed: str) -> None:
        self.proof_file(proved.problem).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.proof_file(proved.problem), printed.encode())
        append_lines(self._proved_file, [proved._asdict()], durably=False)

    def proved(self) -> list[Proved]:
        """Each problem that has a file in `proofs_folder`, in the order of finding."""
        return list({line["problem"]: Proved(**line) for line in read_lines(self._proved_file)}.values())

    def drop_torn_line(self) -> None:
        write_atomically(self._proved_file, as_lines(one._asdict() for one in self.proved()))

    def headline(self) -> Headline | None:
        """Of the run's model."""
        return Headline.in_metrics(self.metrics())

    def checkpoints(self) -> dict[int, Path]:
        """By step, in order. Each folder serves as a model."""
        if (past := checkpoints_in(self.checkpoints_folder)) or not self.has_checkpoint:
            return past
        return {self.status().step: self.path}

    def reconstructions(self) -> list[Reconstruction]:
        """From the latest validation."""
        return [Reconstruction(**line) for line in read_lines(self._samples_file)]

    def write_reconstructions(self, samples: list[Reconstruction]) -> None:
        write_atomically(self._samples_file, as_lines(sample._asdict() for sample in samples))

    def status(self) -> RunStatus:
        config = self.plan().config
        last = (read_lines(self._metrics_file, last_only=True) or [{"step": 0, "seconds": 0.0}])[0]
        left = max(0.0, last.get("seconds_left") or 60 * config.minutes - last["seconds"])
        state, cause = self.control.state(bool(last["step"]))
        if state is None:
            is_done = left == 0 or last.get("iteration", 0) == config.iterations
            state = "finished" if is_done else "stopped" if last["step"] else "new"
        return RunStatus(state, cause, last["step"], last["seconds"], 0.0 if state == "finished" else left)
