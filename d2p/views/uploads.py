"""A user's own problems, uploaded or typed. They are kept in the workspace, so that a link finds them again.

Each upload is a fenced folder. Links, runs and results name that folder, so it keeps its name for good:
the name that the user sees is in a file inside it.
"""

import hashlib
import os
import re
import shutil
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from d2p.data.archives import unpack
from d2p.data.store import kept, stored_folder
from d2p.errors import InputError
from d2p.logic.includes import FENCE_FILE
from d2p.system.files import write_atomically

LONGEST_TITLE = 60
_ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_UPLOADS, _TITLE_FILE, _EDITED_FILE = "uploads", ".title", ".edited"
_DIGEST_LENGTH, _LONGEST_STEM = 10, 40


def uploads_folder() -> Path:
    return stored_folder(_UPLOADS)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def as_problem_name(name: str) -> str:
    """A file that comes alone is the problem, whatever its suffix."""
    return name if is_archive(name) or name.endswith(".p") else f"{name.rpartition('.')[0] or name}.p"


def save_upload(files: Mapping[str, bytes], title: str = "", includes: Mapping[str, Path] = {}) -> Path:
    """A folder with these files, archives unpacked. The same files under the same title get the same one."""
    digest = hashlib.sha256(title.encode(errors="replace"))
    for name, data in sorted([*files.items(), *[(n, file.read_bytes()) for n, file in includes.items()]]):
        digest.update(repr((name, len(data))).encode() + data)
    stem = re.sub(r"[^\w-]+", "_", base_name(next(iter(files))).split(".")[0])[:_LONGEST_STEM]
    while (
        uploads_folder() / (name := f"{stem}-{digest.hexdigest()[:_DIGEST_LENGTH]}") / _EDITED_FILE
    ).exists():
        digest.update(b"again")
    wanted, taken = _checked(title or stem or "problem"), set(upload_titles().values())
    title = next(one for n in count(1) if (one := wanted if n == 1 else f"{wanted} {n}") not in taken)

    def fill(folder: Path) -> None:
        fence_in(folder, includes)
        for name, data in files.items():
            try:
                _store(base_name(name), data, folder)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", "")) from None
            except OSError as error:
                raise InputError(f"cannot store {name}: {error.strerror}") from None
        (folder / _TITLE_FILE).write_text(title, "utf-8")

    return kept(f"{_UPLOADS}/{name}", fill)


def fence_in(folder: Path, includes: Mapping[str, Path]) -> None:
    """Gives the folder a copy of each file under its name, and keeps its problems from including others."""
    (folder / FENCE_FILE).touch()
    for name, file in includes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)


def upload_titles() -> dict[Path, str]:
    """The latest changed first. No two are alike."""
    folders = [folder for folder in uploads_folder().glob("[!.]*/") if len(os.listdir(folder)) > 1]
    titles = {folder: _title_of(folder) for folder in sorted(folders, key=lambda one: -one.stat().st_mtime)}
    uses = Counter(titles.values())
    return {
        folder: title if uses[title] == 1 else f"{title} ({folder.name[-_DIGEST_LENGTH:][:4]})"
        for folder, title in titles.items()
    }


def rename_upload(folder: Path, title: str) -> None:
    title = _checked(title)
    if any(title == theirs and other != folder for other, theirs in upload_titles().items()):
        raise InputError(f"there is a problem called {title} already; choose another name")
    write_atomically(folder / _TITLE_FILE, title.encode())


def edit_upload(folder: Path, file: Path, data: bytes) -> None:
    """The folder no longer holds what its name was made from, so uploading that again gets another."""
    (folder / _EDITED_FILE).touch()
    write_atomically(file, data)


def delete_upload(folder: Path) -> None:
    if folder not in upload_titles():
        raise InputError("that problem is gone already")
    shutil.rmtree(folder)


def _title_of(folder: Path) -> str:
    with suppress(OSError):
        return (folder / _TITLE_FILE).read_text("utf-8", "replace")
    return folder.name.rpartition("-")[0]


def _checked(title: str) -> str:
    if not (0 < len(title := " ".join(title.split())) <= LONGEST_TITLE and title.isprintable()):
        raise InputError(f"a name has 1 to {LONGEST_TITLE} printable characters")
    return title


def _store(name: str, data: bytes, folder: Path) -> None:
    (folder / name).write_bytes(data)
    if is_archive(name):
        unpack(folder / name, folder)
        (folder / name).unlink()


def base_name(name: str) -> str:
    return PureWindowsPath(name).name.replace("\0", "").lstrip(".") or "problem.p"
