"""The rows of any engine's trace, in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from d2p.engines.commentary import Account, Choice, Commentary
from d2p.engines.interface import Trace
from d2p.engines.records import NONE
from d2p.logic.notation import Notation, clipped

_MOST_PARTS, _LEAST_PART, _LONGEST_TEXT = 7, 0.005, 600


class ToldRow(NamedTuple):
    row: int  # NONE for what was never chosen.
    text: str
    rule: str
    parents: list[int]  # Those that were chosen too.
    sources: list[str]  # The formulas that it comes from directly.
    price: float
    in_result: bool = False
    remark: str = ""


class ToldAccount(NamedTuple):
    reason: str
    parts: list[tuple[str, float]]  # Of its price: the largest, and the rest as one.
    parents: list[ToldRow]
    passed_over: list[ToldRow]


class _BareCommentary(Commentary):
    """What a trace's columns tell by themselves."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        trace, told = self._trace, []
        for row in rows:
            clause = trace.matrix.form.clauses[trace.clauses[row]] if trace.clauses[row] != NONE else None
            literals = trace.literals(row) if trace.literals else clause.literals if clause else None
            parents = () if trace.premises is None else sorted(set(trace.premises[row].tolist()) - {NONE})
            told.append(Choice("choice", literals, tuple(parents), f"number {trace.selected[row]}"))
        return told

    def account(self, row: int, notation: Notation) -> Account:
        return Account("This engine does not say why it chooses what it does.")


class TraceRows:
    def __init__(self, trace: Trace, tptp: bool = False) -> None:
        self.trace, self.notation = trace, Notation(trace.matrix.signature, tptp)
        self.commentary = trace.commentary or _BareCommentary(trace)
        self.chosen = range(self.commentary.inputs, len(trace.selected))
        self.needed = np.flatnonzero(trace.in_result[self.chosen.start :]) + self.chosen.start

    def number(self, row: int) -> int:
        """As pages count: the first choice is 1."""
        return row - self.chosen.start + 1

    def told(self, rows: Sequence[int] | np.ndarray) -> list[ToldRow]:
        pairs = zip(map(int, rows), self.commentary.choices(list(rows)), strict=True)
        return [self._told(row, choice, float(self.trace.prices[row])) for row, choice in pairs]

    def account(self, row: int) -> ToldAccount:
        """Why it was chosen, what it paid for, and what was passed over."""
        reason, parts, rivals = self.commentary.account(row, self.notation)
        parts = sorted((part for part in parts if abs(part[1]) >= _LEAST_PART), key=lambda p: -abs(p[1]))
        if len(rest := parts[_MOST_PARTS - 1 :]) > 1:
            parts[_MOST_PARTS - 1 :] = [(f"{len(rest)} smaller parts", sum(amount for _, amount in rest))]
        passed_over = [
            self._told(one.row, one.choice, one.price, one.clause)._replace(remark=one.remark)
            for one in rivals
        ]
        return ToldAccount(reason, parts, self.told(self.told([row])[0].parents), passed_over)

    def price_bands(self, columns: int) -> list[tuple[float, float]]:
        """The least and the greatest price in each of so many equal runs of choices, or of each choice."""
        prices = self.trace.prices[self.chosen.start :]
        firsts = np.linspace(0, len(prices), min(columns, len(prices)), endpoint=False).astype(int)
        lows, highs = (pick.reduceat(prices, firsts).tolist() for pick in (np.minimum, np.maximum))
        return list(zip(lows, highs, strict=True))

    def _told(self, row: int, choice: Choice, price: float, clause: int = NONE) -> ToldRow:
        trace, first = self.trace, self.chosen.start
        text = choice.words if choice.literals is None else self.notation.clause(choice.literals)
        inputs = [parent for parent in choice.parents if parent < first]
        clauses = [clause if row == NONE else trace.clauses[row], *trace.clauses[inputs]]
        sources = {self.notation.origin(trace.matrix.form.clauses[n]): None for n in clauses if n != NONE}
        parents = [parent for parent in choice.parents if parent >= first]
        is_needed = row != NONE and bool(trace.in_result[row])
        return ToldRow(row, clipped(text, _LONGEST_TEXT), choice.rule, parents, [*sources], price, is_needed)
