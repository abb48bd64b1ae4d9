"""A problem as it was understood: in TPTP, or for reading."""

from collections.abc import Iterable
from typing import NamedTuple

from d2p.logic.notation import Notation, printable
from d2p.logic.printing import tidy
from d2p.logic.problem import Problem
from d2p.logic.scanner import Note


class Understood(NamedTuple):
    name: str
    role: str
    formula: str


def as_understood(problem: Problem, tptp: bool = False) -> list[Understood]:
    """Each formula with the brackets that show how it was read, in the problem's own notation or in TPTP."""
    notation = Notation(problem.signature, tptp)
    return [
        Understood(notation.label(s.name), s.role, notation.statement(s.text)) for s in problem.statements
    ]


def note_lines(notes: Iterable[Note]) -> list[str]:
    return [f"% Note: {printable(note.text)}." for note in notes]


def convert(problem: Problem) -> str:
    """As TPTP, with includes followed. What was read from textbook notation stands above, in a comment."""
    lines, spelling = note_lines(problem.notes), problem.signature.spelling
    for statement in problem.statements:
        lines += [f"% {printable(spelling.formulas[statement.text])}"] if spelling else []
        lines.append(f"{statement.language}({statement.name}, {statement.role}, {tidy(statement.text)}).")
    return "\n".join(lines)
