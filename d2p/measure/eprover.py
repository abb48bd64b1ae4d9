"""E, the peer that D2P is measured against. Its verdicts are its own: D2P's checker cannot read them."""

import math
import re
import shutil
import subprocess

from d2p.errors import D2PError, InputError
from d2p.executor.sources import Source


def _program() -> str:
    if (program := shutil.which("eprover")) is None:
        raise InputError("E is not on the PATH: apt install eprover")
    return program


def eprover_version() -> str:
    return subprocess.run([_program(), "--version"], capture_output=True, text=True).stdout.strip()


def eprover_status(source: Source, seconds: float) -> str:
    """The limit is wall time, as D2P's is."""
    # Without --free-numbers, E takes a numeral for a typed integer and rejects the problem.
    command = [_program(), "--auto", "--silent", "--free-numbers", f"--cpu-limit={math.ceil(seconds) + 1}"]
    text = source.text()
    command += [str(source.file.resolve())] if text is None else []
    try:
        ran = subprocess.run(
            command,
            input=text or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return "Timeout"
    if not (status := re.search(r"SZS status (\w+)", ran.stdout)):
        raise D2PError(f"E failed on {source.file}: {ran.stderr.strip()}")
    return status[1]
