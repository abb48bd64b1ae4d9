"""A file as it was at one time."""

from pathlib import Path
from typing import NamedTuple


class FileVersion(NamedTuple):
    file: Path
    modified: int  # Part of every cache key, so that a file that was edited is read again.
    steering: str = ""  # Of a problem: the key under which the workspace keeps how it is steered.

    @classmethod
    def of(cls, file: Path) -> FileVersion:
        return cls(file, file.stat().st_mtime_ns)
