"""Training that makes `auto` better: hindsight, the headline, and what a run keeps."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import d2p
from d2p.budget import Budget
from d2p.engines.interface import Policy, Refuted, Setup
from d2p.logic.printing import show_clause
from d2p.model.checkpoint import read_checkpoint
from d2p.model.familiarity import FAMILIAR_SHAPE, with_seen
from d2p.model.features import problem_features
from d2p.search.planners import make_planner, planner_named
from d2p.search.schedule import ByWeights
from d2p.training import attempts
from d2p.training.headline import Headline
from d2p.training.hindsight import problems_in_hindsight
from d2p.training.launch import change_plan
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset
from d2p.training.schedule import Progress
from d2p.training.tasks import Task
from d2p.training.validation import Validation
from tests.helpers import ENDLESS, GROWING, example, matrix_of, run_d2p, text_of
from tests.runs import brief, history

GROUP = text_of(example("groups/right_inverse"))
AXIOMS = """
cnf(associative, axiom, m(m(X, Y), Z) = m(X, m(Y, Z))).
cnf(identity, axiom, m(e, X) = X).
cnf(inverse, axiom, m(i(X), X) = e).
cnf(commutator, axiom, c(X, Y) = m(i(X), m(i(Y), m(X, Y)))).
cnf(cubes, axiom, m(X, m(X, X)) = e).
"""


def parts_changed(before, after):
    names = [name for name in before.weights if (before.weights[name] != after.weights[name]).any()]
    return {name.partition(".")[0] for name in names}


def test_a_failed_search_gives_new_theorems_and_none_is_also_held_out():
    trace = d2p.prove(d2p.parse(AXIOMS), planner="saturation", inferences=200_000, trace=True).trace
    goals = []
    for held_out in (False, True):
        matrices = problems_in_hindsight(trace, 6, np.random.default_rng(0), held_out)
        assert len(matrices) >= 3
        for matrix in matrices:
            outcome = make_planner("saturation").search(matrix, Budget(inferences=5_000_000))
            assert isinstance(outcome, Refuted) and "goal_1" in outcome.checked(matrix).axioms_used
        goals.append({show_clause(m.form.clauses[0].literals, m.signature) for m in matrices})
    assert goals[0].isdisjoint(goals[1])


@pytest.mark.parametrize("start", [None, "nothing"])
def test_the_default_trains_every_part_and_keeps_proofs_that_check(trained, problems, start):
    run = trained("run", brief(iterations=2), start_from=start)
    first = (
        read_checkpoint()
        if start is None
        else read_checkpoint(trained("one", brief(), start_from=start).path)
    )
    last = read_checkpoint(list(run.checkpoints().values())[-1])
    assert (run.plan().start_from is None) == (start == "nothing")
    assert parts_changed(first.own(), last) == {"structure", "world_model", "copies", "clauses", "scheduler"}
    files = list(run.proofs_folder.rglob("*.json"))
    assert len(files) == run.metrics()[-1]["problems_proved"] > 3
    for file in files:
        name = file.relative_to(run.proofs_folder).with_suffix(".p")
        d2p.check(d2p.load(f"{problems}/{name}"), file.read_text())


def test_a_default_run_resumes_exactly(trained, executor):
    whole, part = (trained(f"of {n}", brief(iterations=n, validate_every=1)) for n in (2, 1))
    change_plan(part, iterations=2)
    Trainer(part, executor).train()
    assert history(part) == history(whole)


def test_a_trained_model_serves_other_problems_as_its_start_did(trained, problems):
    run = trained("run", brief(iterations=2, auto={"problems": 8}))
    model = list(run.checkpoints().values())[-1]
    again = list(trained("again", brief(), start_from=str(model)).checkpoints().values())[-1]

    def prices(problem, model):
        return d2p.prove(
            problem, planner="paths", model=model, inferences=9_000, trace=True
        ).trace.prices.tolist()

    name = next(run.proofs_folder.rglob("*.json")).relative_to(run.proofs_folder).with_suffix(".p")
    like, unlike = d2p.load(f"{problems}/{name}"), d2p.parse(GROUP)
    assert prices(like, model) != prices(like, None) != prices(like, again)
    assert prices(unlike, model) == prices(unlike, None) == prices(unlike, again)


@pytest.mark.parametrize("workers", [1, 3])
def test_what_training_has_lost_is_still_proved_by_the_model_that_it_started_from(workers):
    class Misled(Policy):
        def scheduler(self, _, strategies):
            return ByWeights([one if one.name == "unguided" else one.delayed(1e12) for one in strategies])

    class Specialised(Misled):
        def before_training(self):
            return read_checkpoint().policy()

    def search(policy, workers):
        planner, budget = planner_named("auto", Setup(policy, workers)), Budget(inferences=2_000_000)
        (engine := planner.start(matrix, budget)).finish(budget)
        return engine

    matrix = matrix_of(AXIOMS + "cnf(goal, negated_conjecture, c(c(a, b), b) != e).")
    assert search(Misled(), 1).outcome is None
    assert (saved := search(Specialised(), workers)).outcome.checked(matrix)
    assert workers > 1 or saved.at_work()[0] == "before training"


def test_a_specialised_model_leaves_a_third_of_a_long_search_to_its_start():
    matrix, shipped, budget = matrix_of(ENDLESS), read_checkpoint(), Budget(inferences=3_300_000)
    familiar = with_seen(np.zeros(FAMILIAR_SHAPE, np.float32), [problem_features(matrix)])
    engine = planner_named("auto", Setup(shipped.specialised(shipped, familiar).policy())).start(
        matrix, budget
    )
    engine.finish(budget)
    are_reserved = np.array([turn.strategy == "before training" for turn in engine.turns()])
    spent = np.array([turn.inferences for turn in engine.turns()])
    assert spent[: are_reserved.argmax()].sum() > 150_000
    assert spent[are_reserved].sum() == pytest.approx(1_000_000, rel=0.3) and 0 < engine.forecast(10**6) < 1


def test_a_search_whose_inferences_take_for_ever_does_not_stall_a_run(monkeypatch):
    monkeypatch.setattr(attempts, "_LEAST_PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(attempts, "_SLOWEST_PER_SECOND", np.inf)
    attempter, method = (
        attempts.Attempter(brief(), read_checkpoint()),
        attempts.Method("priced", 10**9, "proofs"),
    )
    (attempt,) = attempter.attempt(
        method, [Task("key", matrix_of(GROWING))], np.random.default_rng(0), spent := Budget()
    )
    assert not attempt.is_proved and 0 < spent.inferences < 10**6


def test_axioms_alone_are_enough_to_learn_from(tmp_path, trained):
    (file := tmp_path / "axioms.p").write_text(AXIOMS)
    run = trained("run", brief(saturation={"problems": 1}), str(file))
    (line,) = run.metrics()
    assert line["proved_saturation_in_hindsight"] > 0 and {"loss_clauses", "loss_copies"} <= set(line)
    assert run.headline().problems == 4 and not line["problems_proved"]


def test_a_problem_too_large_for_the_world_model_trains_the_rest(tmp_path, trained):
    (file := tmp_path / "long.p").write_text(f"{GROUP}\ncnf(long, axiom, p({'f(' * 300}a{')' * 300})).")
    (line,) = trained("run", brief(saturation={"inferences": 10**6}), str(file)).metrics()
    assert "loss_clauses" in line and "loss_goal" not in line and line["problems_proved"] == 1


def test_the_run_keeps_its_best_model_and_the_headline_is_that_models():
    def attempts(_, __, weights):
        return [SimpleNamespace(name=name, inferences=weights.get(name)) for name in "abc"]

    config, start = load_preset("default"), {"a": 800, "b": 800}
    validation, progress = Validation(SimpleNamespace(auto_attempts=attempts), config, None, None), Progress()
    validation.begin(start, None, progress)
    for weights, is_kept, headline in [
        ({"a": 1}, False, (2, 1)),
        ({"a": 200, "b": 200}, True, (2, 4)),
        ({"a": 400, "b": 400}, False, (2, 4)),
        ({"a": 210, "b": 210}, True, (2, 800 / 210)),
        ({"a": 225, "b": 225}, False, (2, 800 / 210)),  # Small losses do not add up.
        ({"a": 800, "b": 800, "c": 9_000}, True, (3, 1)),
    ]:
        figures, kept = validation.auto(weights, progress)
        assert kept == is_kept and Headline.in_metrics([figures]) == pytest.approx((3, 2, *headline))


def test_the_terminal_ends_with_the_headline_and_the_command(tmp_path, problems):
    (preset := tmp_path / "brief.toml").write_text('preset = "default"\nworkers = 1\ntrain_steps = 0\n')
    done = run_d2p("train", problems, "--preset", preset, "--iterations", "1", "--out", tmp_path / "my run")
    assert re.search(r"auto decides \d of 5 held out \(\d before\), [\d.]+ times as fast", done.stdout)
    assert done.stdout.endswith(f"d2p prove FILE --model '{tmp_path}/my run'\n")
