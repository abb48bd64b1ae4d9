"""The outline: that it is true, that it is short, and what it folds."""

import re
from html.parser import HTMLParser

import pytest

import d2p
from d2p.data.examples import examples
from d2p.logic.terms import EQUALITY, Literal
from d2p.proof.checker import check_proof
from d2p.proof.lemmas import Lemma, Link, Proof, Rewrite, Use
from d2p.proof.outline import outline_of, planning
from d2p.proof.outline.html import outline_as_html
from d2p.proof.outline.text import outline_as_text
from scripts.compile_latex import fixed_point, pigeonhole
from tests.helpers import MARKUP, example, matrix_of
from tests.outline_obligations import as_tptp, obligations

GROUP = """
fof(associative, axiom, ![X,Y,Z]: m(m(X,Y),Z) = m(X,m(Y,Z))).
fof(left_identity, axiom, ![X]: m(e,X) = X).
fof(left_inverse, axiom, ![X]: m(i(X),X) = e).
"""
CANCEL = f"{GROUP} fof(goal, conjecture, ![X,Y]: m(i(X),m(X,Y)) = Y)."
EXPONENT_TWO = (
    f"{GROUP} fof(squares, axiom, ![X]: m(X,X) = e). fof(goal, conjecture, ![X,Y]: m(X,Y) = m(Y,X))."
)
TYPED = """
fof(sums, axiom, ![X]: (member(X, nat) => ![Y]: (member(Y, nat) => member(plus(X,Y), nat)))).
fof(growth, axiom, ![X]: (member(X, nat) => less(X, s(X)))).
fof(goal, conjecture, ![X]: (member(X, nat) => less(plus(X,plus(X,X)), s(plus(X,plus(X,X)))))).
"""
NAMED = """
fof(either, axiom, ![X]: ((a(X) & b(X) & c(X) & d(X) & ?[Y]: r(X,Y)) | (e(X) & f(X) & g(X) & h(X) & i(X)))).
fof(nested, axiom, ![X]: (p(X) <=> (a(X) <=> (b(X) <=> ?[Y]: r(X,Y))))).
fof(goal, conjecture, ![X]: (p(X) | e(X))).
"""
HYPOTHESES = " & ".join(f"p{n}(X)" for n in range(30))


def proof_of(text, **options):
    return d2p.prove(d2p.parse(text), **options).proof


def unproved(outline):
    """The prover's answers pass the checker, which knows nothing of outlines."""
    problems = dict.fromkeys(as_tptp(*obligation) for obligation in obligations(outline))
    return [text for text in problems if not proof_of(text)]


@pytest.mark.parametrize("name", [name for name in examples() if not name.startswith("non-theorems")])
def test_every_line_follows_from_the_reasons_that_it_cites(name):
    assert unproved(outline_of(d2p.prove(example(name)).proof, tptp=True)) == []


@pytest.mark.parametrize("text", [EXPONENT_TWO, TYPED, NAMED, "fof(c, conjecture, a = a)."])
def test_chains_routine_steps_and_definitions_are_true_too(text):
    assert unproved(outline_of(proof_of(text), tptp=True)) == []


@pytest.mark.parametrize("planner", ["auto", "unguided"])
@pytest.mark.parametrize("name", ["pelletier/p12", "pelletier/p43", "sets/de_morgan", "groups/undo"])
def test_a_proof_too_involved_for_one_argument_is_told_by_its_lemmas(name, planner, monkeypatch):
    monkeypatch.setattr(planning, "_EFFORT", 1)
    monkeypatch.setattr(planning, "_EFFORT_PER_INSTANCE", 0)
    proof = d2p.prove(example(name), planner=planner).proof
    outline = outline_of(proof, tptp=True)
    assert unproved(outline) == []
    assert {line.lemma for line in outline.lines} <= set(range(len(proof.lemmas)))


@pytest.mark.parametrize(
    "name", ["groups/right_inverse", "groups/exponent_two", "pelletier/p43", "orders/galois"]
)
def test_the_outline_of_a_proof_by_saturation_is_true(name):
    assert unproved(outline_of(d2p.prove(example(name), planner="saturation").proof, tptp=True)) == []


def test_a_wrong_reason_is_noticed():
    outline = outline_of(proof_of(TYPED), tptp=True)
    *lines, last = outline.lines
    assert len(unproved(outline._replace(lines=(*lines, last._replace(reasons=last.reasons[:1]))))) == 1


def test_a_lemma_with_variables_that_is_used_twice_is_stated_and_proved_once():
    form = matrix_of("cnf(f, axiom, f(X) = g(X)). cnf(g, axiom, g(X) = X). cnf(n, axiom, f(f(a)) != a).").form
    f, g, a = ((next(n for n, s in enumerate(form.signature.symbols) if s.name == name),) for name in "fga")
    x = (~0,)

    def equal(left, right):
        return Literal(True, (EQUALITY, *left, *right))

    chain = Rewrite(equal(f + x, f + x), (Link(3, f + x, g + x), Link(3, g + x, x)))
    lemma = Lemma(
        (equal(f + x, x),), (Use(0, (equal(f + x, g + x),), 0), Use(1, (equal(g + x, x),), 0), chain)
    )
    uses = [Use(~0, (equal(f + term, term),), 0) for term in (a, f + a)]
    denial = Use(2, form.clauses[2].literals, 0)
    last = Lemma((), (*uses, denial, Rewrite(denial.literals[0], (Link(2, f + a, a),))))
    check_proof(proof := Proof(form, (lemma, last)))
    stated, proved, used, _ = outline_of(proof).lines
    assert (stated.kind, stated.text, stated.lemma) == ("lemma", "∀X f(X) = X", 0)
    assert (proved.depth, [link.text for link in proved.chain]) == (1, ["g(X)", "X"])
    assert ([link.reasons[0].name for link in used.chain], used.lemma) == ([stated.label] * 2, 1)
    assert unproved(outline_of(proof, tptp=True)) == []


@pytest.mark.parametrize("planner", ["auto", "unguided"])
def test_cancelling_is_one_chain_of_three_rewrites_with_their_subterms_marked(planner):
    *opening, line = outline_of(proof_of(CANCEL, planner=planner)).lines
    assert [own.kind for own in (*opening, line)] == ["let", "show", "shown"]
    assert [link.reasons[0].name for link in line.chain] == ["associative", "left_inverse", "left_identity"]
    first, second, _ = line.chain
    assert (first.text[slice(*second.old)], second.text[slice(*second.new)]) == ("m(i(sk1), sk1)", "e")


def test_a_group_of_exponent_two_commutes_in_thirty_lines():
    assert len(outline_as_text(outline_of(proof_of(EXPONENT_TWO))).splitlines()) <= 30


def test_the_horse_and_its_head_are_introduced_before_they_are_used():
    first, thesis, *_ = outline_of(d2p.prove(example("puzzles/horses_heads")).proof).lines
    assert re.fullmatch(
        r"sk1 \(for \w\), sk2 \(for \w\) be such that horse\(sk2\) ∧ head\w*\(sk1, sk2\)", first.text
    )
    assert thesis.kind == "show"


def test_a_skolem_term_that_recurs_gets_a_name():
    outline = outline_of(d2p.prove(example("sets/de_morgan")).proof)
    assert [line.kind for line in outline.lines if "sk4" in line.text] == ["let"]
    assert "in(sk4(A, B), A) ∧ ¬in(sk4(A, B), B)" in outline.symbols[0].text


@pytest.mark.parametrize("name", ["member", "less_than"])
def test_type_conditions_are_folded_whatever_they_are_called_and_can_be_unfolded(name):
    proof = proof_of(TYPED.replace("member", name))
    *_, line = outline_of(proof).lines
    assert (line.kind, [step.reasons[0].name for step in line.routine]) == ("shown", ["sums", "sums"])
    assert "by sums" not in d2p.format_result(proof, "text")
    assert "by sums" in d2p.format_result(proof, "unfolded")


@pytest.mark.parametrize("name", ["puzzles/barbara", "sets/subset_transitive", "sets/de_morgan"])
def test_an_argument_about_kinds_or_membership_is_not_folded(name):
    assert not any(line.routine for line in outline_of(d2p.prove(example(name)).proof).lines)


def test_a_name_that_the_translation_asserts_outright_is_not_mentioned():
    proof = proof_of(
        f"fof(c, conjecture, ![X]: (({HYPOTHESES}) => p7(X))).".replace("p7(X))).", "(p7(X) & p8(X)))).")
    )
    assert "def" not in outline_as_text(outline_of(proof))


def test_an_outline_has_at_most_a_line_for_each_step_and_two_for_each_lemma():
    for problem in (pigeonhole(5), fixed_point(300)):
        proof = d2p.prove(problem, planner="paths").proof  # One step of saturation may be a long chain.
        assert 100 < outline_of(proof).length <= proof.size + 2 * len(proof.lemmas)


def test_users_text_stays_text_in_html():
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html := outline_as_html(outline_of(proof_of(MARKUP))))
    assert "&lt;" in html and tags <= {"div", "dl", "dt", "dd", "p", "span", "cite"}
