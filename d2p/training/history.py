"""A run's past checkpoints: a folder for each step, thinned so that they stay few and evenly spread."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from d2p.system.files import PARTIAL

if TYPE_CHECKING:
    from d2p.model.checkpoint import Checkpoint


def checkpoints_in(folder: Path) -> dict[int, Path]:
    return dict(sorted((int(path.name), path) for path in folder.glob("*") if path.name.isdecimal()))


def folder_of_step(folder: Path, step: int) -> Path:
    return folder / f"{step:07}"


def thinned(steps: list[int], most: int) -> list[int]:
    """The first and the last stay. Of the others, the one with the closest neighbours goes first."""
    steps = steps[:]
    while len(steps) > most:
        del steps[min(range(1, len(steps) - 1), key=lambda place: steps[place + 1] - steps[place - 1])]
    return steps


def keep_checkpoint(folder: Path, step: int, checkpoint: Checkpoint, most: int) -> None:
    """A checkpoint's folder appears whole, and goes whole."""
    scratch = folder / f"next{PARTIAL}"
    shutil.rmtree(scratch, ignore_errors=True)
    if step not in checkpoints_in(folder):
        scratch.mkdir(parents=True)
        checkpoint.write(scratch)
        scratch.rename(folder_of_step(folder, step))
    stored = checkpoints_in(folder)
    for old in stored.keys() - thinned(list(stored), most):
        shutil.rmtree(stored[old].rename(scratch))
