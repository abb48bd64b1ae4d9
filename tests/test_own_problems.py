"""Uploaded and typed problems: their names, their edits and their includes."""

import json

import pytest
from streamlit.testing.v1 import AppTest

import d2p
from d2p.errors import InputError
from d2p.views.drafts import Draft
from d2p.views.uploads import delete_upload, rename_upload, save_upload, upload_titles, uploads_folder
from tests.pages import app_at, click, drawn

GOAL, FACT = "fof(goal, conjecture, p).\n", b"fof(fact, axiom, p)."


def titles():
    return sorted(upload_titles().values())


def test_an_edit_replaces_the_problem_and_a_copy_gets_a_name_of_its_own():
    file = Draft(GOAL).save_as_new()
    draft = Draft.of(file, file.parent)
    draft.text += FACT.decode()
    assert draft.save_over_original() == file and titles() == ["goal"]
    assert d2p.prove(file).status == "Theorem"
    assert Draft(GOAL).save_as_new().read_text() == GOAL
    assert titles() == ["goal", "goal 2"]


def test_a_draft_that_does_not_read_overwrites_nothing():
    file = Draft(GOAL).save_as_new()
    with pytest.raises(d2p.D2PError):
        Draft("fof(", "other", file, file.parent).save_over_original()
    assert file.read_text() == GOAL and titles() == ["goal"]


def test_a_problem_too_long_for_the_editor_cannot_be_overwritten_by_its_template():
    folder = save_upload({"long.p": GOAL.encode() * 10_000})
    assert Draft.of(folder / "long.p", folder) == Draft()


def test_a_rename_keeps_the_link_and_refuses_a_name_that_is_empty_or_taken():
    one, other = (Draft(GOAL, title).save_as_new().parent for title in ("one", "other"))
    rename_upload(one, " <b>Mine/../ é ")
    assert "&lt;b&gt;Mine/../ é" in drawn(app_at(set=f"upload:{one.name}"))
    for title in (" ", "other", "x" * 61):
        with pytest.raises(InputError, match="name"):
            rename_upload(one, title)
    delete_upload(one)
    assert list(upload_titles()) == [other]
    with pytest.raises(InputError, match="gone"):
        delete_upload(uploads_folder())


def test_uploads_with_no_title_open_and_are_told_apart():
    """As 0.2.0 stored them."""
    for name in ("goal-64ba000000", "goal-77cd000000"):
        (folder := uploads_folder() / name).mkdir(parents=True)
        (folder / ".fence").touch()
        (folder / "goal.p").write_bytes(GOAL.encode() + FACT)
    assert titles() == ["goal (64ba)", "goal (77cd)"]
    assert "Theorem" in drawn(app_at(set="upload:goal-64ba000000", problem="goal"))
    rename_upload(folder, "kept")
    assert titles() == ["goal", "kept"]


@pytest.mark.parametrize("is_upload", [True, False])
def test_a_draft_and_its_copy_reach_what_the_original_includes_and_no_more(tmp_path, is_upload):
    files = {
        "a.p": f"include('Axioms/one.ax'). {GOAL}".encode(),
        "one.ax": b"include('two.ax').",
        "two.ax": FACT,
    }
    folder = save_upload(files) if is_upload else tmp_path
    if not is_upload:
        (folder / "Axioms").mkdir()
        for name, data in files.items():
            (folder / (name if name == "a.p" else f"Axioms/{name}")).write_bytes(data)
    draft = Draft.of(folder / "a.p", folder if is_upload else None)
    assert len(draft.read().statements) == 2
    assert d2p.prove(draft.save_as_new()).status == "Theorem"
    (tmp_path / "other.ax").write_bytes(FACT)
    draft.text += f"include('{tmp_path}/other.ax')."
    with pytest.raises(InputError, match="reaches only"):
        draft.read()


def give(app, files):
    app.file_uploader[0].set_value([(name, data, "text/plain") for name, data in files.items()])
    return drawn(app)


def test_a_refused_upload_leaves_the_box_and_the_library():
    def page():
        from explorer.bringing import upload_dialog

        upload_dialog()

    app = AppTest.from_function(page, default_timeout=60)
    drawn(app)
    for files, cause in (({"bad.zip": b"?"}, "not a readable"), ({"a.ax": FACT, "b.ax": FACT}, "no TPTP")):
        give(app, files)
        assert cause in click(app, "Open these files")
        assert not app.file_uploader[0].value and not titles()


def test_one_good_and_one_bad_result_file_both_have_their_outcome():
    app = app_at(problem="puzzles/socrates")
    drawn(app)
    drawn(app.switch_page("screens/benchmarks.py"))
    app.button_group("benchmarks view").set_value("Load")
    drawn(app)
    good = json.dumps({"problem": "a", "status": "Theorem", "seconds": 1}).encode()
    give(app, {"bad.jsonl": b"?", "good.jsonl": good})
    assert "line 1 of bad.jsonl" in click(app, "Load these")
    assert app.multiselect("shown").value == ["loaded/good"]


def test_a_saved_proof_finds_its_problem_in_any_set_or_names_it(tmp_path):
    text = "fof(c, conjecture, ?[X]: (drinks(X) => ![Y]: drinks(Y)))."
    proof = d2p.format_result(d2p.prove(d2p.parse(text, "namesake.p"))).encode()
    (tmp_path / "namesake.p").write_text(GOAL)
    app = app_at(set=str(tmp_path), view="Export")
    drawn(app)
    words = give(app, {"proof.tptp": proof})
    assert f"this is a proof of namesake. It does not fit namesake in {tmp_path.name}" in words
    save_upload({"namesake.p": text.encode()})
    assert "passed by the checker" in give(app, {"proof.tptp": proof})
