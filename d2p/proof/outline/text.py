"""An outline as plain text."""

import sys
from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from d2p.logic.notation import printable
from d2p.logic.problem import CONJECTURE_ROLES
from d2p.proof.outline.lines import Line, Outline, Reason, Stated

PAGE_WIDTH = 110
DEEPEST_INDENT = 10
FOLDED = "… stands for routine steps, such as type conditions."
_LONGEST_NAME, _REASONS_AT = 24, 56


def outline_as_text(outline: Outline, unfold: bool = False, width: int = sys.maxsize) -> str:
    """With `unfold`, the routine steps are written too. Only a row longer than `width` is broken."""
    rows, names = [], min(_LONGEST_NAME, max((len(stated.name) for stated in outline.formulas), default=0))
    for heading, formulas in headed(outline):
        rows.append(heading)
        for name, _, text in formulas:
            rows += _wrapped(f"  {name:{names}}  {text}", names + 4, width)
    rows += [row for answer in outline.answers for row in _wrapped(answer, 2, width)]
    rows.append("Proof")
    for symbol in outline.symbols:
        rows += _wrapped(f"  {symbol.text}", 6, width)
    lines = list(outline.unfolded() if unfold else outline.lines)
    labels = max(len(line.label) for line in lines) + 3
    for line in lines:
        indent = "  " * min(line.depth, DEEPEST_INDENT)
        parts = [(text, by(reasons, unfold)) for text, reasons in rows_of(line)]
        lead = labels + 1 + len(indent)
        for place, (text, reasons) in enumerate(parts):
            label = f"{line.label}." if line.label and not place else ""
            text = f"  {text}" if line.chain and not place and not line.wording[0] else text
            *own, last = _wrapped(f"{label:>{labels}} {indent}{text}", lead + 4, width)
            beside = f"{last:{_REASONS_AT - 2}}  {reasons}".rstrip()
            rows += own + (
                _wrapped(beside, 0, width)
                if len(beside) <= width
                else [last, *_wrapped(" " * _REASONS_AT + reasons, _REASONS_AT + 3, width)]
            )
    if not unfold and any(line.routine for line in lines):
        rows.append(f"{FOLDED} `d2p prove --unfold` shows them.")
    return "\n".join(rows)


def headed(outline: Outline) -> Iterator[tuple[str, list[Stated]]]:
    for is_goal, formulas in groupby(outline.formulas, lambda stated: stated.role in CONJECTURE_ROLES):
        yield "Conjecture" if is_goal else "Axioms used", list(formulas)


def rows_of(line: Line) -> list[tuple[str, tuple[Reason, ...]]]:
    """The line's words and reasons: one row, or for a chain one for its start and one for each link."""
    before, after = line.wording
    rows = [(before + (line.start or line.text), line.reasons)]
    rows += [(f"{link.sign} {link.text}", link.reasons) for link in line.chain]
    return [*rows[:-1], (rows[-1][0] + after, rows[-1][1])]


def by(reasons: tuple[Reason, ...], unfold: bool = False) -> str:
    names = [reason.name for reason in reasons if unfold or not reason.is_routine]
    return f"by {', '.join(names + ['…'] * (len(names) < len(reasons)))}" if reasons else ""


def _wrapped(row: str, indent: int, width: int) -> list[str]:
    row = row if row.isprintable() else printable(row)
    if len(row) <= width:
        return [row]
    return wrap(row, width, subsequent_indent=" " * indent, break_on_hyphens=False)
