"""The sizes of domain that the model finder has come to."""

from collections.abc import Sequence
from dataclasses import dataclass

from d2p.engines.commentary import Account, Choice, Commentary
from d2p.logic.notation import Notation


@dataclass(frozen=True)
class SizeCommentary(Commentary):
    size: int
    is_found: bool
    rules_out: bool  # Whether it looks among all models.

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        return [Choice("size", words=f"a domain of {_elements(row + 1)}") for row in rows]

    def account(self, row: int, notation: Notation) -> Account:
        if row + 1 < self.size:
            ending = "This one has no model." if self.rules_out else "No shortcut gives a model of this one."
        else:
            ending = "This one has a model." if self.is_found else "This is as far as it has come."
        return Account(f"Sizes are tried from the smallest up. {ending}", [("its elements", row + 1)])

    def ruled_out(self) -> str:
        if not self.rules_out or self.size == 1:
            return ""
        sizes = "size 1 is" if self.size == 2 else f"sizes 1 to {self.size - 1} are"
        return f"Domain {sizes} ruled out: a countermodel would need at least {_elements(self.size)}."


def _elements(count: int) -> str:
    return f"{count} element{'s' * (count != 1)}"
