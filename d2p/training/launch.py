"""Starting a run: its folder, and a process of its own."""

import os
import subprocess
import sys

from d2p.data.sets import lasting_name, open_set
from d2p.errors import InputError
from d2p.model.checkpoint import read_checkpoint, weights_file
from d2p.model.config import ModelConfig
from d2p.training.config import TrainConfig
from d2p.training.run_folder import LOG_FILE, RunFolder, RunPlan


def new_run(
    path: str | os.PathLike[str],
    config: TrainConfig,
    problems: str,
    valid: str | None = None,
    start_from: str | None = None,
) -> RunFolder:
    """Checks what the run will need before it writes anything."""
    for name in filter(None, (problems, valid)):
        open_set(name)
    if start_from is not None:
        sizes = ModelConfig(**read_checkpoint(start_from).config).model_dump()
        shared = sizes if sizes["world"] and config.model.world else ("structure_width", "structure_layers")
        for name in set(shared) - {"meta_features"}:
            if sizes[name] != getattr(config.model, name):
                raise InputError(
                    f"{start_from} has model.{name} = {sizes[name]}, and the preset another value"
                )
        start_from = os.path.abspath(weights_file(start_from).parent)
    run = RunFolder(path)
    run.create(RunPlan(config, lasting_name(problems), valid and lasting_name(valid), start_from))
    return run


def train_in_background(run: RunFolder, minutes: float | None = None) -> subprocess.Popen[bytes]:
    """The process outlives its parent, and yields the processor to it. Its output goes to the log."""
    run.clear_stop()
    command = [sys.executable, "-P", "-m", "d2p", "train", f"--resume={run.path}"]
    command += [] if minutes is None else [f"--minutes={minutes}"]
    with (run.path / LOG_FILE).open("ab") as log:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
    os.setpriority(os.PRIO_PROCESS, process.pid, max(5, os.getpriority(os.PRIO_PROCESS, 0)))
    return process
