"""d2p eval, and d2p bench table."""

import argparse
from collections import Counter
from pathlib import Path

from d2p.cli.arguments import (
    SET_HELP,
    Commands,
    Options,
    add_command,
    add_json,
    add_workers,
    announce_compilation,
    positive_float,
    positive_int,
)
from d2p.cli.proving import add_search
from d2p.cli.tables import print_figures
from d2p.errors import InputError
from d2p.measure.peers import PEERS
from d2p.search.registry import abouts

_CONTESTANTS = abouts() | {name: f"{peer.title}, as a peer" for name, peer in PEERS.items()}


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", evaluate)
    parser.add_argument("set", metavar="SET", help=SET_HELP)
    add_search(parser, _CONTESTANTS)
    add_workers(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="F.jsonl",
        help="gets one line per problem, and keeps those it has (default: in the workspace's results)",
    )
    about = "write out every proof, so that each line by itself is a proof for `d2p check` and the explorer"
    parser.add_argument("--keep-proofs", action="store_true", help=about)
    _add_fresh(parser)


def register_table(benchmarks: Commands) -> None:
    parser = add_command(benchmarks, "table", table)
    add = parser.add_argument
    add("sets", metavar="SET", nargs="+", help=SET_HELP)
    add("--time", type=positive_float, nargs="+", default=[], metavar="S", help="a column each (default: 1)")
    add("--inferences", type=positive_int, nargs="+", default=[], metavar="N", help="a column each")
    add("--planners", choices=_CONTESTANTS, nargs="+", metavar="P", help="default: all that are installed")
    add("--problems", type=positive_int, metavar="N", help="a seeded sample of each set (default: all)")
    add("--out", type=Path, metavar="FOLDER", help="for results and plots (default: the workspace's results)")
    add(
        "--model", action="append", metavar="M", help="a checkpoint, a run or `shipped`; repeat it to compare"
    )
    add(
        "--seeds", type=positive_int, default=1, metavar="N", help="gives the mean and the range over so many"
    )
    add("--csv", type=Path, metavar="FILE", help="write the table there too")
    add("--latex", type=Path, metavar="FILE", help="write the table there too, as a tabular")
    add_workers(parser)
    _add_fresh(parser)
    add_json(parser)


def _add_fresh(parser: argparse.ArgumentParser) -> None:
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
        executor.preload("d2p.measure.evaluation")
        records = evaluate_into(out, problems, conditions, executor, None, options.fresh, options.keep_proofs)
    statuses = Counter(record["status"] for record in records)
    counts = ", ".join(f"{status} {count}" for status, count in statuses.most_common())
    print(f"Proved {len(proved(records))} of {len(problems)}. {counts}.")
    if options.out is None:
        print(f"The results are in {out}")


def table(options: Options) -> None:
    """Problems proved by every planner and peer, and a plot against time. It resumes as `eval` does."""
    announce_compilation()
    from d2p.executor import open_executor
    from d2p.export.latex import table_as_latex
    from d2p.measure.conditions import Conditions
    from d2p.measure.table import Comparison, installed
    from d2p.system.files import as_csv, write_atomically

    times = options.time or ([] if options.inferences else [1.0])
    limits = [Conditions(inferences=limit) for limit in options.inferences]
    limits += [Conditions(time=limit) for limit in times]
    planners = options.planners or installed(_CONTESTANTS)
    with open_executor(options.workers, options.ray) as executor:
        comparison = Comparison(
            planners, limits, executor, options.out, options.fresh, options.model or [None], options.seeds
        )
        rows = comparison.table(options.sets, options.problems)
    print_figures(rows, options.json)
    cells = [list(rows[0]), *[list(row.values()) for row in rows]]
    for file, write in ((options.csv, as_csv), (options.latex, table_as_latex)):
        if file is not None:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, write(cells).encode())
