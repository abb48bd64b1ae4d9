"""A set is a folder, an archive, or the name of a bundled or downloaded set."""

import hashlib
import os
import re
from pathlib import Path

from d2p.data.archives import unpack
from d2p.data.examples import EXAMPLES
from d2p.data.folders import PROBLEM_SUFFIXES, TEXT_SUFFIX, problems_in
from d2p.data.generators import FAMILIES, write_generated
from d2p.data.public import GROUPS, PUBLIC_SETS
from d2p.data.store import kept, stored_folder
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


def available_sets() -> list[str]:
    """Quick, since it reads no problem: a downloaded set is verified when it is opened."""
    return [*BUNDLED, *[name for name in PUBLIC_SETS if stored_folder(name).is_dir()]]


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
    if name.lower().endswith((*PROBLEM_SUFFIXES, TEXT_SUFFIX)) and os.path.isfile(name):
        return {Path(name).stem: Path(name)}
    problems = problems_in(folder := _folder_of(name))
    if name in PUBLIC_SETS and not os.path.exists(name) and (fault := PUBLIC_SETS[name].fault_in(problems)):
        raise InputError(
            f"{name} {fault}; get it again with: d2p data get {name}. To use it as it is, name {folder}"
        )
    if not problems:
        suffixes = ", ".join([*PROBLEM_SUFFIXES, TEXT_SUFFIX])
        raise InputError(f"{name} holds no TPTP files (named {suffixes}, or with no suffix)")
    return problems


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
    if name not in PUBLIC_SETS:
        raise InputError(f"{name} is not a folder, an archive or a set ({', '.join(available_sets())})")
    if not (folder := stored_folder(name)).is_dir():
        raise InputError(f"{name} is not here yet; get it with: d2p data get {name}")
    return folder


def _generate(families: list[str], folder: Path) -> None:
    for family in families:
        write_generated(family, _GENERATED_PER_FAMILY, 0, folder)
