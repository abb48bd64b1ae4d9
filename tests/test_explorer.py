"""The pages, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

import d2p
from d2p.paths import ROOT
from explorer.figures.tableau import tableau_figure
from tests.helpers import ENDLESS

PAGES = ["proof", "search_tree", "latent_space", "dreams", "training"]
MARKUP = "fof('<b>n</b>', conjecture, '<img src=x>'('**a**') => '<img src=x>'('**a**'))."


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("D2P_RUNS", str(tmp_path / "runs"))
    return AppTest.from_file(str(ROOT / "explorer" / "app.py"), default_timeout=120).run()


def notes(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def paste(app, text):
    app.sidebar.radio[0].set_value("Paste").run()
    app.sidebar.text_area[0].set_value(text).run()


def press(app, name):
    next(button for button in app.button if button.label == name).click().run()


@pytest.mark.parametrize(
    "text",
    [
        "fof(c, conjecture, $true).",
        "fof(a, axiom, $true).",
        "cnf(a, axiom, p).",
        "fof(c, conjecture, p).",
        ENDLESS,
        "fof(",
    ],
)
def test_every_page_copes_with_odd_problems(app, text):
    paste(app, text)
    for page in PAGES:
        assert "d2p-note" in notes(app.switch_page(f"screens/{page}.py").run())


def test_users_text_stays_text_on_pages_and_in_plots(app):
    paste(app, MARKUP)
    for page in PAGES:
        assert "<img" not in notes(app.switch_page(f"screens/{page}.py").run())
        assert not any("**a**" in element.value for element in [*app.markdown, *app.caption])
    proof = d2p.prove(d2p.parse(MARKUP)).proof
    labels = [
        text
        for trace in tableau_figure(proof, proof).data
        for text in (*(trace.text or ()), *(trace.hovertext or ()))
    ]
    assert any("&lt;img" in text for text in labels)
    assert not any("<img" in text or "<b>" in text for text in labels)


@pytest.mark.parametrize("engine", ["kernel", "prolog"])
def test_a_proof_can_be_made_by_hand_with_either_engine(app, engine):
    app.sidebar.selectbox(key="example").set_value("puzzles/socrates").run()
    app.segmented_control[0].set_value("Try it yourself").run()
    app.main.radio[0].set_value(engine).run()
    for name in ("Apply", "Apply", "Undo", "Apply", "Apply"):
        press(app, name)
    assert "the checker agrees" in notes(app)


def test_the_search_tree_can_be_dreamed(app):
    app.switch_page("screens/search_tree.py").run()
    assert "passed by the checker" in notes(app.main.radio[0].set_value("Dreamed").run())


def test_a_run_name_cannot_leave_the_runs_folder(app, tmp_path):
    app.switch_page("screens/training.py").run()
    app.text_input[0].set_value("../elsewhere")
    press(app, "Start training")
    assert "no slash" in notes(app)
    assert not (tmp_path / "elsewhere").exists()
