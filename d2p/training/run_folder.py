"""A run's files. Reading them needs no torch, so a watcher stays light.

run.json             format version, settings, and where the problems are
metrics.jsonl        one line per iteration, with a strictly increasing `step`
model.*              the latest checkpoint
trainer.safetensors  what a resume needs: weights, optimisers, replay and progress
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from d2p.errors import InputError
from d2p.files import check_version, write_atomically
from d2p.model.checkpoint import WEIGHTS_FILE
from d2p.training.config import TrainConfig, validated

FORMAT_VERSION = 1
LOG_FILE = "log.txt"


class RunPlan(NamedTuple):
    config: TrainConfig
    problems: str
    valid: str | None = None
    start_from: str | None = None


class RunFolder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.trainer_file = self.path / "trainer.safetensors"
        self._plan_file, self._metrics_file = self.path / "run.json", self.path / "metrics.jsonl"
        self._stop_file, self._lock_file = self.path / "stop", self.path / "lock"

    @property
    def exists(self) -> bool:
        return self._plan_file.is_file()

    @property
    def has_checkpoint(self) -> bool:
        return (self.path / WEIGHTS_FILE).is_file()

    def create(self, plan: RunPlan) -> None:
        if self.exists:
            raise InputError(f"{self.path} already holds a run: resume it, or choose another name")
        if self.path.is_file() or (self.path.is_dir() and any(self.path.iterdir())):
            raise InputError(f"{self.path} is not an empty folder; choose another name")
        self.path.mkdir(parents=True, exist_ok=True)
        self.write_plan(plan)

    def write_plan(self, plan: RunPlan) -> None:
        stored = {"format_version": FORMAT_VERSION, **plan._asdict(), "config": plan.config.model_dump()}
        write_atomically(self._plan_file, json.dumps(stored, indent=2).encode() + b"\n")

    def plan(self) -> RunPlan:
        if not self.exists:
            raise InputError(f"{self.path} is not a run folder: it has no run.json")
        try:
            stored = json.loads(self._plan_file.read_bytes())
            check_version(stored, FORMAT_VERSION, self.path)
            config = validated(stored["config"], self._plan_file)
            return RunPlan(config, stored["problems"], stored["valid"], stored["start_from"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._plan_file} is damaged: {error}") from None

    def metrics(self) -> list[dict[str, Any]]:
        """Whole lines only: the last may still be on its way."""
        text = self._metrics_file.read_text() if self._metrics_file.exists() else ""
        try:
            return [json.loads(line) for line in text.split("\n")[:-1]]
        except ValueError as error:
            raise InputError(f"{self._metrics_file} is damaged: {error}") from None

    def append_metrics(self, line: dict[str, Any]) -> None:
        with self._metrics_file.open("a") as stream:
            stream.write(json.dumps(line) + "\n")

    def drop_metrics_after(self, step: int) -> None:
        """Steps that were logged but not saved are about to be taken again."""
        kept = [json.dumps(line) + "\n" for line in self.metrics() if line["step"] <= step]
        write_atomically(self._metrics_file, "".join(kept).encode())

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Held while training. The system frees the lock however the process ends."""
        try:
            lock = FileLock(self._lock_file, timeout=1).acquire()
        except Timeout:
            raise InputError(f"{self.path} is already being trained by another process") from None
        with lock:
            try:
                yield
            finally:
                self.clear_stop()

    @property
    def is_running(self) -> bool:
        try:
            with FileLock(self._lock_file, timeout=0):
                return False
        except Timeout:
            return True

    @property
    def stop_requested(self) -> bool:
        return self._stop_file.exists()

    def request_stop(self) -> None:
        self._stop_file.touch()

    def clear_stop(self) -> None:
        self._stop_file.unlink(missing_ok=True)
