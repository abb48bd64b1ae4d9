"""Public sets of Mizar theorems, fetched from their authors' repositories at fixed commits.

The Mizar Mathematical Library is © Association of Mizar Users (GPL-3.0-or-later or CC-BY-SA-3.0).
The translation and the sets are by Josef Urban, Cezary Kaliszyk and their co-authors.
"""

import hashlib
import tempfile
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from shutil import copyfileobj
from typing import NamedTuple

from d2p.data.archives import members
from d2p.data.store import kept
from d2p.errors import InputError

HOST = "https://github.com"


class Source(NamedTuple):
    repository: str
    commit: str
    folder: str
    about: str
    remainders: range | None = None  # Of the article's SHA-256 modulo 10, for a split of Mizar40.


SOURCES = {
    "m2k": Source("zsoltzombori/plcop", "72b157f5", "theorems/m2np", "2,003 theorems, for reporting"),
    "mptp2078-bushy": Source("JUrban/MPTP2078", "9bb6fd1d", "bushy", "2,078 theorems, for reporting"),
    "mizar40-train": Source(
        "JUrban/deepmath", "edc772cf", "nndata", "21,534 theorems, for training", range(3, 10)
    ),
    "mizar40-valid": Source(
        "JUrban/deepmath", "edc772cf", "nndata", "2,308 theorems, for tuning", range(2, 3)
    ),
}


def download(name: str, host: str = HOST) -> Path:
    source = SOURCES[name]

    def fill(folder: Path) -> None:
        files = _files(source, host)
        if source.remainders is not None:
            reported = {_article(file.stem) for file in download("m2k", host).iterdir()}
            wanted = ((n, text) for n, text in files if _article(n) not in reported)
            files = ((n, _needed_premises(text)) for n, text in wanted if _remainder(n) in source.remainders)
        for problem, text in files:
            (folder / f"{problem}.p").write_bytes(text)
        if not any(folder.iterdir()):
            raise InputError(f"{source.repository} has no problems under {source.folder}")

    return kept(name, fill)


def _files(source: Source, host: str) -> Iterator[tuple[str, bytes]]:
    address = f"{host}/{source.repository}/archive/{source.commit}.tar.gz"
    with tempfile.NamedTemporaryFile() as archive:
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                copyfileobj(response, archive)
        except OSError as error:
            raise InputError(f"cannot download {address}: {error}") from None
        archive.flush()
        for path, stream in members(Path(archive.name)):
            if "/".join(path.parts[1:-1]) == source.folder:
                yield path.name.removesuffix(".p"), stream.read()


def _article(problem: str) -> str:
    return problem.partition("_")[2]


def _remainder(problem: str) -> int:
    return int(hashlib.sha256(_article(problem).encode()).hexdigest(), 16) % 10


def _needed_premises(listing: bytes) -> bytes:
    """A listing marks the theorem with `C `, needed premises with `+ ` and the others with `- `."""
    lines = listing.splitlines(keepends=True)
    theorem = [line[2:].replace(b"axiom,", b"conjecture,", 1) for line in lines if line.startswith(b"C ")]
    return b"".join(theorem + [line[2:] for line in lines if line.startswith(b"+ ")])
