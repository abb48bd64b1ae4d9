"""d2p serve."""

import gc
import json
import sys
from typing import TYPE_CHECKING, Any

from d2p.budget import Budget
from d2p.cli.arguments import Commands, Options, add_command, announce_compilation
from d2p.cli.proving import add_search, planner_from
from d2p.errors import D2PError, InputError
from d2p.logic.problem import Problem, parse
from d2p.logic.theories import SharedTheory
from d2p.output import failure_as_json, result_as_json
from d2p.search.registry import abouts

if TYPE_CHECKING:
    from d2p.search.planners import Planner

_ABOUT_REQUESTS = """A request is such as {"id": 1, "goal": "fof(g, conjecture, p(a)).", "time": 2}.
Its answer is one line, as `d2p prove --json` prints it, with the same id. It ends when its input does."""
_FIELDS: dict[str, tuple[tuple[type, ...], str]] = {
    "goal": ((str,), "text"),
    "time": ((int, float), "a number"),
    "inferences": ((int,), "a whole number"),
}
_LONGEST_TIME = 1e9


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", serve)
    parser.epilog = _ABOUT_REQUESTS
    about = "a file of axioms, which is read once (default: each goal is a whole problem)"
    parser.add_argument("theory", metavar="THEORY", nargs="?", help=about)
    add_search(parser, abouts())
    parser.set_defaults(workers=1)


def serve(options: Options) -> None:
    """Prove one goal after another over a theory: a JSON request a line, on standard input."""
    if sys.stdin is None:
        raise InputError("standard input is closed")
    theory = SharedTheory(options.theory) if options.theory else None
    announce_compilation()
    planner = planner_from(options)
    gc.freeze()  # So that a collection walks only what the last goal left.
    for line in filter(bytes.strip, sys.stdin.buffer):
        request: dict[str, Any] = {}
        try:
            request = _request_in(line)
            answer = _answer(request, theory, planner, options)
        except D2PError as error:
            answer = failure_as_json("goal", error.status, str(error))
        except MemoryError:
            answer = failure_as_json("goal", "MemoryOut", "out of memory")
        except Exception as error:  # One goal must not cost the client its server.
            answer = failure_as_json("goal", "Error", repr(error))
        print(json.dumps({"id": request.get("id")} | answer), flush=True)
        gc.collect()


def _request_in(line: bytes) -> dict[str, Any]:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not JSON: {error}") from None
    if not isinstance(request, dict):
        raise InputError('a request is an object, such as {"goal": "…"}')
    return request


def _answer(
    request: dict[str, Any], theory: SharedTheory | None, planner: Planner, options: Options
) -> dict[str, Any]:
    from d2p.prover import attempt, new_budget

    if unknown := request.keys() - {"id", *_FIELDS}:
        raise InputError(f"a request has id, goal, time and inferences, and no {min(unknown)!r}")
    if "goal" not in request:
        raise InputError("the request has no goal")
    for field, (types, wanted) in _FIELDS.items():
        if field in request and type(request[field]) not in types:
            raise InputError(f"the request's {field} must be {wanted}")

    def read(budget: Budget) -> Problem:
        goal = request["goal"]
        return theory.problem(goal, budget=budget) if theory else parse(goal, "goal", None, budget)

    time = min(request["time"], _LONGEST_TIME) if "time" in request else options.time
    return result_as_json(
        attempt("goal", read, planner, new_budget(time, request.get("inferences", options.inferences)))
    )
