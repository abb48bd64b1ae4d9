"""Which files of a folder are its problems."""

import os
from collections.abc import Iterator
from pathlib import Path

PROBLEM_SUFFIXES = (".p", ".tptp", ".fof", ".cnf")
TEXT_SUFFIX = ".txt"  # Counts only where nothing else does, since a README has it too.


def problems_in(folder: Path) -> dict[str, Path]:
    """By their path below the folder that they share, less the suffix."""
    visible = sorted(_visible_files(folder))
    files = [file for file in visible if file.suffix.lower() in PROBLEM_SUFFIXES]
    files = files or [file for file in visible if not file.suffix]
    files = files or [file for file in visible if file.suffix.lower() == TEXT_SUFFIX]
    if not files:
        return {}
    top = os.path.commonpath([file.parent for file in files])
    by_stem = {file.relative_to(top).with_suffix("").as_posix(): file for file in files}
    return by_stem if len(by_stem) == len(files) else {f.relative_to(top).as_posix(): f for f in files}


def _visible_files(folder: Path) -> Iterator[Path]:
    """A link to a folder elsewhere is followed, so a folder of links joins sets. No folder counts twice."""
    home, seen = folder.resolve(), set[Path]()
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        leads_back = home.is_relative_to(real) or real.is_relative_to(home)
        if real in seen or (seen and leads_back and os.path.islink(parent)):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(filter(_is_visible, folders))
        yield from filter(Path.is_file, (Path(parent, name) for name in filter(_is_visible, files)))


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "__MACOSX"))
