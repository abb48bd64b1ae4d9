"""Buttons and boxes do what a new user expects of them."""

import csv
import io
import re
import shlex
import threading

import pytest

from d2p.budget import Budget
from d2p.cli.main import main
from d2p.data.examples import examples
from d2p.engines.interface import Refuted
from d2p.engines.tableau.kernel import Kernel
from d2p.errors import OutOfTime
from d2p.lab import run_experiment
from d2p.lab.experiments import EXPERIMENTS
from d2p.logic.notation import Notation
from d2p.logic.printing import show_literal
from d2p.model.checkpoint import read_checkpoint
from d2p.rl import bandits
from d2p.search.mcts.tree import TreeSearch
from d2p.views.atlas import Atlas
from d2p.views.by_hand import Notebook
from d2p.views.dreams import DreamedStep, Side
from d2p.views.finishing import finish
from d2p.views.survey import survey
from explorer import jobs
from explorer.figures.common import logarithmic
from explorer.memory import _memory_of
from explorer.sets import set_titles
from explorer.widgets import completed
from tests.helpers import example, matrix_of
from tests.pages import app_at, click, drawn, on_page, shown_by
from tests.runs import wait_until

SOCRATES = "puzzles/socrates"


def test_hints_lead_to_the_end_of_every_example_that_is_a_theorem():
    policy = read_checkpoint().policy()
    for name in [name for name in examples() if not name.startswith("non-theorems")]:
        kernel, book = Kernel(matrix := matrix_of(example(name))), Notebook()
        found = finish(matrix, (), Budget(inferences=300_000), policy)
        assert isinstance(found, Refuted), name
        book.hinted.append(tuple(found.actions))
        while not kernel.proved:
            move = book.plan[book.cursor]
            assert move in kernel.state().legal, name
            kernel.step(move)
            book.go_to((*book.played, move))


def test_each_hint_that_is_followed_leaves_one_move_fewer():
    app, left = app_at(problem="puzzles/rich_grandmother", view="By hand"), []
    app.session_state["seconds"] = 60.0
    drawn(app)
    while left[-1:] != [1]:
        left.append(int(re.search(r"in (\d+) move", click(app, "Hint"))[1]))
        assert left[-1] == left[0] - len(left) + 1
        (book,) = [
            held[1] for name, held in _memory_of(app.session_state["tab"]).items() if name[0] == "notebook"
        ]
        book.go_to((*book.played, shown_by(app, "table")[0]["rows"][0]["pick"]))
        del app.session_state["place"].notes["help"]  # As a click on the row does.
    assert "the checker agrees" in drawn(app)


def test_a_tree_that_was_cancelled_on_its_way_to_the_limit_grows_on(monkeypatch):
    monkeypatch.setattr("d2p.search.options.MAX_SIMULATIONS", 150)
    app = on_page("search_tree", problem="sets/distributive")
    with monkeypatch.context() as patched:
        patched.setattr(TreeSearch, "run", lambda _, budget, *__, **___: spin(budget))
        next(button for button in app.button if button.label == "Run 100 more").click().run()
        click(app, "Cancel")
    assert app.main.slider[0].value == 100
    click(app, "Run 100 more")
    assert app.main.slider[0].value == 150


def test_a_hint_that_was_cancelled_can_be_asked_for_again(monkeypatch):
    app = app_at(problem=SOCRATES, view="By hand")
    app.session_state["seconds"] = 600.0
    drawn(app)
    with monkeypatch.context() as patched:
        patched.setattr("explorer.proof.by_hand.finish", lambda _, __, budget, ___: spin(budget))
        next(button for button in app.button if button.label == "Hint").click().run()
        assert "was cancelled" in click(app, "Cancel")
    assert "in 3 moves" in click(app, "Hint")


def spin(budget):
    while not threading.Event().wait(0.01):
        budget.check_time()


def test_a_state_is_exported_and_searched_with_all_its_literals(model):
    atlas = Atlas([survey(model, matrix := matrix_of(example("puzzles/lighthouse")))], "states")
    rows = list(csv.DictReader(io.StringIO(atlas.as_csv(range(len(atlas.items)), atlas.points))))
    assert max(len(item.literals) for item in atlas.items) > 2
    for index, (item, row) in enumerate(zip(atlas.items, rows, strict=True)):
        assert row["state"].split("; ") == [show_literal(one, matrix.signature) for one in item.literals]
        for tptp in (True, False):
            assert index in atlas.mentioning(Notation(matrix.signature, tptp).literal(item.literals[-1]))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("ARITH", "arithmetic"),
        ("set", "sets"),
        ("et", "upload:a"),
        (" socr", "upload:a"),
        ("none", "none"),
        (".", "."),
    ],
)
def test_part_of_a_name_stands_for_the_option(typed, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        completed(typed, {"upload:a": "Mine: Socrates' set.", "arithmetic": "arithmetic", "sets": "sets"})
        == meant
    )


def test_sets_of_one_name_have_different_titles():
    assert list(set_titles(["/A/problems", "/B/problems", "/B/more"]).values()) == [
        "/A/problems",
        "/B/problems",
        "more",
    ]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_can_be_stopped_all_along_its_way(name):
    shares = []
    knobs = EXPERIMENTS[name].knobs
    least = {key: knobs[key].low for key in knobs.keys() & {"rounds", "steps", "depth", "episodes", "runs"}}
    run_experiment(name, shares.append, **least)
    assert shares == sorted(shares) and len(shares) >= 20 and 0 <= shares[0] < 0.1 < 0.6 < shares[-1] < 1

    def cancelled(share):
        raise OutOfTime("cancelled")

    with pytest.raises(OutOfTime):
        run_experiment(name, cancelled)


def test_cancel_stops_the_bandits_in_their_round_and_the_command_stays(monkeypatch):
    rounds, may_go_on = [], threading.Event()
    monkeypatch.setattr(bandits, "ucb", lambda _: lambda _, now: rounds.append(now) or may_go_on.wait())
    drawn(app := app_at(problem=SOCRATES))
    app.session_state["bandits seed"] = 7
    app.switch_page("screens/lab.py").run().button("cancel lab").click().run()
    may_go_on.set()
    assert "Cancelled." in drawn(app) and len(rounds) <= 1
    assert app.code[0].value == "d2p lab bandits --seed 7"


def test_the_command_for_a_problems_values_prints_what_the_page_shows(capsys):
    app = app_at(problem=SOCRATES)
    drawn(app)
    app.session_state["Experiment"], app.session_state["exact states"] = "exact", 50
    words = drawn(app.switch_page("screens/lab.py"))
    command = app.code[0].value
    assert command == "d2p lab exact examples/puzzles/socrates --states 50"
    assert main(shlex.split(command)[1:]) == 0
    assert capsys.readouterr().out.splitlines()[-1] in words


def test_a_departure_names_the_action_that_was_wrong():
    kernel = Kernel(matrix := matrix_of(example(SOCRATES)))
    kernel.step(start := kernel.legal_actions()[0])
    real = Side(kernel.state(), 0, 1, None, {})

    def departure(reality, **dreamed):
        step = DreamedStep(start, reality, real._replace(state=real.state._replace(**dreamed)))
        return step.departs and step.departure(matrix, Notation(matrix.signature))

    assert not departure(real)
    assert re.fullmatch(
        r"it takes the start with \w+ \(.*mortal\(socrates\)\), which is not legal", departure(None)
    )
    assert "the state after the start with" in departure(real, slots=())
    assert "forbids the extension with humans_are_mortal" in departure(real, legal=())
    assert "allows the start with" in departure(real, legal=(*real.state.legal, start))


@pytest.mark.parametrize(("low", "high"), [(0.11, 0.45), (0.03, 0.9), (1e-4, 1.0), (2e-4, 3600), (5, 20_000)])
def test_a_logarithmic_axis_has_several_labels_and_not_too_many(low, high):
    assert 2 <= sum(low <= tick <= high for tick in logarithmic([0, low, high], 5)["tickvals"]) <= 5


def test_a_job_that_is_forgotten_while_its_page_waits_for_it_ends_quietly(monkeypatch):
    held = {}
    monkeypatch.setattr(jobs, "_jobs", lambda: held)

    def work(job):
        wait_until(lambda: held)
        jobs.forget("lab")
        job.budget.check_time()

    (job := jobs.job_for("lab", 1, work)).thread.join()
    assert job.cancelled and job.error is None and not held
