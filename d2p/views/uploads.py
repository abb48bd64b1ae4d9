"""Problems that came through the browser. They are kept in the workspace, so that a link finds them again."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from d2p.data.archives import unpack
from d2p.data.store import kept, stored_folder
from d2p.errors import InputError
from d2p.logic.includes import FENCE_FILE

_ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_UPLOADS = "uploads"
_DIGEST_LENGTH, _LONGEST_TITLE = 10, 40


def uploads_folder() -> Path:
    return stored_folder(_UPLOADS)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def as_problem_name(name: str) -> str:
    """A file that comes alone is the problem, whatever its suffix."""
    return name if is_archive(name) or name.endswith(".p") else f"{name.rpartition('.')[0] or name}.p"


def save_upload(files: Mapping[str, bytes]) -> Path:
    """A fenced folder with these files, archives unpacked."""
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(repr((name, len(data))).encode() + data)
    title = re.sub(r"[^\w-]+", "_", base_name(next(iter(files), "empty")).split(".")[0])[:_LONGEST_TITLE]

    def fill(folder: Path) -> None:
        (folder / FENCE_FILE).touch()
        for name, data in files.items():
            try:
                _store(base_name(name), data, folder)
            except InputError as error:
                raise InputError(str(error).replace(f"{folder}/", "")) from None
            except OSError as error:
                raise InputError(f"cannot store {name}: {error.strerror}") from None

    return kept(f"{_UPLOADS}/{title}-{digest.hexdigest()[:_DIGEST_LENGTH]}", fill)


def saved_uploads() -> list[Path]:
    """The newest first."""
    folders = [folder for folder in uploads_folder().glob("[!.]*/") if len(os.listdir(folder)) > 1]
    return sorted(folders, key=lambda folder: -folder.stat().st_mtime)


def _store(name: str, data: bytes, folder: Path) -> None:
    (folder / name).write_bytes(data)
    if is_archive(name):
        unpack(folder / name, folder)
        (folder / name).unlink()


def base_name(name: str) -> str:
    return PureWindowsPath(name).name.replace("\0", "").lstrip(".") or "problem.p"
