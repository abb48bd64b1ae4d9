"""Textbook notation, sorts, questions and very large problems, in the explorer."""

import pytest

import d2p
from d2p.logic.notation import Notation
from d2p.views.advice import contradictory_axioms, likely_typos
from d2p.views.drafts import Draft
from d2p.views.probing import read_goal
from d2p.views.replay import replay_line
from d2p.views.translation import explain_translation
from d2p.views.uploads import as_problem_name, save_upload
from tests.helpers import matrix_of, unguided_actions
from tests.pages import address_of, app_at, click, drawn
from tests.test_back_end import COLOURS, GOAL, MORTALS, hay


def app_on(text):
    return app_at(set=str(save_upload({as_problem_name("mine.txt"): text.encode()})))


def proved_on(text):
    app = app_on(text)
    app.session_state["seconds"] = 60.0
    return app, drawn(app)


def test_a_new_draft_is_a_theorem_in_textbook_notation():
    problem = Draft().read()
    assert problem.is_textbook and not problem.notes and d2p.prove(problem).status == "Theorem"


def test_the_proof_page_has_the_answer_and_the_doubtful_readings():
    app, words = proved_on("Parent(Ann, y) ∨ Parent(Cy, y)\n? ∃x Parent(x, y)")
    assert "no quantifier binds y" in words
    words = drawn(app_at(**address_of(app) | {"view": "Replay"}))
    assert "Answer to question: x = Ann, or x = Cy." in words and "no quantifier binds y" in words


def test_a_countermodel_shows_its_sorts():
    _, words = proved_on(COLOURS + "fof(g, conjecture, ![X,Y]: X = Y).")
    assert "model of 2 sorts" in words and "<th>colour</th>" in words


def test_a_proof_on_a_selection_opens_from_its_link_in_every_view():
    app, words = proved_on(hay() + MORTALS + GOAL)
    link = address_of(app)
    assert "passed by the checker" in words and "_of_" in link["translation"]
    for view in ("Outline", "Replay", "Clauses", "Export"):
        again = app_at(**link | {"view": view})
        assert "passed by the checker" in drawn(again) and not again.toast
    assert "passed by the checker" in click(app, "Prove")


def test_advice_is_in_the_users_names():
    problem = d2p.parse("one way: Großvater(Ann)\nthe other: ¬Großvater(Ann)\n⊢ Großvaters(Ann)")
    assert likely_typos(problem) == ["Großvaters occurs only once: is it the same as Großvater?"]
    assert contradictory_axioms(problem) == ["one way", "the other"]
    assert not likely_typos(d2p.parse("⊢ a - b = -a"))


def test_a_replay_and_its_dead_end_are_in_the_users_names():
    matrix = matrix_of("the fact: Ann ≤ Bob\n⊢ Ann ≤ Bob")
    told = replay_line(matrix, unguided_actions(matrix))
    assert "contradicts the fact," in told.steps[-1].sentence
    assert {source.name for source in told.sources.values()} == {"the fact", "goal"}
    stuck = matrix_of("the fact: Ann ≤ Bob\n⊢ Ann ≤ Cy")
    assert "in the fact has Bob where the goal has Cy" in replay_line(stuck, [stuck.first_start]).ending


def test_a_translation_has_the_variables_of_its_notation():
    form = matrix_of("the fact: ∀ε ∃δ (δ < ε)\n⊢ Q").form
    own, tptp = (explain_translation(form, tptp)[1] for tptp in (False, True))
    assert (own.name, own.normal_form) == ("the fact", "∀ε ∃δ δ < ε")
    assert tptp.normal_form.isascii()


def test_a_goal_is_typed_in_the_problems_notation():
    notation = Notation(d2p.parse("∀x (x · 1 ≤ x)\n⊢ Big(z) ∨ z ∈ z").signature)
    for text in ("¬Big(z)", "x · y ≤ x", "z ∉ x", "x ≠ 1"):
        assert notation.literal(read_goal(text, notation)) == text
    with pytest.raises(d2p.D2PError, match="no predicate Small/1; among its own are ≤/2, Big/1"):
        read_goal("Small(z)", notation)
    for text in ("Big(z) ∧ Big(z)", "∀x Big(x)", ""):
        with pytest.raises(d2p.D2PError, match="one literal"):
            read_goal(text, notation)
