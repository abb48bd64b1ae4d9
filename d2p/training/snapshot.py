"""The state of a run in one file, so that a kill leaves either the old state or the new."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from d2p.errors import InputError
from d2p.migrations import snapshot_version
from d2p.system.files import write_atomically
from d2p.system.tensor_files import encode_arrays, read_arrays

FORMAT_VERSION = 4  # Of the whole run folder.
_NOTES = "notes"


class Snapshot(NamedTuple):
    arrays: dict[str, np.ndarray]
    progress: dict[str, Any]
    replay: dict[str, Any]
    format_version: int = FORMAT_VERSION

    def write(self, file: Path) -> None:
        notes = json.dumps({name: getattr(self, name) for name in self._fields[1:]}).encode()
        write_atomically(file, encode_arrays(self.arrays | {_NOTES: np.frombuffer(notes, np.uint8)}))


def read_snapshot(file: Path) -> Snapshot:
    try:
        arrays = read_arrays(file)
        notes = json.loads(arrays.pop(_NOTES).tobytes())
        return Snapshot(arrays, notes["progress"], notes["replay"], snapshot_version(notes))
    except (KeyError, ValueError, TypeError) as error:
        advice = f"A new run can start from --model {file.parent / 'checkpoints' / 'STEP'}"
        raise InputError(f"{file} is damaged: {error}. {advice}") from None
