"""Axioms that are read once, for many goals."""

import os
from dataclasses import replace
from pathlib import Path

from d2p.budget import UNLIMITED, Budget
from d2p.errors import InputError
from d2p.logic.problem import Problem, parse, parse_tptp, read_file


class SharedTheory:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._folder, text = Path(path).parent, read_file(Path(path))
        self._axioms = parse(text, str(path), self._folder)
        self._text = text if self._axioms.is_textbook else ""
        if conjectures := self._axioms.conjectures:
            raise InputError(f"a theory has only axioms, and {path} has the conjecture {conjectures[0].name}")

    def problem(self, goal: str, name: str = "goal", budget: Budget = UNLIMITED) -> Problem:
        """The theory's file followed by `goal`, which is in its language and may have axioms of its own."""
        if self._axioms.is_textbook:  # How a name is read depends on every line.
            whole = parse(self._text.rstrip() + "\n" + goal, name, None, budget)
        else:
            whole = parse_tptp(goal, name, self._folder, budget, after=self._axioms)
        return replace(whole, name=name, is_over_theory=True)
