"""d2p eval."""

import json
import sys
from collections import Counter
from pathlib import Path

from d2p.cli.arguments import SET_HELP, Commands, Options, add_command, announce_compilation, positive_int
from d2p.cli.proving import add_search
from d2p.errors import InputError


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", evaluate)
    parser.add_argument("set", metavar="SET", help=SET_HELP)
    add_search(parser)
    parser.add_argument("--workers", type=positive_int, default=1, metavar="N", help="processes (default: 1)")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="F.jsonl", help="gets one line per problem"
    )


def evaluate(options: Options) -> None:
    """Attempt every problem of a set, checking each proof."""
    from d2p.data.sets import open_set

    problems = open_set(options.set)
    if options.out.exists() and any(
        options.out.samefile(file) for file in [*problems.values(), options.set] if Path(file).exists()
    ):
        raise InputError(f"--out {options.out} would overwrite the problems")
    announce_compilation()
    from d2p.measure import evaluation

    conditions = evaluation.Conditions(*[getattr(options, name) for name in evaluation.Conditions._fields])
    records, statuses = evaluation.evaluate(problems, conditions, options.workers), Counter[str]()
    options.out.parent.mkdir(parents=True, exist_ok=True)
    with options.out.open("w") as out:
        for record in records:
            print(json.dumps(record), file=out, flush=True)
            statuses[record["status"]] += 1
            if "message" in record:
                print(f"{record['problem']}: {record['message']}", file=sys.stderr)
            if sys.stderr.isatty():
                print(f"{statuses.total()} of {len(problems)}", end="\r", file=sys.stderr)
    proved = sum(statuses[status] for status in evaluation.PROVED)
    counts = ", ".join(f"{status} {count}" for status, count in statuses.most_common())
    print(f"Proved {proved} of {len(problems)}. {counts}.")
