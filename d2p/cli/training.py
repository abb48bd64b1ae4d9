"""d2p train and report."""

import logging
import signal
import threading

from d2p.cli.arguments import (
    SET_HELP,
    Commands,
    Options,
    add_command,
    add_json,
    add_model,
    announce_compilation,
    positive_float,
    positive_int,
    seed_number,
)
from d2p.cli.tables import print_figures
from d2p.errors import InputError

_FOR_NEW_RUNS = ("set", "out", "preset", "seed", "valid", "model")


def register(commands: Commands) -> None:
    add = add_command(commands, "train", train).add_argument
    add("set", metavar="SET", nargs="?", help=SET_HELP)
    add("--out", metavar="RUN", help="a new folder for the run")
    add("--resume", metavar="RUN", help="go on with a run")
    add("--preset", metavar="P", help="a bundled preset's name, or a TOML file (default: default)")
    add("--minutes", type=positive_float, metavar="M", help="in all, across resumes")
    add("--seed", type=seed_number, metavar="N")
    add("--valid", metavar="SET", help="held-out problems (default: a seeded tenth of SET)")
    add("--model", metavar="M", help="start from this checkpoint or run, not from random weights")

    parser = add_command(commands, "report", report)
    parser.add_argument("set", metavar="SET", help=SET_HELP)
    add_model(parser)
    parser.add_argument(
        "--problems", type=positive_int, default=100, metavar="N", help="sampled (default: 100)"
    )
    parser.add_argument("--seed", type=seed_number, default=0, metavar="N")
    add_json(parser)


def train(options: Options) -> None:
    """Train a model. Ctrl-C saves the run and stops it."""
    from d2p.training.config import load_preset
    from d2p.training.launch import new_run
    from d2p.training.run_folder import RunFolder

    logging.basicConfig(format="%(message)s", level=logging.INFO)
    announce_compilation()
    if options.resume is not None:
        if given := [name for name in _FOR_NEW_RUNS if getattr(options, name) is not None]:
            raise InputError(f"a resumed run keeps its {given[0]}; only --minutes can change")
        run = RunFolder(options.resume)
    elif options.set is None or options.out is None:
        raise InputError("give a SET and --out RUN, or --resume RUN")
    else:
        config = load_preset(options.preset or "default", minutes=options.minutes, seed=options.seed)
        run = new_run(options.out, config, options.set, options.valid, options.model)

    plan, interrupted = run.plan(), threading.Event()

    def stop(number: int, _: object) -> None:
        interrupted.set()
        signal.signal(number, signal.SIG_DFL)  # A second one ends the process where it stands.

    with run.claimed():
        if options.minutes is not None:
            run.write_plan(plan._replace(config=plan.config.model_copy(update={"minutes": options.minutes})))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        from d2p.training.loop import Trainer

        progress = Trainer(run, interrupted.is_set).train()
    minutes = run.plan().config.minutes
    print(f"Saved {run.path} at step {progress.step}: {progress.seconds / 60:.2f} of {minutes:g} minutes.")


def report(options: Options) -> None:
    """Measure a world model on a set."""
    from d2p.data.sets import open_set

    problems = open_set(options.set)
    announce_compilation()
    from d2p.measure.evaluation import sample_of
    from d2p.measure.report import report_on
    from d2p.model.networks import load_model

    figures = report_on(
        load_model(options.model), sample_of(problems, options.problems, options.seed), options.seed
    )
    samples = figures["samples"]
    rows = [{"figure": name, "value": figures.get(name, ""), "samples": samples[name]} for name in samples]
    print_figures(figures if options.json else rows, options.json)
