"""Input outlasts a visit to another page, and a reload."""

import ast

import pytest

from d2p.paths import ROOT
from d2p.system.workspace import runs_folder
from d2p.training.launch import new_run
from d2p.training.presets import load_preset
from tests.pages import address_of, app_at, click, drawn, on_page, shown_by

SOCRATES = "puzzles/socrates"
INPUTS = "checkbox toggle radio selectbox multiselect slider select_slider number_input text_input text_area"


def value_of(app, kind, label):
    return next(widget for widget in getattr(app, kind) if widget.label == label)


def test_every_input_is_kept_or_synced():
    def is_remembered(call):
        return any(word.arg is None and ast.unparse(word.value) != "UNLABELLED" for word in call.keywords)

    forgetful = [
        ast.unparse(call.args[0])
        for file in (ROOT / "explorer").rglob("*.py")
        for call in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") in INPUTS.split()
        if not is_remembered(call)
    ]
    assert forgetful == ["'Name'"]  # The dialog that renames opens on the present name.


@pytest.mark.parametrize(
    ("page", "entries"),
    [
        (
            "training",
            [
                ("multiselect", "Compare with", ["older"]),
                ("button_group", "View", "New run"),
                ("selectbox", "Training set", "lock"),
                ("selectbox", "Preset", "full"),
                ("selectbox", "Held-out problems", "examples"),
                ("text_input", "Run name", "mine"),
                ("number_input", "Minutes", 7),
            ],
        ),
        ("lab", [("slider", "Rounds", 500), ("slider", "Arms", 3)]),
        (
            "latent_space",
            [
                ("select_slider", "Problems", 1),
                ("button_group", "Tool", "Type a goal"),
                ("text_input", "A goal in the problem's symbols", "human(socrates)"),
            ],
        ),
        ("benchmarks", [("multiselect", "Planners", ["unguided"]), ("selectbox", "Problem set", "lock")]),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_input_outlasts_another_page_and_a_reload(page, entries):
    for name in ("older", "newer"):
        new_run(runs_folder() / name, load_preset("default"), "examples")
    app = on_page(page, problem=SOCRATES)
    for kind, label, value in entries:
        assert value_of(app, kind, label).value != value
        value_of(app, kind, label).set_value(value)
        drawn(app)
    drawn(app.switch_page("screens/proof.py"))
    drawn(app.switch_page(f"screens/{page}.py"))
    for tab in (app, on_page(page, **address_of(app))):
        assert [(kind, label, value_of(tab, kind, label).value) for kind, label, _ in entries] == entries


def test_a_tab_opened_at_anothers_address_begins_with_its_lines_and_leaves_them_alone():
    app = app_at(problem=SOCRATES, view="By hand")
    drawn(app)
    click(app, "Finish from here")
    click(app, "Undo")
    other = app_at(**address_of(app))
    assert "Theorem" not in drawn(other) and "Theorem" in click(other, "Redo")
    assert "Theorem" not in drawn(app)


def test_a_tree_is_grown_again_after_a_reload():
    app = on_page("search_tree", problem="sets/distributive")
    click(app, "Run 100 more")
    reloaded = on_page("search_tree", **address_of(app))
    assert shown_by(reloaded, "search_tree")[0]["nodes"][0]["visits"] == 201
