"""A set is a folder, an archive, or the name of a bundled or downloaded set."""

import hashlib
import os
import re
from pathlib import Path

from d2p.data.archives import unpack
from d2p.data.downloads import GROUPS, SOURCES, downloaded
from d2p.data.examples import EXAMPLES
from d2p.data.generators import FAMILIES, write_generated
from d2p.data.store import kept
from d2p.errors import InputError

BUNDLED = {
    "starter": "600 generated problems: arithmetic and sets together",
    "arithmetic": "300 generated problems on numerals",
    "sets": "300 generated set identities",
    "lock": "300 generated combination locks, of 4 to 24 dials",
    "examples": "the explorer's examples",
}
_STARTER = ["arithmetic", "sets"]
_GENERATED_PER_FAMILY = 300
_PROBLEM_SUFFIXES = (".p", ".tptp", ".fof", ".cnf")


def available_sets() -> list[str]:
    return [*BUNDLED, *[name for name in SOURCES if downloaded(name)]]


def lasting_name(name: str) -> str:
    """What finds the same set from any working folder."""
    return name if name in available_sets() and not os.path.exists(name) else os.path.abspath(name)


def short_name(name: str) -> str:
    """A set's or a model's name without its folder or its archive's suffix."""
    return (
        re.sub(r"\.(tar(\.\w+)?|zip|tgz)$", "", os.path.basename(os.path.abspath(name)), flags=re.I) or "set"
    )


def open_set(name: str) -> dict[str, Path]:
    """The set's files, by their path within it, less the suffix. A path wins over a set's name."""
    if name.lower().endswith(_PROBLEM_SUFFIXES) and os.path.isfile(name):
        return {Path(name).stem: Path(name)}
    folder = _folder_of(name)
    visible = [
        file
        for file in sorted(folder.rglob("*"))
        if not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
        and file.is_file()
    ]
    files = [file for file in visible if file.suffix.lower() in _PROBLEM_SUFFIXES]
    files = files or [file for file in visible if not file.suffix]
    if not files:
        raise InputError(
            f"{name} holds no TPTP files (named {', '.join(_PROBLEM_SUFFIXES)}, or with no suffix)"
        )
    top = os.path.commonpath([file.parent for file in files])
    by_stem = {file.relative_to(top).with_suffix("").as_posix(): file for file in files}
    return by_stem if len(by_stem) == len(files) else {f.relative_to(top).as_posix(): f for f in files}


def _folder_of(name: str) -> Path:
    if os.path.isdir(name):
        return Path(name)
    if os.path.isfile(name):
        with open(name, "rb") as archive:
            digest = hashlib.file_digest(archive, "sha256").hexdigest()
        return kept(f"archive-{digest[:16]}", lambda folder: unpack(Path(name), folder))
    if name == "examples":
        return EXAMPLES
    if name in BUNDLED:
        return kept(name, lambda folder: _generate([name] if name in FAMILIES else _STARTER, folder))
    if name in GROUPS:
        raise InputError(f"{name} is split: name {' or '.join(GROUPS[name])}")
    if name not in SOURCES:
        raise InputError(f"{name} is not a folder, an archive or a set ({', '.join(available_sets())})")
    if (folder := downloaded(name)) is None:
        raise InputError(f"{name} is not here yet; get it with: d2p data get {name}")
    return folder


def _generate(families: list[str], folder: Path) -> None:
    for family in families:
        write_generated(family, _GENERATED_PER_FAMILY, 0, folder)
