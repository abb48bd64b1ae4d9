"""Starting a run: its folder, and a process of its own."""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Any

from d2p.data.sets import lasting_name, open_set, short_name
from d2p.errors import InputError
from d2p.model.checkpoint import read_checkpoint, weights_file
from d2p.model.config import fixed_by
from d2p.training.config import STAGE_LENGTHS, TrainConfig, validated
from d2p.training.run_control import LOG_FILE
from d2p.training.run_folder import RunFolder, RunPlan

_LONGEST_STEM, _NOTHING = 50, "nothing"


def unused_run_path(problems: str, home: Path) -> Path:
    """Such as `starter-1`."""
    paths = (home / f"{short_name(problems).lstrip('.')[:_LONGEST_STEM]}-{number}" for number in count(1))
    return next(path for path in paths if not path.exists())


def new_run(
    path: str | os.PathLike[str],
    config: TrainConfig,
    problems: str,
    valid: str | None = None,
    start_from: str | None = None,
) -> RunFolder:
    """Checks what the run will need before it writes anything. A checkpoint brings its kind and sizes."""
    for name in filter(None, (problems, valid)):
        open_set(name)
    if (start_from := start_from or config.start) == _NOTHING:
        start_from = None
    if start_from is not None:
        sizes = fixed_by(read_checkpoint(start_from).config)
        config = validated(config.model_dump() | {"model": config.model.model_dump() | sizes}, start_from)
        start_from = os.path.abspath(weights_file(start_from).parent)
    run = RunFolder(path)
    run.create(RunPlan(config, lasting_name(problems), valid and lasting_name(valid), start_from))
    return run


def change_plan(run: RunFolder, **changes: Any) -> None:
    """Changes that are None are left out. A run that has been through its stages stays in the last."""
    plan, changes = run.plan(), {name: value for name, value in changes.items() if value is not None}
    config = plan.config
    is_longer = any(changes.get(name) not in (None, getattr(config, name)) for name in STAGE_LENGTHS)
    if is_longer and _was_ended_by_its_stages(run, config):
        endless = {name: value for name, value in config.stages[-1].items() if name not in STAGE_LENGTHS}
        changes["stages"] = (*config.stages[:-1], endless)
    run.write_plan(plan._replace(config=validated(config.model_dump() | changes, run.path)))


def _was_ended_by_its_stages(run: RunFolder, config: TrainConfig) -> bool:
    last = (run.metrics() or [{}])[-1]
    if not config.stages or last.get("seconds_left") != 0:
        return False
    return bool(last["seconds"] < 60 * config.minutes and last["iteration"] != config.iterations)


def train_in_background(run: RunFolder, minutes: float | None = None) -> subprocess.Popen[bytes]:
    """The process outlives its parent, and yields the processor to it. Its output goes to the log."""
    if run.status().is_active:
        raise InputError(f"{run.path} is already being trained by another process")
    change_plan(run, minutes=minutes)
    run.control.clear_stop()
    run.control.note_state("starting")
    command = [sys.executable, "-P", "-m", "d2p", "train", f"--resume={run.path}"]
    with (run.path / LOG_FILE).open("ab") as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
    os.setpriority(os.PRIO_PROCESS, process.pid, max(5, os.getpriority(os.PRIO_PROCESS, 0)))
    return process
