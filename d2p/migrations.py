"""What earlier versions stored, in today's terms. docs/formats.md lists the versions.

Up to 0.2.0 a clausal form had no axioms of numerals. They come last, so clauses and literals have kept
their numbers, and only the actions that start or reduce have moved.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import load
from d2p.logic.values import is_numeral

RUN_FORMAT_WITH_NUMERALS = 3

Renumbering = Callable[[Sequence[int]], list[int]]


def run_settings(stored: dict[str, Any]) -> dict[str, Any]:
    """A run from before `split_seed` was split by its own seed."""
    return {"split_seed": stored["seed"]} | stored


def run_progress(stored: dict[str, Any], first_problems: int) -> dict[str, Any]:
    """Format 1 made all its first attempts before its first iteration."""
    return {"first_problems": first_problems if stored["iteration"] else 0} | stored


def snapshot_version(notes: dict[str, Any]) -> int:
    """Formats 1 and 2 noted none."""
    return int(notes.get("format_version", 2))


def _before_numerals(matrix: Matrix) -> tuple[Matrix, Renumbering]:
    form = matrix.form
    if form.before_numerals == len(form.clauses):
        return matrix, list
    old = Matrix(replace(form, clauses=form.clauses[: form.before_numerals]))
    starts, reductions = old.first_start, old.first_reduction
    shifts = 0, matrix.first_start - starts, matrix.first_reduction - reductions
    return old, lambda actions: [a + shifts[(a >= starts) + (a >= reductions)] for a in actions]


def stored_proof_actions(matrix: Matrix, actions: Sequence[int]) -> list[int]:
    """A stored proof's actions name no version, but only the right numbering makes them a proof."""
    old, renumbered = _before_numerals(matrix)
    try:
        if old is not matrix:
            checked_proof(old, actions)
    except D2PError:
        return list(actions)
    return renumbered(actions)


class EpisodesBeforeNumerals:
    """The episodes of a run folder of format 1 or 2. Each has a key, "checksum name"."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files, self._moved = files, cache(self._look_up)

    def episode(self, key: str, actions: Sequence[int]) -> tuple[str, list[int]]:
        key, renumbered = self._moved(key)
        return key, renumbered(actions)

    def replay(self, stored: dict[str, Any]) -> dict[str, Any]:
        solutions = {}
        for old_key, (old_actions, *rest) in stored["solutions"].items():
            key, actions = self.episode(old_key, old_actions)
            solutions[key] = [actions, *rest]
        return {"solutions": solutions, "attempts": [self.episode(*old) for old in stored["attempts"]]}

    def _look_up(self, key: str) -> tuple[str, Renumbering]:
        checksum, _, name = key.partition(" ")
        try:
            problem = load(self._files[name])
            if any(is_numeral(symbol.name) for symbol in problem.signature.symbols):
                old, renumbered = _before_numerals(matrix := Matrix(clausal_form(problem)))
                if old.checksum == checksum:
                    return f"{matrix.checksum} {name}", renumbered
        except KeyError, D2PError:  # The problem is gone; training passes over it.
            pass
        return key, list
