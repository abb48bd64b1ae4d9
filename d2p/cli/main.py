"""Parses the command line, runs the command, and turns failures into one line."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Sequence

from d2p import __version__
from d2p.cli import (
    checking,
    converting,
    datasets,
    evaluating,
    experiments,
    explore,
    lab,
    proving,
    serving,
    training,
    why3,
)
from d2p.cli.arguments import INTERRUPTED, add_workspace
from d2p.errors import D2PError
from d2p.system.threads import use_one_thread
from d2p.system.workspace import move_workspace


def _dispatch(arguments: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser("d2p", description="Dreaming to Prove: a theorem prover that learns.")
    parser.add_argument("--version", action="version", version=f"d2p {__version__}")
    add_workspace(parser)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for_problems = explore, proving, checking, converting, serving, why3
    for module in (*for_problems, evaluating, training, datasets, experiments, lab):
        module.register(commands)
    options = parser.parse_args(arguments)
    if "workspace" in options:
        move_workspace(options.workspace)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("d2p").setLevel(logging.INFO)
    return int(options.run(options) or 0)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        return _dispatch(arguments)
    except D2PError as error:
        print(f"d2p: {error}", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(
            f"d2p: {error.strerror or error}{f': {error.filename}' if error.filename else ''}",
            file=sys.stderr,
        )
    except MemoryError:
        print("d2p: out of memory", file=sys.stderr)
    except KeyboardInterrupt:
        print("d2p: interrupted", file=sys.stderr)
        return INTERRUPTED
    return 1


def run() -> None:
    if sys.platform == "win32":  # It has neither the signals nor the process groups that D2P needs.
        sys.exit("d2p: D2P does not run on Windows itself. Run it under WSL: wsl --install")
    use_one_thread()
    # Formulas hold no cycles; collecting often would only walk them again and again.
    gc.set_threshold(200_000, 50, 100)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = main()
    gc.freeze()  # Spares the interpreter's last collection, which takes a tenth of a second.
    sys.exit(status)
