"""Digests of problems, with all that they include, so that an edit anywhere makes old results stale."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from d2p.errors import D2PError
from d2p.logic.includes import fence_around, find_include
from d2p.logic.problem import read_text
from d2p.logic.scanner import tokens_of
from d2p.measure.conditions import digest


def checksums_of(problems: dict[str, Path]) -> dict[str, str | None]:
    """None for a problem that cannot be read: its attempt will say why."""
    survey = cache(_survey)  # Many problems share their axioms.

    def checksum(problem: Path) -> str | None:
        files, digests = [problem], []
        with suppress(OSError, D2PError):
            for file in files:
                own, includes = survey(file)
                digests.append(own)
                fence = fence_around(problem.parent) if includes else None
                found = dict.fromkeys(find_include(quoted, file.parent, fence) for quoted in includes)
                files += [path for path in found if path not in files]
            return digests[0] if len(digests) == 1 else digest(map(str.encode, digests))
        return None

    return {name: checksum(problem) for name, problem in problems.items()}


def _survey(file: Path) -> tuple[str, list[str]]:
    text = read_text(io.BytesIO(data := file.read_bytes()), str(file))
    return digest([data]), list(_includes(text)) if "include" in text else []


def _includes(text: str) -> Iterator[str]:
    """A statement begins the text, or follows a full stop."""
    tokens = [".", *tokens_of(text)]
    for place, token in enumerate(tokens):
        if token == "include" and tokens[place - 1] == ".":
            yield from tokens[place + 2 : place + 3]
