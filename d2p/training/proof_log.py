"""Every proof that a run has found. The file only grows, so no kill and no full replay loses one."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from d2p.errors import InputError
from d2p.system.files import append_lines, as_lines, read_lines, write_atomically
from d2p.training.replay import Solution


class FoundProof(NamedTuple):
    problem: str
    checksum: str  # Of the matrix that the actions refer to.
    actions: list[int]
    origins: list[int]
    planner: str  # Empty if it is not known.
    iteration: int = 0
    seconds: float | None = None  # None for a proof that the run took over from another, or from format 1.
    translation: str = "standard"

    @property
    def key(self) -> str:
        return f"{self.checksum} {self.problem}"

    def moved_to(self, key: str, actions: list[int]) -> FoundProof:
        return self._replace(checksum=key.partition(" ")[0], actions=actions)

    @property
    def solution(self) -> Solution:
        return Solution(self.actions, self.origins, self.planner)


def found_proof(key: str, solution: Solution, iteration: int = 0, seconds: float | None = None) -> FoundProof:
    checksum, _, problem = key.partition(" ")
    actions, origins, planner = solution.actions, solution.origins, solution.planner
    return FoundProof(problem, checksum, actions, origins, planner, iteration, seconds)


def proofs_in(stored_replay: dict[str, Any]) -> list[FoundProof]:
    return [found_proof(key, Solution(*solution)) for key, solution in stored_replay["solutions"].items()]


def read_proofs(file: Path) -> list[FoundProof]:
    try:
        return [FoundProof(**line) for line in read_lines(file)]
    except TypeError as error:
        raise InputError(f"{file} is damaged: {error}") from None


class ProofLog:
    def __init__(self, file: Path, known: list[FoundProof], saved_iteration: int) -> None:
        write_atomically(file, as_lines(proof._asdict() for proof in known))  # Drops a torn last line.
        self._file = file
        self._lengths = {proof.key: len(proof.actions) for proof in known}
        self._unsaved = [proof for proof in known if proof.iteration > saved_iteration]

    def add(self, proofs: Iterable[FoundProof]) -> None:
        """Writes those that are their problem's first, or its shortest yet."""
        lines = []
        for proof in proofs:
            if len(proof.actions) < self._lengths.get(proof.key, len(proof.actions) + 1):
                self._lengths[proof.key] = len(proof.actions)
                lines.append(proof._asdict())
        if lines:
            append_lines(self._file, lines)

    def found_before_a_kill(self, iteration: int) -> list[FoundProof]:
        """Handed out when their iteration comes again, so that a resumed run takes the same steps."""
        due = [proof for proof in self._unsaved if proof.iteration <= iteration]
        self._unsaved = [proof for proof in self._unsaved if proof.iteration > iteration]
        return due
