"""Reading the files of a .tar.* or .zip archive, within limits."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from d2p.errors import InputError, LimitExceeded

MAX_UNPACKED_BYTES, MAX_FILES = 16 * 2**30, 1_000_000
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, RuntimeError)


def members(archive: Path) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    """Plain files only: links are passed over, and a path that leaves the archive is refused."""
    total = 0
    try:
        for count, (name, size, stream) in enumerate(_entries(archive), 1):
            path, total = PurePosixPath(name.replace("\\", "/")), total + size
            if total > MAX_UNPACKED_BYTES or count > MAX_FILES:
                raise LimitExceeded(
                    f"{archive} holds more than {MAX_FILES:,} files or {MAX_UNPACKED_BYTES >> 30} GB"
                )
            if path.is_absolute() or ".." in path.parts:
                raise InputError(f"{archive} holds a path that leads outside it: {name}")
            yield path, stream
    except _DAMAGE as error:
        raise InputError(
            f"{archive} is not a readable .tar.* or .zip archive: {str(error).splitlines()[0]}"
        ) from None


def _entries(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from (
                (e.filename, e.file_size, zipped.open(e)) for e in zipped.infolist() if not e.is_dir()
            )
        return
    with tarfile.open(archive) as tarred:
        for member in tarred:
            if member.isfile() and (stream := tarred.extractfile(member)):
                yield member.name, member.size, stream


def unpack(archive: Path, folder: Path) -> None:
    for path, stream in members(archive):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / path).open("wb") as file:
                shutil.copyfileobj(stream, file)
        except _DAMAGE as error:
            raise InputError(f"{path} in {archive} is damaged: {error}") from None
