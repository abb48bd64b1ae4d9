"""What the explorer says is true, and its jobs end."""

import json
import math
import os
import threading
from itertools import takewhile
from urllib.parse import parse_qsl

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import d2p
from d2p.budget import Budget
from d2p.data.examples import examples
from d2p.engines.tableau.kernel import Kernel
from d2p.errors import InputError, OutOfTime
from d2p.measure import samples
from d2p.measure.conditions import Conditions
from d2p.measure.result_file import evaluate_into
from d2p.measure.results import read_results
from d2p.model.checkpoint import read_checkpoint
from d2p.model.world.environment import read_problems
from d2p.search.mcts.dreamed import single_judge
from d2p.search.neural import tree_search
from d2p.system.files import as_lines, exclusively
from d2p.system.workspace import results_folder, runs_folder
from d2p.training.launch import new_run
from d2p.training.presets import load_preset
from d2p.views.by_hand import TOO_LARGE, rated_moves
from d2p.views.evaluations import keep_results, tally
from d2p.views.projection import project
from d2p.views.saved_proofs import is_proof
from d2p.views.search_tree import TreeView
from d2p.views.survey import survey
from d2p.views.uploads import save_upload
from explorer.jobs import Job
from explorer.place import Place
from tests.helpers import example, matrix_of
from tests.inline import InlineExecutor
from tests.pages import app_at, click, drawn

# Its goals double in size at every step, so no limit on inferences bounds a search's time.
GROWING = """fof(a, axiom, ![X]: (even(times(X,X)) => even(X))).
fof(b, axiom, even(two)). fof(c, conjecture, even(three))."""
DETOUR = "cnf(a, axiom, p | ~q). cnf(b, axiom, q | ~r). cnf(d, axiom, p). fof(c, conjecture, p)."
SOCRATES = "puzzles/socrates"


def uploaded(text):
    return f"upload:{save_upload({'mine.p': text.encode()}).name}"


def opened(place, page):
    app = app_at(**dict(parse_qsl(place.query())), step=str(place.step))
    drawn(app)
    return app.switch_page(f"screens/{page}.py")


def first_moves(matrix, count):
    kernel = Kernel(matrix)
    for _ in range(count):
        kernel.step(kernel.legal_actions()[0])
    return kernel


def test_the_pages_that_search_by_themselves_end_on_terms_that_double():
    app = app_at(set=uploaded(GROWING))
    drawn(app)
    assert "From its" in drawn(app.switch_page("screens/latent_space.py"))
    app.session_state["Dream"] = "Along the proof"
    assert "no proof to follow" in drawn(app.switch_page("screens/dreams.py"))


@pytest.mark.parametrize("is_cancelled", [True, False])
def test_a_survey_stops_in_mid_search_on_cancel_and_at_its_deadline(model, monkeypatch, is_cancelled):
    matrix, searching, search = matrix_of(GROWING), threading.Event(), samples.priced_proof
    monkeypatch.setattr(samples, "_SEARCH_SECONDS", math.inf)
    monkeypatch.setattr(samples, "priced_proof", lambda *given: searching.set() or search(*given))
    job = Job("key", lambda job: survey(model, matrix, budget=job.budget), 3600 if is_cancelled else 1)
    if is_cancelled:
        assert searching.wait(60)
        job.cancel()
    job.thread.join(60)
    assert not job.thread.is_alive() and job.made is None
    assert job.error is None if is_cancelled else isinstance(job.error, OutOfTime)


def test_a_job_past_its_deadline_says_so_and_can_be_started_again():
    def page():
        from explorer.jobs import awaited

        def endless(job):
            while True:
                job.report(0, "At work")

        awaited("endless", 0, endless, 0.01)

    app = AppTest.from_function(page, default_timeout=60)
    assert "Stopped at its limit of 0.01 seconds" in drawn(app)
    assert "Stopped at its limit" in click(app, "Start again")


@pytest.mark.parametrize("world", ["Real", "Latent", "Real, no model"])
def test_a_tree_from_the_end_of_a_proof_is_proved(world):
    line = d2p.prove(example(SOCRATES)).actions
    app = opened(Place(problem=SOCRATES, line=line, step=3), "search_tree")
    app.session_state["Environment"], app.session_state["Root"] = world, "From the selected step"
    words = drawn(app)
    assert "Theorem: proved at the selected step" in words and "after 3 actions: proof" in words


def test_a_state_too_large_for_the_model_is_no_dead_end(model, monkeypatch):
    for text, ending in ((GROWING, TOO_LARGE), ("fof(c, conjecture, p).", "dead end")):
        search = tree_search(model, matrix := matrix_of(text), Budget())
        search.run(Budget(), 100)
        assert TreeView(search).ending(search.simulations, matrix) == ending
    kernel = first_moves(matrix := matrix_of(GROWING), 8)
    (move,) = rated_moves(
        matrix, kernel.actions, kernel.state(), single_judge(read_problems(model, [matrix]))
    )
    assert (move.ending, move.value) == (TOO_LARGE, None)
    words = drawn(app := opened(Place(uploaded(GROWING), "mine"), "search_tree"))
    assert "too large for the model" in words and "Nothing is left" not in words
    monkeypatch.setattr("d2p.engines.tableau.kernel.MAX_TABLEAU_TOKENS", 4096)
    app.session_state["Environment"] = "Real, no model"
    assert "too large to write out" in drawn(app)


@pytest.mark.parametrize(
    ("step", "sequel"), [(1, "follows one that a short search found"), (2, "no proof to follow")]
)
def test_a_dream_along_the_proof_does_not_follow_a_failed_attempt(step, sequel):
    line = tuple(first_moves(matrix_of(DETOUR), 3).actions)
    app = opened(Place(uploaded(DETOUR), "mine", line=line, step=step), "dreams")
    app.session_state["Dream"] = "Along the proof"
    words = drawn(app)
    assert "is no proof." in words and sequel in words
    assert ("all of its 1 step." in words) == (step == 1)
    drawn(app.switch_page("screens/latent_space.py"))
    assert "Draw the attempt's path" in [toggle.label for toggle in app.toggle]


def test_an_evaluation_that_was_stopped_says_how_far_it_got():
    problems = {name: one.file for name, one in list(examples().items())[:5]}
    file, brief = results_folder() / "few" / "unguided.jsonl", Conditions("unguided", inferences=10)
    evaluate_into(file, problems, brief, InlineExecutor(), list(problems)[:2])
    assert tally(read_results(file), False)[1] == ""
    records = evaluate_into(file, problems, brief, InlineExecutor())
    assert tally(records, False)[0].endswith(" of 5")
    file.write_bytes(as_lines(records[:2] * 2))
    assert len(read_results(file)) == 2
    evaluate_into(file, problems, brief, InlineExecutor(), list(problems)[:1])

    def table():
        app = opened(Place(problem=SOCRATES), "benchmarks")
        drawn(app)
        return " ".join(str(element.proto) for element in app.get("bidi_component"))

    assert "Stopped after 2 of 5" in table()
    with exclusively(file.with_name(f".{file.name}.lock"), ""):
        assert "So far 2 of 5" in table()


def test_a_file_that_mixes_evaluations_is_refused():
    line = {"problem": "a", "status": "Theorem", "seconds": 1}
    with pytest.raises(InputError, match="mixes the results"):
        keep_results("both.jsonl", as_lines([line | {"planner": name} for name in ("auto", "unguided")]))


def test_a_verdict_names_the_model_that_gave_it():
    read_checkpoint().write(new_run(runs_folder() / "other", load_preset("default"), "examples").path)
    app = app_at(problem=SOCRATES)
    drawn(app)
    app.selectbox("model").select("other")
    assert "(auto, shipped model)" in drawn(app)
    assert "(auto, run other)" in click(app, "Prove")
    app.selectbox("planner").select("unguided")
    assert "(unguided)" in click(app, "Prove")


def test_a_verdict_does_not_outlast_an_edit_of_its_file(tmp_path):
    (file := tmp_path / "mine.p").write_text("fof(c, conjecture, p | ~p).")
    app = app_at(set=str(file))
    assert "Theorem" in drawn(app)
    file.write_text("fof(c, conjecture, p | ~q).")
    os.utime(file, (0, 0))
    assert "CounterSatisfiable" in drawn(app)


def test_by_hand_claims_a_theorem_only_while_its_tableau_is_closed():
    app = app_at(problem=SOCRATES, view="By hand")
    assert "Theorem" not in drawn(app)
    assert "Theorem" in click(app, "Finish from here")
    assert "Theorem" not in click(app, "Undo") + click(app, "Start again")


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_a_saved_proof_is_never_read_as_a_problem(style):
    text = d2p.format_result(d2p.prove(example(SOCRATES)), style)
    assert "is a saved proof, not a problem" in drawn(app_at(set=uploaded(text)))
    assert not any(is_proof(one.file.read_text("utf-8")) for one in examples().values())


def test_the_formulas_copied_from_a_proof_are_a_problem():
    lines = d2p.format_result(d2p.prove(example(SOCRATES))).splitlines()
    assert not is_proof("\n".join(takewhile(lambda line: not line.startswith("cnf(t1"), lines)))


def test_a_new_run_keeps_its_presets_settings_unless_they_are_typed_over(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text("seed = 7\nminutes = 0.05\nworkers = 99")
    monkeypatch.setattr("d2p.views.runs.train_in_background", lambda run: None)
    monkeypatch.setattr("d2p.training.presets.PRESETS", tmp_path)
    for name, typed, expected in (
        ("kept", {}, (7, 0.05, 99)),
        ("typed", {"seed": 0, "workers": 1}, (0, 0.05, 1)),
    ):
        app = opened(Place(problem=SOCRATES), "training")
        if name == "typed":  # With a run to show, the page no longer opens on the form.
            drawn(app)
            app.button_group("training view").set_value("New run")
        drawn(app)
        next(box for box in app.selectbox if box.label == "Training set").select("examples")
        next(box for box in app.text_input if box.label == "Run name").input(name)
        for key, value in typed.items():
            app.number_input(key).set_value(value)
        click(app, "Improve the prover on this set")
        config = json.loads((runs_folder() / name / "run.json").read_text())["config"]
        assert (config["seed"], config["minutes"], config["workers"]) == expected


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_projection_has_no_more_axes_than_its_points_span(count):
    vectors = np.random.default_rng(0).normal(size=(count, 64)).astype(np.float32)
    spreads = np.ptp(project(vectors, "PCA", 3).points, axis=0)
    assert (spreads[: count - 1] > 1).all() and (spreads[count - 1 :] == 0).all()
