"""Proving by hand: the moves on offer, and the lines tried so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from d2p.budget import Budget
from d2p.engines.interface import Judge
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, State
from d2p.logic.notation import Notation
from d2p.search.mcts.real import is_too_large, step_within

Line = tuple[int, ...]
TOO_LARGE = "too large for the model"
MOST_VALUED, _VALUING_SECONDS = 48, 5


class Move(NamedTuple):
    action: int
    probability: float | None
    value: float | None  # Of the state that it leads to. Only the likeliest moves are valued.
    ending: str  # "proof", "dead end", TOO_LARGE, or nothing.


class Described(NamedTuple):
    rule: str
    source: str
    text: str


def describe(matrix: Matrix, action: int, notation: Notation, state: State | None = None) -> Described:
    """An extension's clause has its entry first. With `state`, a reduction names its partner."""
    if action >= matrix.first_reduction:
        levels = action - matrix.first_reduction
        path = [slot.literal for slot in state.slots if slot.role == Role.PATH] if state else []
        text = notation.literal(path[levels]) if levels < len(path) else f"the path literal {levels + 1} up"
        return Described("reduction", "the path", text)
    clause = matrix.clause_of(action)
    text = notation.clause(matrix.literals[literal] for literal in matrix.entry_first(action))
    return Described(
        "start" if action >= matrix.first_start else "extension",
        notation.origin(matrix.form.clauses[clause]),
        text,
    )


def rated_moves(matrix: Matrix, line: Sequence[int], state: State, judge: Judge | None) -> list[Move]:
    """The legal moves of `state`, which `line` leads to, the likeliest first."""
    priors = judge([state])[0][0] if judge else {}
    actions = sorted(state.legal, key=lambda action: -priors.get(action, 0))
    kernel, reached, budget = Kernel(matrix), list[State](), Budget(_VALUING_SECONDS)
    for action in actions[:MOST_VALUED]:
        if budget.seconds_left < 0:
            break
        kernel.go_to(line)
        reached.append(step_within(kernel, action, budget))
    moves = [Move(action, priors.get(action), None, "") for action in actions]
    judgements = judge(reached) if judge else [({}, 0.0)] * len(reached)
    for index, (after, (options, value)) in enumerate(zip(reached, judgements, strict=True)):
        ending, worth = "", value if options else None
        if is_too_large(after, options):
            ending = TOO_LARGE if judge else ""
        elif not after.legal:
            ending, worth = "proof" if after.proved else "dead end", float(after.proved)
        moves[index] = moves[index]._replace(value=worth, ending=ending)
    return moves


@dataclass
class Notebook:
    """The main line, then the side lines. A move that parts from a line never overwrites it."""

    lines: list[Line] = field(default_factory=lambda: [()])
    current: int = 0
    cursor: int = 0
    hinted: list[Line] = field(default_factory=list)  # The proofs that hints have pointed along.

    @property
    def line(self) -> Line:
        return self.lines[self.current]

    @property
    def played(self) -> Line:
        return self.line[: self.cursor]

    @property
    def plan(self) -> Line | None:
        """The shortest hinted proof that goes on from here.

        A new search may find another proof after every move, so its hints need never come to an end.
        """
        onward = [proof for proof in self.hinted if proof[: self.cursor] == self.played]
        return min(onward, key=len, default=None)

    def go_to(self, actions: Line) -> None:
        """Stays on the current line if it can, then tries the others, and else opens a side line."""
        order = [self.current, *range(len(self.lines))]
        through = [index for index in order if self.lines[index][: len(actions)] == actions]
        short = [index for index in order if actions[: len(self.lines[index])] == self.lines[index]]
        self.current, self.cursor = (through or short or [len(self.lines)])[0], len(actions)
        if not through:
            self.lines[self.current : self.current + 1] = [actions]

    def seek(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.line)))

    def switch(self, index: int) -> None:
        self.current, self.cursor = index, len(self.lines[index])

    def promote(self) -> None:
        """Makes the current line the main one."""
        self.lines.insert(0, self.lines.pop(self.current))
        self.current = 0
