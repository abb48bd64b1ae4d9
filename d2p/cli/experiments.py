"""d2p bench."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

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
    worker_count,
)
from d2p.cli.evaluating import register_table
from d2p.cli.tables import print_figures
from d2p.errors import InputError

if TYPE_CHECKING:
    from d2p.training.tasks import Task

_PLOT_HELP = "for the plot, as SVG (default: in the workspace's results)"
_TRAINING_PROBLEMS = 600


def register(commands: Commands) -> None:
    benchmarks = commands.add_parser("bench", help="Run a benchmark.").add_subparsers(
        metavar="BENCHMARK", required=True
    )

    def add(
        run: Callable[[Options], int | None], problems: int | None, uses_model: bool = True
    ) -> argparse.ArgumentParser:
        parser = add_command(benchmarks, run.__name__, run)
        parser.add_argument("set", metavar="SET", help=SET_HELP)
        sampled = f"a seeded sample (default: {problems or 'all'})"
        parser.add_argument("--problems", type=positive_int, default=problems, metavar="N", help=sampled)
        if uses_model:
            add_model(parser)
        add_json(parser)
        return parser

    add(loading, None, uses_model=False)
    add(engines, 200, uses_model=False).add_argument(
        "--inferences", type=positive_int, default=50_000, metavar="N"
    )
    add(workers, 1000).add_argument(
        "--workers", type=worker_count, default=2, metavar="N", help="compared with one (default: 2)"
    )
    register_table(benchmarks)
    add(agreement, 1000).add_argument("--time", type=positive_float, default=0.2, metavar="S")
    parser = add(statuses, None)
    about = "for each search (default: %(default)s)"
    parser.add_argument("--inferences", type=positive_int, default=20_000, metavar="N", help=about)
    parser.add_argument("--time", type=positive_float, default=1, metavar="S", help=f"a safety limit {about}")
    parser.add_argument("--workers", type=worker_count, metavar="N", help="processes (default: 1)")
    parser = add(derivations, 400)
    parser.add_argument("--proofs", type=positive_int, default=200, metavar="N", help="stop after so many")
    parser.add_argument("--time", type=positive_float, default=0.3, metavar="S", help="for each problem")
    parser.add_argument(
        "--step-time", type=positive_float, default=5, metavar="S", help="for each try of E's"
    )
    add(planners, 300).add_argument("--simulations", type=positive_int, default=200, metavar="N")
    parser = add(claims, 600)
    parser.add_argument("--train", required=True, metavar="SET", help="what the short runs learn from")
    parser.add_argument("--preset", default="claims", metavar="P", help="their settings")
    parser.add_argument("--seeds", type=positive_int, default=3, metavar="N")
    parser.add_argument(
        "--arms", default="abc", help="a: dreaming; b: no dreams; c: b with ten times the real steps"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help=_PLOT_HELP)
    parser = add(dreams, None)
    parser.add_argument("--train", required=True, metavar="SET", help="the problems to dream of")
    parser.add_argument("--preset", default="dreams", metavar="P", help="how to dream and to learn")
    parser = add(latents, 200)
    parser.add_argument("--train", required=True, metavar="SET", help="what the copies of the VAE learn from")
    parser.add_argument("--updates", type=positive_int, default=150, metavar="N", help="for each budget")
    parser.add_argument("--plot", type=Path, metavar="FILE", help=_PLOT_HELP)
    parser = add(schedulers, 200)
    parser.add_argument("more", nargs="*", metavar="SET", help="further sets")
    parser.add_argument("--time", type=positive_float, default=1, metavar="S", help="for each search")
    parser.add_argument("--workers", type=worker_count, metavar="N", help="processes (default: 1)")
    parser = add(compare, 400)
    parser.add_argument(
        "--train", metavar="SET", help="compare the trainer's options too, learning from this"
    )
    parser.add_argument("--time", type=positive_float, default=0.1, metavar="S", help="for each planner")
    parser.add_argument("--preset", default="compare", metavar="P", help="the settings of the short runs")
    parser.add_argument("--seeds", type=positive_int, default=3, metavar="N")
    parser.add_argument("--fresh", action="store_true", help="forget the results kept in the workspace")


def _sample(options: Options) -> dict[str, Path]:
    from d2p.data.sets import open_set
    from d2p.measure.evaluation import sample_of

    announce_compilation()
    return sample_of(open_set(options.set), options.problems)


def _tasks(problems: dict[str, Path]) -> list[Task]:
    from d2p.training.tasks import Tasks

    if not (tasks := list(filter(None, map(Tasks(problems, cached=1).get, problems)))):
        raise InputError("no problem of the set suits the world model")
    return tasks


def _plot_file(options: Options, name: str) -> Path:
    """Made ready before the long part, so that a bad place is refused at once."""
    from d2p.data.sets import short_name
    from d2p.system.workspace import results_folder

    file: Path = options.plot or results_folder() / short_name(options.set) / f"{name}.svg"
    if file.is_dir() or file.suffix != ".svg":
        raise InputError(f"--plot takes the name of a file that ends in .svg, not {file}")
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def loading(options: Options) -> int:
    """Time reading, clausal form and the connection table."""
    from d2p.measure.speeds import loading_times

    print_figures(figures := loading_times(_sample(options)), options.json)
    return bool(figures["failures"])


def engines(options: Options) -> int:
    """Inferences per second of the kernel and of Prolog, on the same searches."""
    from d2p.measure.speeds import engine_speeds

    print_figures(figures := engine_speeds(_sample(options), options.inferences), options.json)
    return bool(figures["searches that differ"])


def workers(options: Options) -> None:
    """Problems a second with one worker and with more, in evaluation and in training's collection."""
    from d2p.measure.scaling import throughputs

    print_figures(throughputs(_sample(options), options.workers, options.model), options.json)


def agreement(options: Options) -> int:
    """Remove an axiom from each problem, and compare verdicts with E's."""
    from d2p.measure.agreement import agreement

    print_figures(figures := agreement(_sample(options), options.time, options.model), options.json)
    return bool(figures["disagreements"])


def statuses(options: Options) -> int:
    """Check `auto`, its planners and each of their strategies against the status in each problem's header."""
    from d2p.executor import open_executor
    from d2p.measure.statuses import Examiner, examine
    from d2p.search.planners import make_planner

    problems = _sample(options)
    make_planner("auto", options.model)  # Refuses a bad model, and compiles once for all workers.
    with open_executor(options.workers) as executor:
        figures = examine(problems, Examiner(options.inferences, options.time, options.model), executor)
    print_figures(figures, options.json)
    return bool(figures["wrong"] or figures["errors"])


def derivations(options: Options) -> int:
    """Have E prove each step of D2P's printed proofs again, from its parents."""
    from d2p.measure.reproving import reprove

    figures = reprove(_sample(options), options.proofs, options.time, options.step_time, options.model)
    print_figures(figures, options.json)
    return bool(figures["failures"])


def planners(options: Options) -> None:
    """Problems proved at equal simulations by MCTS: unguided, guided and dreaming."""
    from d2p.measure.evaluation import matrices_of
    from d2p.measure.planning import compare_planners
    from d2p.model.networks import load_model

    matrices = matrices_of(_sample(options))
    print_figures(compare_planners(load_model(options.model), matrices, options.simulations), options.json)


def claims(options: Options) -> None:
    """Is dreaming faster than the real calculus, and does it save real steps?"""
    from d2p.executor import open_executor
    from d2p.measure.generalisation import ARMS, learning_curve, plotted, savings
    from d2p.measure.planning import simulation_speeds
    from d2p.model.networks import load_model
    from d2p.system.files import write_atomically
    from d2p.training.presets import load_preset

    if not options.arms or set(options.arms) - set(ARMS):
        raise InputError("--arms takes some of the letters a, b and c")
    config, model, plot = (
        load_preset(options.preset),
        load_model(options.model),
        _plot_file(options, "claims"),
    )
    unseen, sets = _tasks(_sample(options)), (options.train, options.set)
    with open_executor() as executor:
        arms = sorted(set(options.arms))
        curves = [learning_curve(config, arm, options.seeds, sets, unseen, executor) for arm in arms]
    figures = {
        "speed": simulation_speeds(model, [task.matrix for task in unseen[:30]], 256),
        "generalisation": [row for curve in curves for row in curve.rows(len(unseen))],
        "real steps saved": [savings(curves[0], other) for other in curves[1:] if "a" in arms],
    }
    print_figures(figures | {"plot": str(plot)}, options.json)
    write_atomically(plot, plotted(curves, len(unseen)))


def dreams(options: Options) -> None:
    """Problems proved by fresh prices that learn only in a frozen model's dreams."""
    from d2p.data.sets import open_set
    from d2p.measure.dreams_alone import taught_by_dreams
    from d2p.model.networks import load_model
    from d2p.training.presets import load_preset
    from d2p.training.tasks import Tasks

    config, model = load_preset(options.preset), load_model(options.model)
    tasks = Tasks(open_set(options.train), config.cached_problems)
    print_figures(list(taught_by_dreams(model, config, tasks, _tasks(_sample(options)))), options.json)


def latents(options: Options) -> None:
    """Goals decoded exactly, against the nats that a token's latent carries."""
    from d2p.data.sets import open_set
    from d2p.measure.evaluation import sample_of
    from d2p.measure.token_rate import accuracy_by_rate, plotted
    from d2p.model.networks import load_model
    from d2p.system.files import write_atomically

    model, plot, unseen = load_model(options.model), _plot_file(options, "latents"), _tasks(_sample(options))
    train = _tasks(sample_of(open_set(options.train), _TRAINING_PROBLEMS))
    rows = accuracy_by_rate(model, train, unseen, options.updates)
    print_figures({"accuracy": rows, "plot": str(plot)}, options.json)
    write_atomically(plot, plotted(rows))


def compare(options: Options) -> None:
    """The planners' and the trainer's options, on the same problems. Run it again to go on."""
    from d2p.data.sets import open_set
    from d2p.executor import open_executor
    from d2p.measure.conditions import Conditions
    from d2p.measure.options import Contest
    from d2p.training.presets import load_preset

    config = load_preset(options.preset)
    if options.train is not None:
        open_set(options.train)  # A wrong name is refused before the long part.
    contest = Contest(options.set, _sample(options), options.fresh)
    tables = {"planners": contest.planners(Conditions(model=options.model, time=options.time))}
    if options.train is not None:
        with open_executor() as executor:
            rows, reports = contest.trainers(config, options.train, options.seeds, executor)
        tables |= {"trainers": rows, "world models": reports}
    print_figures(tables | {"kept in": str(contest.folder)}, options.json)


def schedulers(options: Options) -> None:
    """The dreamed scheduler of the run that --model names, against rivals fitted to the run's courses."""
    from d2p.data.sets import open_set, short_name
    from d2p.executor import open_executor
    from d2p.measure.evaluation import sample_of
    from d2p.measure.schedulers import Race, compare_schedulers
    from d2p.model.checkpoint import read_checkpoint, weights_file
    from d2p.training.run_folder import RunFolder
    from d2p.training.scheduler.course_log import read_courses

    names = [options.set, *options.more]
    label = short_name if len(set(map(short_name, names))) == len(names) else str
    sets = {label(name): list(sample_of(open_set(name), options.problems).values()) for name in names}
    courses = read_courses(RunFolder(weights_file(options.model).parent).courses_file)
    announce_compilation()
    race = Race(read_checkpoint(options.model), courses, options.time)
    with open_executor(options.workers) as executor:
        print_figures(compare_schedulers(race, sets, executor), options.json)
