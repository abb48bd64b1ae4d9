"""A problem as a peer gets it, so that it means there what it means to D2P."""

import re
from contextlib import suppress
from pathlib import Path

from d2p.errors import D2PError
from d2p.executor.sources import ProblemSource
from d2p.logic.includes import find_include
from d2p.logic.problem import Problem, Statement, read_file
from d2p.logic.scanner import tokens_of
from d2p.logic.values import is_numeral, value_of
from d2p.measure.peers import PeerInput

_INCLUDE = re.compile(r"^[ \t]*include\s*\(\s*('(?:[^'\\]|\\.)*')", re.MULTILINE)


def peer_input(source: ProblemSource) -> PeerInput:
    """The formulas that D2P reads, with includes followed. A peer may also read what D2P cannot."""
    with suppress(D2PError):
        problem = source.load()
        return PeerInput(_restated(problem), bool(problem.conjectures))
    if (text := source.text()) is not None:
        return PeerInput(text)
    return PeerInput(file := source.file.absolute(), library=_library_of(file))


def with_objects_for_numerals(tokens: list[str]) -> str:
    """Peers type a numeral, and may then reject it. A distinct object for each value means the same."""

    def renamed(token: str) -> str:
        if token[0] == '"':
            return f'"object {token[1:]}'
        return f'"number {value_of(token)}"' if is_numeral(token) else token

    return " ".join(map(renamed, tokens))


def _restated(problem: Problem) -> str:
    has_numerals = any(is_numeral(symbol.name) for symbol in problem.signature.symbols)

    def formula(statement: Statement) -> str:
        return with_objects_for_numerals(tokens_of(statement.text)) if has_numerals else statement.text

    # TPTP asks for all of several conjectures, and cvc5 would be content with one.
    joined = [conjecture for conjecture in problem.conjectures if conjecture.language != "cnf"]
    joined = joined if len(joined) > 1 else []
    lines = [
        f"{s.language}({s.name}, {s.role}, {formula(s)})." for s in problem.statements if s not in joined
    ]
    if joined:
        language = "fof" if all(conjecture.language == "fof" for conjecture in joined) else "tff"
        lines.append(f"{language}({joined[0].name}, conjecture, ({') & ('.join(map(formula, joined))})).")
    return "\n".join(lines)


def _library_of(file: Path) -> Path:
    """Where D2P finds its includes. Those beside the file, a peer finds by itself."""
    for quoted in _INCLUDE.findall(read_file(file)):
        with suppress(FileNotFoundError):  # The peer says so, unless the line is in a comment.
            if not (file.parent / quoted[1:-1]).is_file():
                return find_include(quoted, file.parent, None).parents[len(Path(quoted).parts) - 1]
    return file.parent
