"""d2p why3."""

import subprocess
import sys
from pathlib import Path

from d2p import __version__
from d2p.cli.arguments import Commands, Options, add_command, announce_compilation
from d2p.errors import InputError
from d2p.system.files import write_atomically
from d2p.system.workspace import workspace

_ABOUT_USE = 'To use it: why3 -C "$(d2p why3)" prove -P D2P FILE.mlw'
# What Why3's own drivers do not know. Contradictory hypotheses are how a dead branch is shown to be dead.
_STATUSES = """valid "^% SZS status ContradictoryAxioms"
unknown "^% SZS status ResourceOut" "a limit was passed"
outofmemory "^% SZS status MemoryOut"
"""
# Why3 limits address space, of which saturation reserves far more than it ever touches.
_MAIN = "[main]\nmagic = 14\nmemlimit = 0\n"
_IMPORTED = ("tptp.gen", "discrimination.gen")


def register(commands: Commands) -> None:
    add_command(commands, "why3", why3).epilog = _ABOUT_USE


def why3(_: Options) -> None:
    """Write the configuration that makes this D2P a prover of Why3, and print its path."""
    drivers, folder = _why3_data() / "drivers", workspace().absolute() / "why3"
    announce_compilation()
    from d2p.search.planners import make_planner

    make_planner()  # Or Why3's time limit would end each attempt to compile the engines.
    python = _quoted(sys.executable.replace("%", "%%"))
    settings = {
        "name": "D2P",
        "version": __version__,
        "command": f"{python} -P -m d2p prove --tptp --time %t %f",
        "driver": str(folder / "d2p.drv"),
    }
    files = {
        "d2p.drv": _STATUSES + "".join(f"import {_quoted(str(drivers / name))}\n" for name in _IMPORTED),
        "d2p.conf": f"{_MAIN}[prover]\n"
        + "".join(f"{key} = {_quoted(text)}\n" for key, text in settings.items()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_atomically(folder / name, text.encode())
    print(folder / "d2p.conf")


def _why3_data() -> Path:
    """A driver imports Why3's own by their full paths."""
    try:
        return Path(subprocess.check_output(["why3", "--print-datadir"], text=True).strip())
    except FileNotFoundError, subprocess.CalledProcessError:
        raise InputError("cannot run why3: install it (Debian, Ubuntu: apt install why3)") from None


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
