"""Stored files: writing that an interruption cannot leave half done, and format versions."""

import os
from collections.abc import Mapping
from pathlib import Path

from d2p.errors import InputError


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(path)


def check_version(header: Mapping[str, object], supported: int, where: object) -> None:
    found = header["format_version"]
    if found != supported:
        raise InputError(f"{where} has format version {found}; this D2P reads version {supported}")
