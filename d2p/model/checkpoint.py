"""A checkpoint is a folder with `model.safetensors` and `model.json`. Nothing is unpickled."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from d2p.errors import InputError
from d2p.model.familiarity import FAMILIAR_SHAPE
from d2p.model.graph.clause_head import ClauseHead, clause_head_shapes
from d2p.model.graph.connection_head import StructureEncoder, weight_shapes
from d2p.model.graph.instance_head import InstanceHead, instance_head_shapes
from d2p.model.graph.policy import LearnedPolicy
from d2p.model.scheduler.network import SchedulerNetwork, scheduler_shapes
from d2p.paths import SHIPPED_MODEL
from d2p.system.files import as_json, check_version, write_together
from d2p.system.tensor_files import encode_arrays, read_arrays
from d2p.system.workspace import find_run

FORMAT_VERSION = 4  # Version 1 has no head for instances, 2 none for clauses, and 3 no scheduler.
WEIGHTS_FILE, CONFIG_FILE = "model.safetensors", "model.json"
_OPTIONAL_PARTS = ("copies", "clauses", "scheduler")
_GENERAL, _FAMILIAR = "general.", "general.familiar"


class Checkpoint(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, np.ndarray]

    def write(self, folder: Path) -> None:
        header = {"format_version": FORMAT_VERSION, "model": self.config}
        write_together(
            {folder / CONFIG_FILE: as_json(header), folder / WEIGHTS_FILE: encode_arrays(self.weights)}
        )

    def structure_encoder(self) -> StructureEncoder:
        return StructureEncoder(self._part("structure"))

    def instance_head(self) -> InstanceHead | None:
        return InstanceHead(self._part("copies")) if self.config.get("copies") else None

    def policy(self) -> LearnedPolicy:
        clauses = ClauseHead(self._part("clauses")) if self.config.get("clauses") else None
        scheduler = SchedulerNetwork(self._part("scheduler")) if self.config.get("scheduler") else None
        general = (self.familiar, self.general().policy()) if _FAMILIAR in self.weights else None
        return LearnedPolicy(
            self.structure_encoder(), self.instance_head(), clauses, scheduler, general=general
        )

    @property
    def familiar(self) -> np.ndarray:
        return self.weights.get(_FAMILIAR, np.zeros(FAMILIAR_SHAPE, np.float32))

    def own(self) -> Checkpoint:
        """Less what a specialised model keeps for other problems."""
        return self._replace(weights={n: w for n, w in self.weights.items() if not n.startswith(_GENERAL)})

    def general(self) -> Checkpoint:
        """The heads that serve the problems on which it was not specialised."""
        prefix = _GENERAL if _FAMILIAR in self.weights else ""
        parts = _shapes(self.config)
        names = [f"{part}.{name}" for part in parts for name in parts[part]]
        weights = {name: self.weights[prefix + name] for name in names if prefix + name in self.weights}
        kept = {name.partition(".")[0] for name in weights}
        return Checkpoint(self.config | {part: part in kept for part in _OPTIONAL_PARTS}, weights)

    def specialised(self, start: Checkpoint, familiar: np.ndarray) -> Checkpoint:
        """For the familiar problems. Any other is served as it was by the checkpoint `start`."""
        general = {_GENERAL + name: weight for name, weight in start.general().weights.items()}
        return self._replace(weights=self.weights | general | {_FAMILIAR: familiar})

    def _part(self, part: str) -> dict[str, np.ndarray]:
        return {name: self.weights[f"{part}.{name}"] for name in _shapes(self.config)[part]}


def _shapes(config: dict[str, Any]) -> dict[str, dict[str, tuple[int, ...]]]:
    """Of the parts that run without torch."""
    shapes = {"structure": weight_shapes(config["structure_width"], config["structure_layers"])}
    if config.get("copies"):
        shapes["copies"] = instance_head_shapes(config["copy_width"], config["copy_layers"])
    if config.get("clauses"):
        shapes["clauses"] = clause_head_shapes(config["clause_width"], config["clause_layers"])
    if config.get("scheduler"):
        shapes["scheduler"] = scheduler_shapes()
    return shapes


def _check_shapes(checkpoint: Checkpoint) -> None:
    for part, shapes in _shapes(checkpoint.config).items():
        for name, shape in shapes.items():
            if checkpoint.weights[f"{part}.{name}"].shape != shape:
                raise ValueError(f"{part}.{name} lacks the shape {shape} that {CONFIG_FILE} gives it")
    if checkpoint.familiar.shape != FAMILIAR_SHAPE:
        raise ValueError(f"{_FAMILIAR} lacks the shape {FAMILIAR_SHAPE}")


def weights_file(path: str | os.PathLike[str] | None) -> Path:
    """A folder or a run that is itself called `shipped` wins over the shipped model."""
    path = SHIPPED_MODEL if path is None else find_run(path)
    path = SHIPPED_MODEL if path == Path("shipped") and not path.exists() else path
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
    reading = file.with_name(CONFIG_FILE)
    try:
        header = json.loads(reading.read_bytes())
        check_version(header, FORMAT_VERSION, reading)
        _shapes(header["model"])  # So that a fault in the config is laid to its own file.
        checkpoint = Checkpoint(header["model"], read_arrays(reading := file))
        _check_shapes(checkpoint)
        _check_shapes(checkpoint.general())
        for name, weight in checkpoint.weights.items():
            if weight.dtype != np.float32 or not np.isfinite(weight).all():
                raise ValueError(f"{name} is not a finite float32 array")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"the checkpoint {reading} is damaged: {error}") from None
    return checkpoint
