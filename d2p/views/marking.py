"""Where a decoded text departs from the real one."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from d2p.logic.notation import Notation
from d2p.logic.scanner import tokens_of
from d2p.logic.terms import Literal, Signature

Marked = list[tuple[str, bool]]  # Runs of text, each with whether it is wrong.


def wrong_tokens(real: Sequence[Literal], decoded: Sequence[Literal]) -> float:
    """The share of places that differ, literal by literal. A sign counts as a token."""
    places = [
        mine != theirs
        for pair in zip_longest(real, decoded)
        for mine, theirs in zip_longest(*[(str(lit.positive), *lit.atom) if lit else () for lit in pair])
    ]
    return sum(places) / max(len(places), 1)


def marked(real: Literal | None, decoded: Literal | None, notation: Notation) -> Marked:
    """`decoded`, with what `real` lacks marked, and a marked gap where something of `real` is missing."""
    wanted, found = (notation.pieces(literal) if literal else [] for literal in (real, decoded))
    return _compared(wanted, found)


def marked_text(real: str, decoded: str, tptp: bool = False) -> Marked:
    """The same for two literals in TPTP."""
    notation = Notation(Signature(), tptp)
    return _compared(*[[notation.sign(token) for token in tokens_of(text)] for text in (real, decoded)])


def _compared(wanted: list[str], found: list[str]) -> Marked:
    edits = SequenceMatcher(None, wanted, found, autojunk=False).get_opcodes()
    return [("".join(found[first:stop]) or "␣", kind != "equal") for kind, _, _, first, stop in edits]


def marked_together(
    real: Sequence[Literal], decoded: Sequence[Literal], notation: Notation, between: str
) -> Marked:
    runs = [
        run for pair in zip_longest(real, decoded) for run in [(between, False), *marked(*pair, notation)]
    ]
    return runs[1:]
