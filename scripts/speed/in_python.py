"""Each feature as a call, in a process of its own that has made the same call on a tiny input.

A function prepares what its feature needs, and returns the call to time.
"""

import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

import d2p
from d2p.engines.tableau.matrix import Matrix
from scripts.speed.meter import Cost, cost_of
from scripts.speed.workloads import DREAMED_STEPS, INFERENCES, SIMULATIONS, WARM_UP, Workload

Call = Callable[[], object]


def _proved(work: Workload) -> tuple[Matrix, tuple[int, ...]]:
    return d2p.stepper(d2p.load(work.problem)).matrix, d2p.prove(work.problem).actions


def _scratch(work: Workload) -> Path:
    return Path(tempfile.mkdtemp(dir=work.folder))


def prove(work: Workload) -> Call:
    return lambda: d2p.format_result(d2p.prove(work.problem))


def _decided(work: Workload, kind: str, planner: str = "auto") -> Call:
    def call() -> str:
        result = d2p.prove(work.file(kind), planner=planner)
        if not (result.proof or result.countermodel):
            raise RuntimeError(f"{work.file(kind).name} gave {result.status}")
        return d2p.format_result(result, "text")

    return call


def textbook(work: Workload) -> Call:
    return _decided(work, "textbook")


def typed(work: Workload) -> Call:
    return _decided(work, "typed")


def question(work: Workload) -> Call:
    return _decided(work, "question")


def countermodel(work: Workload) -> Call:
    return _decided(work, "countermodel", "countermodels")


def large_theory(work: Workload) -> Call:
    return _decided(work, "large")


def convert(work: Workload) -> Call:
    return lambda: d2p.convert(d2p.load(work.file("textbook")))


def outline(work: Workload) -> Call:
    result = d2p.prove(work.problem)
    return lambda: d2p.format_result(result, "text")


def serve(work: Workload) -> Call:
    def call() -> list[d2p.Result]:
        theory = d2p.SharedTheory(work.file("theory"))
        return [d2p.prove(theory.problem(goal)) for goal in work.goals]

    return call


def steer(work: Workload) -> Call:
    return lambda: d2p.format_result(d2p.steer(d2p.load(work.problem), without=["a3"], lemmas=[work.lemma]))


def rank_axioms(work: Workload) -> Call:
    from d2p.views.axioms import ranked_axioms

    return lambda: ranked_axioms(d2p.load(work.problem))


def check(work: Workload) -> Call:
    return lambda: d2p.check(d2p.load(work.problem), work.proof.read_text())


def clauses(work: Workload) -> Call:
    from d2p.views.translation import explain_translation

    return lambda: explain_translation(d2p.stepper(d2p.load(work.problem)).matrix.form)


def export(work: Workload) -> Call:
    from d2p.export.page import proof_as_html

    matrix, actions = _proved(work)
    return lambda: proof_as_html(matrix, actions)


def export_pictures(work: Workload) -> Call:
    from d2p.export.latex import proof_as_latex
    from d2p.export.svg import proof_as_svg

    proof = d2p.check(d2p.load(work.problem), work.proof.read_text())
    return lambda: (proof_as_svg(proof), proof_as_latex(proof))


def step(work: Workload) -> Call:
    stepper = d2p.stepper(d2p.load(work.problem))
    stepper.go_to(_proved(work)[1][:-1])
    return lambda: d2p.embed(stepper)


def tree_search(work: Workload) -> Call:
    return lambda: d2p.prove(work.problem, planner="mcts", simulations=SIMULATIONS)


def dream(work: Workload) -> Call:
    from d2p.model.networks import load_model
    from d2p.views.dreams import dream_beside_reality

    model, (matrix, actions) = load_model(), _proved(work)
    return lambda: dream_beside_reality(model, matrix, actions[:DREAMED_STEPS])


def latent_space(work: Workload) -> Call:
    from d2p.model.networks import load_model
    from d2p.views.atlas import map_goals

    model, (matrix, _) = load_model(), _proved(work)
    return lambda: map_goals(model, [matrix]).points


def evaluate(work: Workload) -> Call:
    from d2p.data.sets import open_set

    return lambda: [d2p.prove(file, inferences=INFERENCES) for file in open_set(str(work.problems)).values()]


def train(work: Workload) -> Call:
    from d2p.executor import open_executor
    from d2p.training.launch import new_run
    from d2p.training.loop import Trainer
    from d2p.training.presets import load_preset

    def call() -> None:
        run = new_run(_scratch(work), load_preset("quick", iterations=1), str(work.problems))
        with open_executor() as executor:
            Trainer(run, executor).train()

    return call


def report(work: Workload) -> Call:
    from d2p.data.sets import open_set
    from d2p.measure.evaluation import sample_of
    from d2p.measure.report import report_on
    from d2p.model.networks import load_model

    return lambda: report_on(load_model(), sample_of(open_set(str(work.problems)), work.reported))


def lab(work: Workload) -> Call:
    from d2p.lab import run_experiment

    return lambda: run_experiment("bandits", rounds=work.rounds)


def generate(work: Workload) -> Call:
    from d2p.data.generators import write_generated

    return lambda: write_generated("sets", 3 * work.set_size, 0, _scratch(work))


FEATURES = {
    feature.__name__: feature
    for feature in (
        *(prove, outline, check, clauses, export, export_pictures, step, tree_search, dream, latent_space),
        *(textbook, convert, typed, question, countermodel, large_theory, serve, rank_axioms, steer),
        *(evaluate, train, report, lab, generate),
    )
}


def _warm_then_timed(feature: str, work: Workload) -> Cost:
    FEATURES[feature](work._replace(size=WARM_UP))()
    return cost_of(FEATURES[feature](work), psutil.Process())


def measure(feature: str, work: Workload) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_warm_then_timed, feature, work).result()
