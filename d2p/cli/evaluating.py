"""d2p eval."""

from collections import Counter
from pathlib import Path

from d2p.cli.arguments import SET_HELP, Commands, Options, add_command, add_workers, announce_compilation
from d2p.cli.proving import add_search
from d2p.errors import InputError
from d2p.search.names import PLANNERS

EPROVER_HELP = {"eprover": "E, with --auto, as a peer"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", evaluate)
    parser.add_argument("set", metavar="SET", help=SET_HELP)
    add_search(parser, PLANNERS | EPROVER_HELP)
    add_workers(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="F.jsonl",
        help="gets one line per problem, and keeps those it has (default: in the workspace's results)",
    )
    parser.add_argument("--fresh", action="store_true", help="set earlier results aside, and start again")


def evaluate(options: Options) -> None:
    """Attempt every problem of a set, checking each proof. Run it again to go on after an interruption."""
    from d2p.data.sets import open_set

    problems, out = open_set(options.set), options.out
    inputs = filter(Path.exists, [*problems.values(), Path(options.set)])
    if out is not None and out.exists() and any(map(out.samefile, inputs)):
        raise InputError(f"--out {out} would overwrite the problems")
    announce_compilation()
    from d2p.executor import open_executor
    from d2p.measure.conditions import Conditions
    from d2p.measure.result_file import evaluate_into, usual_file
    from d2p.measure.results import proved

    conditions = Conditions(*[getattr(options, name) for name in Conditions._fields])
    out = out or usual_file(options.set, conditions)
    with open_executor(options.workers, options.ray) as executor:
        records = evaluate_into(out, problems, conditions, executor, fresh=options.fresh)
    statuses = Counter(record["status"] for record in records)
    counts = ", ".join(f"{status} {count}" for status, count in statuses.most_common())
    print(f"Proved {len(proved(records))} of {len(problems)}. {counts}.")
    if options.out is None:
        print(f"The results are in {out}")
