"""A problem file on its way to a worker, which may not see this machine's disk."""

import pickle
from pathlib import Path
from typing import Any

from d2p.budget import UNLIMITED, Budget
from d2p.errors import D2PError
from d2p.logic.problem import IncludeCache, Problem, load, parse, read_file

_INCLUDES = IncludeCache()  # The problems of a set often share a theory.


class ProblemSource:
    """A file that the worker reads itself."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def load(self, budget: Budget = UNLIMITED) -> Problem:
        return load(self.file, budget, _INCLUDES)

    def text(self) -> str | None:
        """The problem as TPTP, or None if it is to be read from `file`."""
        return None


class Outgoing(ProblemSource):
    """A file that is read when its job is sent, so that a large set is never in memory at once."""

    def __reduce__(self) -> tuple[Any, ...]:
        content: str | Problem | D2PError
        try:
            content = read_file(self.file)
            if "include" in content:  # Only this machine can follow it.
                content = _sendable(self.load())
        except D2PError as error:
            content = error
        return Received, (self.file, content)


class Received(ProblemSource):
    def __init__(self, file: Path, content: str | Problem | D2PError) -> None:
        super().__init__(file)
        self._content = content

    def load(self, budget: Budget = UNLIMITED) -> Problem:
        if isinstance(self._content, D2PError):
            raise self._content
        if isinstance(self._content, Problem):
            return self._content
        return parse(self._content, str(self.file), None, budget)

    def text(self) -> str:
        if isinstance(self._content, str):
            return self._content
        return _as_text(self.load())


def _sendable(problem: Problem) -> Problem | str:
    """As it is if it can be: as text, its symbols may be numbered anew."""
    try:
        pickle.dumps(problem)
    except RecursionError:
        return _as_text(problem)
    return problem


def _as_text(problem: Problem) -> str:
    return "\n".join(map(repr, problem.statements))
