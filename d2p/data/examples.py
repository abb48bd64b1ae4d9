"""The bundled examples. Each file opens with its title, what it says, and its status."""

import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from d2p.paths import ASSETS

EXAMPLES = ASSETS / "examples"


class Example(NamedTuple):
    file: Path
    topic: str
    title: str
    about: str
    status: str


def find_problem(name: str | os.PathLike[str]) -> Path:
    """A path, or else a bundled example, named such as `examples/puzzles/socrates`."""
    path = Path(name)
    if path.parts[:1] != (EXAMPLES.name,) or os.path.exists(path):
        return path
    example = examples().get("/".join(path.parts[1:]).removesuffix(".p"))
    return example.file if example else path


@cache
def examples() -> dict[str, Example]:
    """By name, such as `puzzles/socrates`."""
    found = {}
    for file in sorted(EXAMPLES.glob("*/*.p")):
        header = dict(re.findall(r"^% (\w+): (.*)", file.read_text("utf-8"), re.MULTILINE))
        topic = file.parent.name
        found[f"{topic}/{file.stem}"] = Example(
            file, topic, header["Title"], header["About"], header["Status"]
        )
    return found
