"""d2p prove."""

import argparse
import json
import os
import shutil
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from d2p.budget import UNLIMITED, Budget
from d2p.cli.arguments import (
    INTERRUPTED,
    PROBLEM_HELP,
    Commands,
    Options,
    add_command,
    add_model,
    announce_compilation,
    positive_float,
    positive_int,
    seed_number,
)
from d2p.data.examples import find_problem
from d2p.errors import D2PError, InputError
from d2p.logic.problem import Problem, load, parse, read_text
from d2p.output import failure_as_json, format_result, status_line
from d2p.search.options import BONUS, HORIZON, MAX_SIMULATIONS, SELECTION, SELECTIONS, Tuning
from d2p.search.registry import abouts

if TYPE_CHECKING:
    from d2p.prover import Result
    from d2p.search.planners import Planner

# By name, so that this module can be imported on Windows, which `run` refuses.
_SIGNALLED = {
    "SIGINT": "User",
    "SIGTERM": "User",
    "SIGXCPU": "Timeout",
    "SIGALRM": "Timeout",
    "SIGVTALRM": "Timeout",
}
_NARROWEST = 80
_ABOUT_EXIT = """The exit status is 0 whenever a search ran, whatever it found.
To fail unless there is a proof: d2p prove FILE --tptp | d2p check FILE -. For many files, see d2p eval."""


def register(commands: Commands) -> None:
    parser = add_command(commands, "prove", prove)
    parser.epilog = _ABOUT_EXIT
    parser.add_argument("file", metavar="FILE", help=PROBLEM_HELP)
    add_search(parser, abouts())
    about = "cores to spread the portfolio over (default: 1)"
    parser.add_argument("--workers", type=positive_int, default=1, metavar="N", help=about)
    about = "prove it without this axiom; may be repeated"
    parser.add_argument("--without", action="append", default=[], metavar="NAME", help=about)
    about = "prove this first, and then use it; may be repeated. The limits hold for each search"
    parser.add_argument("--lemma", action="append", default=[], metavar="FORMULA", help=about)
    styles = parser.add_mutually_exclusive_group()
    about = "print TPTP (the default for a problem in TPTP)"
    styles.add_argument("--tptp", dest="style", action="store_const", const="tptp", help=about)
    styles.add_argument("--json", dest="style", action="store_const", const="json", help="print JSON")
    about = "print for people (the default for a problem in textbook notation)"
    styles.add_argument("--text", dest="style", action="store_const", const="text", help=about)
    about = "as --text, with the routine steps too"
    styles.add_argument("--unfold", dest="style", action="store_const", const="unfolded", help=about)


def add_search(parser: argparse.ArgumentParser, planners: Mapping[str, str]) -> None:
    add = parser.add_argument
    add(
        "--time",
        type=positive_float,
        metavar="S",
        help="seconds per problem (default: 10, or none with --inferences)",
    )
    add("--inferences", type=positive_int, metavar="N", help="inferences per problem")
    about = "; ".join(f"{name}: {about}" for name, about in planners.items())
    add("--planner", choices=planners, default="auto", metavar="P", help=about)
    add_model(parser)
    add("--policy", metavar="FILE.py:NAME", help="your own policy, in place of the model's")
    add("--seed", type=seed_number, metavar="N", help="of the searches that draw at random (default: 0)")
    add(
        "--settings",
        metavar="LIST",
        help="leanCoP's search, with some of cut, scut, comp(N), conj, def, nodef",
    )
    add("--simulations", type=positive_int, default=MAX_SIMULATIONS, metavar="N", help="for mcts and dream")
    rules = "; ".join(f"{name}: {rule.about}" for name, rule in SELECTIONS.items())
    add(
        "--selection",
        choices=SELECTIONS,
        metavar="RULE",
        help=f"for mcts and dream (default: {SELECTION}). {rules}",
    )
    add("--exploration", type=float, metavar="C", help="the selection rule's constant c")
    about = f"for optimistic: c in the bonus c / √m, or theory (default: {BONUS})"
    add("--bonus", type=number_or_theory, metavar="C", help=about)
    add(
        "--horizon",
        type=positive_int,
        metavar="H",
        help=f"for optimistic: steps an episode (default: {HORIZON})",
    )


def number_or_theory(text: str) -> float | str:
    return text if text == "theory" else float(text)


def planner_from(options: Options, records: bool = False) -> Planner:
    from d2p.search.own_policy import PolicyFile
    from d2p.search.planners import make_planner

    tuning = Tuning(*[getattr(options, name) for name in Tuning._fields])
    chosen = options.planner, options.model, options.settings, options.simulations, options.workers
    policy = PolicyFile.read(options.policy).load() if options.policy else None
    return make_planner(*chosen, tuning, records, policy=policy, seed=options.seed or 0)


def read_problem(file: str, typed: str | None, budget: Budget = UNLIMITED) -> Problem:
    return load(find_problem(file), budget) if typed is None else parse(typed, "stdin", Path(), budget)


def standard_input(file: str) -> str | None:
    if file == "-" and sys.stdin is None:
        raise InputError("standard input is closed")
    return read_text(sys.stdin.buffer, "standard input") if file == "-" else None


def _attempt(name: str, read: Callable[[Budget], Problem], options: Options) -> Result:
    from d2p.prover import attempt, new_budget
    from d2p.steering import steered_attempt

    planner, budget = planner_from(options), partial(new_budget, options.time, options.inferences)
    if not (options.without or options.lemma):
        return attempt(name, read, planner, budget())
    return steered_attempt(
        read(budget()),
        options.without,
        options.lemma,
        lambda one: attempt(name, lambda _: one, planner, budget()),
    )


def prove(options: Options) -> None:
    """Print a problem's SZS status and a checked proof."""
    name = "stdin" if options.file == "-" else Path(options.file).stem

    def report(status: str, message: str) -> None:
        failure = failure_as_json(name, status, message)
        print(json.dumps(failure) if options.style == "json" else status_line(status, name), flush=True)

    def interrupt(number: int, _: object) -> None:
        # KeyboardInterrupt would be swallowed, or garbled, inside the compiler and compiled calls.
        report(_SIGNALLED[signal.Signals(number).name], "interrupted")
        if number != signal.SIGINT:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        os._exit(INTERRUPTED)

    numbers = [signal.Signals[name] for name in _SIGNALLED]
    previous = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        typed = standard_input(options.file)
        announce_compilation()
        result = _attempt(name, partial(read_problem, options.file, typed), options)
    except D2PError as error:
        report(error.status, str(error))
        raise
    except MemoryError:
        report("MemoryOut", "out of memory")
        raise
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    width = max(shutil.get_terminal_size().columns, _NARROWEST) if sys.stdout.isatty() else sys.maxsize
    is_textbook = result.matrix and result.matrix.form.problem.is_textbook
    print(format_result(result, options.style or ("text" if is_textbook else "tptp"), width))
