"""How an engine tells the rows of its trace to a reader: what each one is, and why it was chosen."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from d2p.engines.records import NONE, Floats
from d2p.logic.notation import Notation
from d2p.logic.terms import Literal

MOST_RIVALS = 4


class Choice(NamedTuple):
    rule: str
    literals: tuple[Literal, ...] | None = None  # An atom that is too long to show may be cut short.
    parents: tuple[int, ...] = ()  # Earlier rows.
    words: str = ""  # What it is, if it is no clause.


class Rival(NamedTuple):
    """What could have been chosen in a row's place."""

    choice: Choice
    price: float
    remark: str = ""
    row: int = NONE  # If it was chosen later.
    clause: int = NONE  # Of the matrix, if it comes from one and has no row.


class Account(NamedTuple):
    reason: str
    parts: Sequence[tuple[str, float]] = ()  # What the row paid for. They add up to its price.
    passed_over: Sequence[Rival] = ()


class Commentary(ABC):
    """It works only when asked, and reads nothing that the search will change, so the search may go on."""

    inputs = 0  # So many rows come first that were given, not chosen.

    @abstractmethod
    def choices(self, rows: Sequence[int]) -> list[Choice]: ...

    @abstractmethod
    def account(self, row: int, notation: Notation) -> Account: ...

    def merits(self) -> Floats | None:
        """If its rows are lemmas: how much each is worth knowing. 0 is not at all."""
        return None
