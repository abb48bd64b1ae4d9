"""The Steer view, and the axioms that the model thinks relevant."""

import numpy as np
import pytest

import d2p
from d2p.model.checkpoint import read_checkpoint
from d2p.search import preselection
from d2p.system.workspace import runs_folder
from d2p.training.launch import new_run
from d2p.training.presets import load_preset
from d2p.training.proof_log import FoundProof, ProofLog
from d2p.views.axioms import ranked_axioms
from d2p.views.runs import found_by_dreaming
from explorer import library
from tests.helpers import ENDLESS
from tests.pages import address_of, app_at, click, drawn, on_page, shown_by
from tests.test_steering import FAMILY, GRANDPARENTS


@pytest.fixture
def app(tmp_path):
    (file := tmp_path / "family.p").write_text(FAMILY)
    (app := app_at(set=str(file), view="Steer")).session_state["seconds"] = 60
    drawn(app)
    return app


def propose(app, text):
    app.text_input("proposal").set_value(text)
    return drawn(app)


def axioms(app):
    (table,) = shown_by(app, "table")
    return {row["pick"]: row["tone"] for row in table["rows"]}


def test_the_axioms_that_a_proof_does_without_are_switched_off_and_that_outlasts_a_reload(app):
    assert list(axioms(app).values()).count("good") == 4
    click(app, "Only those used")
    assert "Switched off" not in drawn(app) and axioms(app_reloaded(app))["'idle, quite'"] == "off"
    click(app, "Prove again")
    for words in (drawn(app), drawn(app_reloaded(app))):
        assert "Theorem" in words and "Switched off: &#x27;idle, quite&#x27;" in words
    assert "family, steered" in drawn(app.switch_page("screens/search_tree.py"))
    drawn(app.switch_page("screens/proof.py"))
    assert "steered" not in click(app, "Undo steering") and "off" not in axioms(app).values()


def app_reloaded(app):
    drawn(again := app_at(**address_of(app)))
    return again


def test_a_lemma_is_proved_and_stepped_and_a_false_one_is_left_out(app):
    assert "the problem has no constant cy" in propose(app, "parent(ann, cy)")
    assert app.text_input("proposal").value == "parent(ann, cy)"
    assert "Proved in" in propose(app, GRANDPARENTS)
    words = propose(app, "parent(eve, ann)")
    assert "Left out: it does not follow" in words and "proved first: proposed1." in words
    proof = app.session_state["place"].proof
    assert "family, proposed1" in click(app, "Show") and shown_by(app, "argument")
    assert "Left out" in click(app, "Back to the conjecture") and app.session_state["place"].proof == proof
    app.button("show parent(eve, ann)").click()
    assert "The axioms hold and the lemma fails" in drawn(app)


def test_a_lemmas_search_is_cancelled_and_changes_nothing(tmp_path):
    (file := tmp_path / "endless.p").write_text(ENDLESS)
    drawn(app := app_at(set=str(file), view="Steer"))
    app.number_input("seconds").set_value(600)
    app.text_input("proposal").set_value(d2p.parse(ENDLESS).conjectures[0].text).run()
    assert "Not proved yet" in click(app, "Cancel") and not app.session_state["place"].steering


def test_a_steering_that_no_longer_fits_is_dropped(app, tmp_path):
    propose(app, GRANDPARENTS)
    (tmp_path / "family.p").write_text(FAMILY.replace("=> ancestor(X,Z)", "=> ancestor(Z,X)"))
    assert "proved first" not in drawn(app) and "was dropped" in app.toast[0].value


def test_the_models_ranking_comes_from_its_weights_and_not_from_names(tmp_path):
    def ranks(text, model=None):
        return [axiom.by_model for axiom in ranked_axioms(d2p.parse(text), model)]

    shipped = read_checkpoint()
    shipped._replace(weights={name: np.zeros_like(w) for name, w in shipped.weights.items()}).write(tmp_path)
    assert ranks(FAMILY) == ranks(FAMILY.replace("parent", "zebra")) != ranks(FAMILY, tmp_path)


def test_of_a_problem_too_large_for_the_model_it_ranks_those_nearest_the_goal():
    rules = [f"fof(a{n}, axiom, ![X]: (p{n + 1}({'f(' * 20}X{')' * 20}) => p{n}(X)))." for n in range(3_000)]
    ranked = ranked_axioms(d2p.parse("".join(rules) + "fof(c, conjecture, p0(a))."))
    assert ranked[0].by_model and ranked[0].by_symbols == 1 and ranked[-1].by_model is None


def test_a_run_lists_the_proofs_found_by_dreaming():
    run = new_run(runs_folder() / "dreamer", load_preset("default"), "examples")
    ProofLog(
        run.proofs_file,
        [
            FoundProof("puzzles/socrates", "", [1, 2, 3, 4], [], "priced", seconds=1),
            FoundProof("puzzles/drinker", "", [1], [], "priced", seconds=2),
            FoundProof("puzzles/socrates", "", [1, 2, 3], [], "dreaming", seconds=3),
        ],
        0,
    )
    (run.path / "metrics.jsonl").write_text('{"step": 1, "seconds": 3, "seconds_left": 0}\n')
    assert [proof.actions for proof in found_by_dreaming(run)] == [[1, 2, 3]]
    assert "1 proof found by" in drawn(app := on_page("training"))
    assert [row["pick"] for row in shown_by(app, "table")[-1]["rows"]] == ["puzzles/socrates"]


def test_a_large_problem_is_proved_without_translating_all_of_it(tmp_path, monkeypatch):
    translations, translate = [], library.clausal_form
    monkeypatch.setattr(
        library, "clausal_form", lambda *given: translations.append(given[1]) or translate(*given)
    )
    monkeypatch.setattr(preselection, "PRESELECT_FROM", 100)
    (file := tmp_path / "large.p").write_text(
        FAMILY + "".join(f"fof(a{n}, axiom, p{n}(c))." for n in range(900))
    )
    (app := app_at(set=str(file))).session_state["seconds"] = 60
    assert "Theorem" in drawn(app) and translations and "standard" not in translations
