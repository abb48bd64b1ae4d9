"""First-order formulas.

    F ::= atom | ¬F | F ∧ … ∧ F | F ∨ … ∨ F | F ⇔ F | ∀X F | ∃X F

The reader writes TPTP's other connectives with these. Each quantifier binds variables of its own,
so nothing is ever captured.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import repeat

from d2p.logic.terms import INDIVIDUALS, Term

MAX_NESTING = 50_000
_FRAMES_PER_LEVEL = 8


@dataclass(slots=True, eq=False)
class Atom:
    term: Term


@dataclass(slots=True, eq=False)
class Not:
    body: Formula


@dataclass(slots=True, eq=False)
class Junction:
    """A conjunction or a disjunction. With no parts they are $true and $false."""

    is_conjunction: bool
    parts: list[Formula]


@dataclass(slots=True, eq=False)
class Iff:
    left: Formula
    right: Formula


@dataclass(slots=True, eq=False)
class Quantified:
    is_universal: bool
    variables: list[int]
    body: Formula
    sorts: tuple[str, ...] = ()  # Of the variables, in a typed formula.

    def sorted_variables(self) -> Iterator[tuple[int, str]]:
        return zip(self.variables, self.sorts or repeat(INDIVIDUALS), strict=False)


Formula = Atom | Not | Junction | Iff | Quantified


def tokens_in(formula: Formula) -> set[int]:
    """Its symbols and variables."""
    tokens, parts = set[int](), [formula]
    for part in parts:  # It grows meanwhile.
        if isinstance(part, Atom):
            tokens.update(part.term)
        elif isinstance(part, Junction):
            parts += part.parts
        else:
            parts += (part.left, part.right) if isinstance(part, Iff) else (part.body,)
    return tokens


_recursion_lock = threading.RLock()


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Room to recurse over any formula. Python-to-Python calls take no C stack."""
    with _recursion_lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + _FRAMES_PER_LEVEL * MAX_NESTING)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
