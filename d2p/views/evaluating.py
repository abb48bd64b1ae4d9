"""Evaluations in the background. All that is known of one is on disk, so a later explorer finds it again."""

import fcntl
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from d2p.data.sets import lasting_name, open_set
from d2p.errors import InputError
from d2p.measure.conditions import Conditions
from d2p.measure.result_file import LAUNCH, is_being_written, usual_file
from d2p.system.files import as_json, write_atomically
from d2p.system.workspace import results_folder

_LOG, _STATUS = ".log", ".status"
_PROGRESS_BAR = re.compile(r"\d+%\|")


class Launched(NamedTuple):
    """Its processes all write to its log, and hold a lock on it for as long as any of them lives."""

    problems: str
    files: list[Path]
    total: int  # Attempts.
    process_group: int

    @property
    def is_running(self) -> bool:
        with suppress(FileNotFoundError), self.files[0].with_suffix(_LOG).open("rb") as log:
            try:
                fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    @property
    def done(self) -> int:
        return sum(file.read_bytes().count(b"\n") for file in self.files if file.exists())

    @property
    def failure(self) -> str:
        """The cause, if it ended neither by finishing nor by `stop`."""
        if self.is_running:
            return ""
        with suppress(OSError, ValueError):
            if not (status := int(self.files[0].with_suffix(_STATUS).read_text())):
                return ""
            log = self.files[0].with_suffix(_LOG).read_text(errors="replace").splitlines()
            if status < 128 and (said := [line for line in log if not _PROGRESS_BAR.search(line)]):
                return said[-1]
        return "its process was killed. Start it again to go on"

    def stop(self) -> None:
        """The results so far stay, and starting again goes on from them."""
        if self.is_running:
            self.files[0].with_suffix(_STATUS).write_text("0")
            with suppress(ProcessLookupError):
                os.killpg(self.process_group, signal.SIGTERM)


def launches() -> list[Launched]:
    """The latest first."""
    found = []
    for record in results_folder().glob(f"*/*{LAUNCH}"):
        with suppress(OSError, ValueError, TypeError, KeyError):  # A damaged one costs no results.
            fields = json.loads(record.read_bytes())
            files = [record.parent / name for name in fields["files"]]
            found.append((record.stat().st_mtime_ns, Launched(**fields | {"files": files})))
    return [launched for _, launched in sorted(found, reverse=True)]


class Evaluation:
    """`d2p eval` under each of the conditions in turn, in a process that outlives this one."""

    def __init__(self, problems: str, all_conditions: Sequence[Conditions], workers: int = 1) -> None:
        self._problems, self._arguments = problems, list[list[str]]()
        self.files = [usual_file(problems, conditions) for conditions in all_conditions]
        for conditions, file in zip(all_conditions, self.files, strict=True):
            given = {
                n: value for n, value in conditions._asdict().items() if value != getattr(Conditions(), n)
            }
            options = given | ({"workers": workers} if workers > 1 else {}) | {"out": file}
            words = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
            self._arguments.append(["eval", problems, *words])

    @property
    def command(self) -> str:
        return "\n".join(shlex.join(["d2p", *arguments]) for arguments in self._arguments)

    def start(self) -> Launched:
        claimed = {file for launched in launches() if launched.is_running for file in launched.files}
        if busy := [file for file in self.files if file in claimed or is_being_written(file)]:
            raise InputError(f"{busy[0].stem} is being evaluated on this set already; see Results")
        total, first = len(open_set(self._problems)) * len(self.files), self.files[0]
        first.parent.mkdir(parents=True, exist_ok=True)
        (status := first.with_suffix(_STATUS)).unlink(missing_ok=True)
        each = [shlex.join(["nice", sys.executable, "-P", "-m", "d2p", *words]) for words in self._arguments]
        script = f"{{ {' && '.join(each)}; echo $? > {shlex.quote(str(status))}; }} &"
        with first.with_suffix(_LOG).open("wb") as log:
            fcntl.flock(log, fcntl.LOCK_EX)
            shell = subprocess.Popen(["sh", "-c", script], stdout=log, stderr=log, start_new_session=True)
            shell.wait()
        launched = Launched(lasting_name(self._problems), self.files, total, shell.pid)
        record = launched._asdict() | {"files": [file.name for file in self.files]}
        write_atomically(first.with_suffix(LAUNCH), as_json(record))
        return launched
