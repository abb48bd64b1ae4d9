"""A run's problems: split in two, taken in a seeded order, and read when first needed."""

import logging
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random

import numpy as np

from d2p.budget import Budget
from d2p.data.hardening import Library
from d2p.data.sets import open_set
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError, InputError
from d2p.executor.sources import ProblemSource, Received
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import load, read_file
from d2p.model.graph.matrix_graph import Graph, graph_of
from d2p.model.world.encoded_batch import matrix_fits
from d2p.training.run_folder import RunPlan

_READING_SECONDS = 10.0
_COMMENT_LINE = re.compile(r"^%.*", re.MULTILINE)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    key: str  # "checksum name"
    matrix: Matrix

    @cached_property
    def suits_tableaux(self) -> bool:
        """And so the world model. Any other task still trains the other engines."""
        return matrix_fits(self.matrix) and len(self.matrix.start_clauses) > 0

    @cached_property
    def graph(self) -> Graph:
        return graph_of(self.matrix)


def read_task(name: str, source: ProblemSource) -> Task:
    budget = Budget(_READING_SECONDS)
    matrix = Matrix(clausal_form(source.load(budget), budget=budget), budget)
    return Task(f"{matrix.checksum} {name}", matrix)


def split_problems(plan: RunPlan) -> tuple[dict[str, Path], dict[str, Path]]:
    """The problems to train on, and those held out: the named set, or else a seeded tenth.

    Of that tenth, a copy of a training problem is left out: proving it would show nothing.
    """
    problems = open_set(plan.problems)
    if plan.valid is not None:
        return problems, open_set(plan.valid)
    order = np.random.default_rng(plan.config.split_seed).permutation(len(problems))
    names = list(problems)
    count = max(len(names) // 10, min(plan.config.fewest_held_out, len(names) // 4))
    held_out = {names[index]: problems[names[index]] for index in order[:count]}
    training = {name: file for name, file in problems.items() if name not in held_out}
    seen = set(map(_fingerprint, training.values()))
    return training, {name: file for name, file in held_out.items() if _fingerprint(file) not in seen}


def _fingerprint(file: Path) -> int:
    """Of its text, less white space and lines of comment."""
    try:
        return hash("".join(_COMMENT_LINE.sub("", read_file(file)).split()))
    except D2PError:  # It is named when it is first attempted.
        return hash(file)


class Tasks:
    """A problem that cannot be used is named once in the log, and passed over."""

    def __init__(self, files: dict[str, Path], cached: int) -> None:
        self.files, self.names = files, list(files)
        self.unusable: dict[str, str] = {}
        self.get = lru_cache(cached)(self._read)

    def _read(self, name: str) -> Task | None:
        """For the learner, which reads only what suits tableaux."""
        try:
            task = None if name in self.unusable else read_task(name, ProblemSource(self.files[name]))
            return task if task and task.suits_tableaux else None
        except D2PError as error:
            self.pass_over(name, str(error))
            return None

    @cached_property
    def _library(self) -> Library:
        return Library(self.files.values())

    def hardened(self, name: str, rng: Random) -> ProblemSource:
        try:
            return Received(self.files[name], self._library.hardened(load(self.files[name]), rng))
        except D2PError as error:
            return Received(self.files[name], error)

    def pass_over(self, name: str, cause: str) -> None:
        if name not in self.unusable:
            self.unusable[name] = cause
            log.warning("Passing over %s: %s", name, cause)

    def check_some_are_usable(self) -> None:
        if len(self.unusable) == len(self.names):
            raise InputError(f"no problem of the set can be used; the last: {[*self.unusable.values()][-1]}")

    def holds(self, key: str) -> bool:
        return key.partition(" ")[2] in self.files

    def find(self, key: str) -> Task | None:
        """None if the problem has changed since the key was made."""
        task = self.get(key.partition(" ")[2])
        return task if task and task.key == key else None

    def in_turn(self, first: int, count: int, seed: int) -> list[str]:
        """The names at some places of an endless order that holds each one once per pass."""
        places = [divmod(place, len(self.names)) for place in range(first, first + count)]
        return [self.names[_shuffled(len(self.names), seed, passes)[place]] for passes, place in places]


@lru_cache(4)
def _shuffled(size: int, seed: int, passes: int) -> np.ndarray:
    return np.random.default_rng([seed, passes]).permutation(size)
