"""The state of a run in one file, so that a kill leaves either the old state or the new."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from d2p.errors import InputError
from d2p.files import write_atomically

_NOTES = "notes"


def write_snapshot(file: Path, tensors: dict[str, Tensor], notes: dict[str, Any]) -> None:
    encoded = torch.frombuffer(bytearray(json.dumps(notes).encode()), dtype=torch.uint8)
    write_atomically(file, safetensors.torch.save({**tensors, _NOTES: encoded}))


def read_snapshot(file: Path, into: dict[str, Tensor]) -> dict[str, Any]:
    """Fills the tensors of `into`, and returns the notes."""
    try:
        stored = safetensors.torch.load(file.read_bytes())
        for name, tensor in into.items():
            tensor.copy_(stored[name])
        notes: dict[str, Any] = json.loads(stored[_NOTES].numpy().tobytes())
    except (safetensors.SafetensorError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(f"{file} is damaged, or does not fit the run's settings: {error}") from None
    return notes
