"""A checkpoint is a folder with `model.safetensors` and `model.json`. Nothing is unpickled."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from d2p.errors import InputError
from d2p.files import check_version, write_atomically
from d2p.model.structure import StructureEncoder, weight_shapes
from d2p.paths import SHIPPED_MODEL
from d2p.workspace import find_run

FORMAT_VERSION = 1
WEIGHTS_FILE, CONFIG_FILE = "model.safetensors", "model.json"


class Checkpoint(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, np.ndarray]

    def write(self, folder: Path) -> None:
        header = {"format_version": FORMAT_VERSION, "model": self.config}
        write_atomically(folder / CONFIG_FILE, json.dumps(header, indent=2).encode() + b"\n")
        write_atomically(folder / WEIGHTS_FILE, safetensors.numpy.save(self.weights))

    def structure_encoder(self) -> StructureEncoder:
        shapes = weight_shapes(self.config["structure_width"], self.config["structure_layers"])
        return StructureEncoder({name: self.weights[f"structure.{name}"] for name in shapes})


def weights_file(path: str | os.PathLike[str] | None) -> Path:
    path = SHIPPED_MODEL if path is None else find_run(path)
    file = path if path.suffix == ".safetensors" else path / WEIGHTS_FILE
    if not os.path.isfile(file):
        raise InputError(f"{path} is not a checkpoint or a run folder: {file} does not exist")
    return file


def read_checkpoint(path: str | os.PathLike[str] | None = None) -> Checkpoint:
    """Reads a checkpoint or a run folder; by default, the shipped model."""
    file = weights_file(path)
    return _read(file.resolve(), file.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _read(file: Path, _modified: int) -> Checkpoint:
    try:
        header = json.loads(file.with_name(CONFIG_FILE).read_bytes())
        check_version(header, FORMAT_VERSION, file.parent)
        checkpoint = Checkpoint(header["model"], safetensors.numpy.load(file.read_bytes()))
        config = checkpoint.config
        for name, shape in weight_shapes(config["structure_width"], config["structure_layers"]).items():
            weight = checkpoint.weights[f"structure.{name}"]
            if weight.shape != shape or weight.dtype != np.float32 or not np.isfinite(weight).all():
                raise ValueError(f"{name} is not a finite float32 array of shape {shape}")
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise InputError(f"the checkpoint in {file.parent} is damaged: {error}") from None
    return checkpoint
