"""An outline as plain data. Every text is final but for escaping."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

# assume: given by the conjecture, or by the lemma above   show: what is left to prove
# lemma: proved by the deeper lines below it               fact: follows from its reasons
# cases: a disjunction that follows from its reasons       case: one part of it, for the deeper lines below
# shown: follows from its reasons, and was to be shown     contradiction: its reasons cannot all hold
# let: introduces symbols, with what is assumed of them    suppose: assumed, to be refuted
Kind = Literal["let", "suppose", "assume", "show", "lemma", "fact", "cases", "case", "shown", "contradiction"]
Span = tuple[int, int]  # Of characters, as a slice takes them.

_WORDING: dict[Kind, tuple[str, str]] = {
    "let": ("Let ", ""),
    "suppose": ("Suppose, for a contradiction, ", ""),
    "assume": ("Assume ", ""),
    "show": ("To show: ", ""),
    "lemma": ("Lemma: ", ""),
    "fact": ("", ""),
    "cases": ("", ""),
    "case": ("Case ", ":"),
    "shown": ("", ", as required"),
    "contradiction": ("Contradiction", ""),
}


class Stated(NamedTuple):
    """A formula of the problem."""

    name: str
    role: str
    text: str


class Introduced(NamedTuple):
    """Symbols that an axiom gives rise to. The conjecture's are introduced by lines of the kind let."""

    symbols: tuple[str, ...]
    text: str  # A whole sentence.
    source: str  # The name of the formula that they come from.


class Reason(NamedTuple):
    name: str  # Of a formula, or the label of a line.
    is_line: bool = False
    is_routine: bool = False


class Rewritten(NamedTuple):
    """A link of a chain: the text before it, with `old` replaced, is this text with `new`."""

    sign: str  # = between terms, ⇒ between literals.
    text: str
    old: Span  # In the text before.
    new: Span
    reasons: tuple[Reason, ...]


class Line(NamedTuple):
    label: str  # 1, 2, 3 …; the routine steps of line 3 are 3a, 3b …; empty if nothing can cite it.
    depth: int
    kind: Kind
    text: str
    reasons: tuple[Reason, ...]
    lemma: int  # The index in `Proof.lemmas` of the lemma that it comes from.
    start: str = ""  # Where there is a chain: its first term or literal.
    chain: tuple[Rewritten, ...] = ()
    routine: tuple[Line, ...] = ()  # The side conditions that are first needed here.

    @property
    def wording(self) -> tuple[str, str]:
        """The words before its text, and after."""
        return _WORDING[self.kind]


class Outline(NamedTuple):
    formulas: tuple[Stated, ...]  # The axioms used, then the conjecture.
    symbols: tuple[Introduced, ...]
    lines: tuple[Line, ...]
    answers: tuple[str, ...] = ()  # A sentence for each question.

    def unfolded(self) -> Iterator[Line]:
        """Each line after its routine steps."""
        for line in self.lines:
            yield from line.routine
            yield line

    @property
    def length(self) -> int:
        """How many lines follow the formulas, with routine steps folded. Each link of a chain is one."""
        return len(self.symbols) + sum(1 + len(line.chain) for line in self.lines)
