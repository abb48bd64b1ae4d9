"""The sets on offer: their names, titles and problems, and the box that chooses one."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from d2p.data.sets import available_sets, open_set, short_name
from d2p.errors import InputError
from d2p.views.uploads import base_name, is_archive, upload_titles, uploads_folder
from explorer.widgets import open_choice

UPLOAD = "upload:"


def set_names() -> list[str]:
    opened = [name for name in [os.environ.get("D2P_OPEN")] if name]
    return [*opened, *available_sets(), *[UPLOAD + folder.name for folder in upload_titles()]]


def set_titles(names: Iterable[str]) -> dict[str, str]:
    """A box tells its options apart by their titles, so sets of one name go by their paths."""
    own = {UPLOAD + folder.name: f"Mine: {title}" for folder, title in upload_titles().items()}
    titles = {name: own.get(name) or (short_name(name) if os.sep in name else name) for name in names}
    uses = Counter(titles.values())
    return {name: title if uses[title] == 1 else name for name, title in titles.items()}


def set_title(name: str) -> str:
    return set_titles([name])[name]


def set_path(name: str) -> str:
    """The set as the command line names it."""
    if name.startswith(UPLOAD):
        return str(uploads_folder() / base_name(name.removeprefix(UPLOAD)))
    return os.path.expanduser(name)


def set_at(path: str) -> str:
    return UPLOAD + Path(path).name if Path(path).parent == uploads_folder() else path


def upload_of(name: str) -> Path | None:
    """The set's folder, if it is one of the user's own."""
    folder = Path(set_path(name))
    return folder if name.startswith(UPLOAD) and folder in upload_titles() else None


def holder_of(file: Path) -> tuple[str, str]:
    """The set and the name of a file in an upload."""
    name = UPLOAD + file.relative_to(uploads_folder()).parts[0]
    return name, next(problem for problem, its in problems_of(name).items() if its == file)


@st.cache_resource(max_entries=16, ttl=600, show_spinner="Listing the set")
def problems_of(name: str) -> dict[str, Path]:
    path = set_path(name)
    if name.startswith(UPLOAD) and not os.path.isdir(path):
        raise InputError(f"{name.removeprefix(UPLOAD)} is not in this workspace: upload it again")
    if os.path.isfile(path) and not is_archive(path):
        return {Path(path).stem: Path(path)}
    return open_set(path)


def set_choice(
    label: str,
    key: str,
    names: Sequence[str],
    chosen: str,
    changed: Callable[[str], object] | None = None,
    **more: Any,
) -> str:
    def titles_with(chosen: str) -> Mapping[str, str]:
        return set_titles(names if chosen in names else [chosen, *names])

    about = "Choose a set of problems, or type the path of a file, a folder or an archive."
    return open_choice(label, key, titles_with, chosen, changed, help=about, **more)
