"""The problems of a run, read when first needed."""

import logging
import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.calculus.matrix import Matrix
from d2p.errors import D2PError, InputError, LimitExceeded
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import load
from d2p.model.graph import Graph, graph_of
from d2p.model.scene import matrix_fits

_READING_SECONDS = 10.0
log = logging.getLogger(__name__)


class Task(NamedTuple):
    # "checksum name". An episode is action numbers, which mean nothing once the matrix has changed.
    key: str
    matrix: Matrix
    graph: Graph


class Tasks:
    """A problem that cannot be used is named once in the log, and passed over."""

    def __init__(self, files: dict[str, Path], cached: int) -> None:
        self.files, self.names = files, list(files)
        self.unusable: dict[str, str] = {}
        self.get = lru_cache(cached)(self._read)

    def _read(self, name: str) -> Task | None:
        if name in self.unusable:
            return None
        try:
            budget = Budget(_READING_SECONDS)
            matrix = Matrix(clausal_form(load(self.files[name], budget), budget=budget), budget)
            if not matrix_fits(matrix) or not len(matrix.start_clauses):
                raise LimitExceeded("it is too large for the world model, or has no start clause")
        except D2PError as error:
            self.unusable[name] = str(error)
            log.warning("Passing over %s: %s", name, error)
            if len(self.unusable) == len(self.names):
                raise InputError(f"no problem of the set can be used; the last: {error}") from None
            return None
        cells, literals, _ = matrix.code
        parts = [cells["token"], literals["key"], literals["clause"], matrix.start_clauses]
        return Task(f"{zlib.crc32(np.concatenate(parts).tobytes()):08x} {name}", matrix, graph_of(matrix))

    def holds(self, key: str) -> bool:
        return key.partition(" ")[2] in self.files

    def find(self, key: str) -> Task | None:
        """None if the problem has changed since the key was made."""
        task = self.get(key.partition(" ")[2])
        return task if task and task.key == key else None

    def in_turn(self, place: int, seed: int) -> Task | None:
        """The problem at a place in an endless order that holds each one once per pass."""
        passes, place = divmod(place, len(self.names))
        return self.get(self.names[_shuffled(len(self.names), seed, passes)[place]])


@lru_cache(4)
def _shuffled(size: int, seed: int, passes: int) -> np.ndarray:
    return np.random.default_rng([seed, passes]).permutation(size)
