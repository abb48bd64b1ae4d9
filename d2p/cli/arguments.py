"""Arguments that several commands share."""

import argparse
import math
from collections.abc import Callable
from typing import Any

from d2p.system.workspace import VARIABLE

Commands = Any  # argparse gives its subparsers no public type.
Options = argparse.Namespace

INTERRUPTED = 130  # The exit status after Ctrl-C.
PROBLEM_HELP = (
    "a file in textbook notation or TPTP, - for standard input, or such as examples/puzzles/socrates"
)
SET_HELP = "a folder, a .tar.* or .zip of TPTP files, or a name from `d2p data list`"


def add_command(
    commands: Commands, name: str, run: Callable[[Options], int | None], about: str = ""
) -> argparse.ArgumentParser:
    """Unless `about` is given, the function's docstring is the command's help."""
    about = about or run.__doc__ or ""
    parser: argparse.ArgumentParser = commands.add_parser(name, help=about, description=about)
    parser.set_defaults(run=run)
    add_workspace(parser)
    return parser


def add_workspace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workspace",
        default=argparse.SUPPRESS,  # Or a command's default would hide what was given before it.
        metavar="FOLDER",
        help=f"holds runs, sets and results (default: ${VARIABLE}, or your data folder)",
    )


def _bounded(kind: Callable[[str], Any], lowest: float, highest: float, wanted: str) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        try:
            if lowest <= (value := kind(text)) <= highest:
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not {wanted}")

    return convert


positive_int = _bounded(int, 1, 2**62, "a positive whole number, such as 200000")
positive_float = _bounded(float, math.ulp(0), 1e9, "a positive number, such as 2.5")
seed_number = _bounded(int, 0, 2**32, "a whole number from 0 to 2^32")
worker_count = _bounded(int, 1, 10_000, "a number of workers from 1 to 10000")
port_number = _bounded(int, 1, 65535, "a port from 1 to 65535")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="M", help="a checkpoint or a run folder (default: the shipped model)"
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--workers", type=worker_count, metavar="N", help="processes (default: 1, or every core of --ray)")
    add("--ray", metavar="ADDRESS", help="run the workers on this Ray cluster")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def announce_compilation() -> None:
    from d2p.system import compiled

    compiled.announce_compilation()
