"""d2p train and report."""

import shlex
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from d2p.cli.arguments import (
    SET_HELP,
    Commands,
    Options,
    add_command,
    add_json,
    add_model,
    add_workers,
    announce_compilation,
    positive_float,
    positive_int,
    seed_number,
)
from d2p.cli.tables import print_figures
from d2p.errors import D2PError, InputError
from d2p.system.workspace import find_run, runs_folder

if TYPE_CHECKING:
    from d2p.training.config import TrainConfig
    from d2p.training.loop import Trainer
    from d2p.training.run_folder import RunFolder
    from d2p.training.schedule import Progress

_FOR_NEW_RUNS = ("set", "out", "preset", "seed", "valid", "model")
_CHANGEABLE = ("minutes", "iterations", "device", "workers")
_BAR = "{desc} {percentage:3.0f}%|{bar}| {unit}"


def register(commands: Commands) -> None:
    parser = add_command(commands, "train", train)
    add = parser.add_argument
    add("set", metavar="SET", nargs="?", help=SET_HELP)
    add("--out", metavar="RUN", help="a new folder for the run (default: one in the workspace)")
    add("--resume", metavar="RUN", help="go on with a run: its folder, or its name in the workspace")
    add(
        "--preset", metavar="P", help="quick, full, another bundled preset, or a TOML file (default: default)"
    )
    add("--minutes", type=positive_float, metavar="M", help="in all, across resumes")
    add("--iterations", type=positive_int, metavar="N", help="in all; unlike minutes, they fix the result")
    add("--seed", type=seed_number, metavar="N")
    add("--valid", metavar="SET", help="held-out problems (default: a seeded tenth of SET)")
    add(
        "--model",
        metavar="M",
        help="start from this checkpoint or run, `shipped` or `nothing` (default: as the preset says)",
    )
    add("--device", choices=("auto", "cpu", "cuda"), help="for the learner (default: auto)")
    add_workers(parser)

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
    from d2p.executor import open_executor
    from d2p.training.launch import change_plan

    announce_compilation()
    changes = {name: getattr(options, name) for name in _CHANGEABLE}
    if options.ray is not None:
        del changes["workers"]  # A cluster's count must not become this machine's on a later resume.
    with ExitStack() as stack:
        # What this machine may lack is looked for before a new run gets its folder.
        if options.device == "cuda":
            from d2p.training.devices import device_named

            device_named("cuda")
        run = _run_to_resume(options)
        config = run.plan().config if run else _new_config(options, changes)
        workers = options.workers or (None if options.ray else config.local_workers)
        executor = stack.enter_context(open_executor(workers, options.ray))
        run = run or _new_run(options, config)
        interrupted = _catch_interruptions()
        stack.enter_context(run.control.claimed())
        if any(changes.values()):
            change_plan(run, **changes)
        executor.preload("d2p.training.queries")
        from d2p.training.loop import Trainer

        try:
            progress = _train_with_bar(Trainer(run, executor, interrupted), run)
        except OSError as error:
            raise D2PError(
                f"{error.strerror}: {error.filename}. The last save is kept. {_advice(run)}"
            ) from None
    minutes = run.plan().config.minutes
    print(f"Saved {run.path} at step {progress.step}: {progress.seconds / 60:.2f} of {minutes:g} minutes.")
    _print_outcome(run, len(progress.proved))
    if run.status().state == "stopped":
        print(_advice(run))


def _print_outcome(run: RunFolder, proved: int) -> None:
    if headline := run.headline():
        print(f"{headline}. {headline.warning}".strip())
    if proved:
        print(f"Proofs of {proved:,} problems are in {run.proofs_folder}, for `d2p check`.")
    print(f"Use the model with: d2p prove FILE --model {shlex.quote(str(run.path))}")


def _advice(run: RunFolder) -> str:
    return f"Go on with: d2p train --resume {shlex.quote(str(run.path))}"


def _run_to_resume(options: Options) -> RunFolder | None:
    from d2p.training.run_folder import RunFolder

    if options.resume is None:
        return None
    if given := [name for name in _FOR_NEW_RUNS if getattr(options, name) is not None]:
        raise InputError(f"a resumed run keeps its {given[0]}; only --{', --'.join(_CHANGEABLE)} can change")
    return RunFolder(find_run(options.resume))


def _new_config(options: Options, changes: dict[str, Any]) -> TrainConfig:
    from d2p.training.presets import load_preset

    if options.set is None:
        raise InputError("give a SET to train on, or --resume RUN")
    return load_preset(options.preset or "default", seed=options.seed, **changes)


def _new_run(options: Options, config: TrainConfig) -> RunFolder:
    from d2p.training.launch import new_run, unused_run_path

    out = options.out or unused_run_path(options.set, runs_folder())
    return new_run(out, config, options.set, options.valid, options.model)


def _catch_interruptions() -> Callable[[], bool]:
    interrupted = threading.Event()

    def stop(number: int, _: object) -> None:
        interrupted.set()
        signal.signal(number, signal.SIG_DFL)  # A second one ends the process where it stands.

    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for number in (signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * (not is_under_nohup)):
        signal.signal(number, stop)
    return interrupted.is_set


def _train_with_bar(trainer: Trainer, run: RunFolder) -> Progress:
    from d2p.system.progress import progress_bar
    from d2p.training.headline import Headline

    latest: dict[str, Any] = {}
    with progress_bar(run.path.name, 1, "starting", bar_format=_BAR) as bar:

        def watch(line: dict[str, Any]) -> None:
            latest.update(line)
            facts = [f"{bar.format_interval(line['seconds_left'])} left", f"step {line['step']}"]
            facts.append(f"{line['problems_proved']} proved")
            if headline := Headline.in_metrics([latest]):
                facts.append(str(headline))
            bar.unit = ", ".join(facts)
            bar.update(line["seconds"] / (line["seconds"] + line["seconds_left"]) - bar.n)

        return trainer.train(watch)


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
