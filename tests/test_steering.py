"""Proving again, with axioms switched off or with proposed lemmas."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d2p
from d2p.cli.main import main
from d2p.errors import InputError, LimitExceeded
from d2p.logic.notation import Notation
from d2p.logic.proposals import read_lemma
from d2p.proof.steering import formulas_needed, switched_off
from d2p.search import preselection
from tests import formulas
from tests.test_fuzzing import damaged

FAMILY = """
fof(parents, axiom, ![X,Y]: (parent(X,Y) => ancestor(X,Y))).
fof(transitive, axiom, ![X,Y,Z]: ((ancestor(X,Y) & ancestor(Y,Z)) => ancestor(X,Z))).
fof(ann_bob, axiom, parent(ann,bob)).
fof(bob_eve, axiom, parent(bob,eve)).
fof('idle, quite', axiom, ![X]: ?[Y]: parent(Y,X)).
fof(goal, conjecture, ancestor(ann,eve)).
"""
GRANDPARENTS = "![X,Y,Z]: ((parent(X,Y) & parent(Y,Z)) => ancestor(X,Z))"
GROUP = "∀x ∀y ∀z (x·y)·z = x·(y·z)\nleft identity: ∀x 1·x = x\n∀x x⁻¹·x = 1\n⊢ ∀x x·1 = x"
TYPED = """
tff(p, type, person: $tType). tff(c, type, city: $tType). tff(a, type, ann: person).
tff(l, type, loves: (person * person) > $o).
tff(all, axiom, ![X: person, Y: person]: loves(X, Y)). tff(goal, conjecture, loves(ann, ann)).
"""
ONE_THING = "fof(one, axiom, ![X,Y]: X = Y). fof(goal, conjecture, p)."
STORED = Path(__file__).parent / "formats"


def steered(text, **options):
    return d2p.steer(d2p.parse(text), inferences=2_000_000, **options)


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        (FAMILY, "∀x (parent(x, bob) → x ≠ eve)", "∀X (parent(X, bob) ⇒ X ≠ eve)"),
        (FAMILY, "?[X]: parent(X, bob).", "∃X parent(X, bob)"),
        (FAMILY, "ancestor(ann, bob) <= parent(ann, bob)", "ancestor(ann, bob) ⇐ parent(ann, bob)"),
        (FAMILY, "cnf(mine, axiom,\n ~parent(X, X)).", "¬parent(X, X)"),
        (GROUP, r"cancel: \forall x, y\; x^{-1} \cdot (x \cdot y) = y", "∀x ∀y (x⁻¹ · (x · y) = y)"),
        ("∀x (Fx → Gx)\nFa\n⊢ Ga", "|- Fa", "F(a)"),
        ("a ∈ b\n⊢ b ∈ a", "b ∉ b", "b ∉ b"),
        ("Man(Plato)\n⊢ Q", "?[X]: 'Man'(X)", "∃X Man(X)"),
        ("fof(a, axiom, 'Man'(plato)).", "Man(plato)", "'Man'(plato)"),
        (TYPED, "![X: person]: loves(X, ann)", "∀X:person loves(X, ann)"),
    ],
)
def test_a_lemma_is_read_in_either_notation_over_the_problems_symbols(text, typed, meant):
    lemma, signature = read_lemma(problem := d2p.parse(text), typed, "usual")
    assert Notation(signature).statement(lemma.text) == meant
    assert signature.symbols == problem.signature.symbols


@pytest.mark.parametrize(
    ("text", "typed", "status", "cause"),
    [
        (FAMILY, " ", "InputError", "is empty"),
        (FAMILY, "parent(ann, ", "SyntaxError", "column 7: this ( is not closed"),
        (FAMILY, "![X]: parent(X, Y)", "SemanticError", "column 17: variable Y is free"),
        (FAMILY, "![X]: parent(X, cy)", "SemanticError", "column 17: the problem has no constant cy"),
        (
            FAMILY,
            "parent(x, bob)",
            "SemanticError",
            "column 8: the problem has no constant x (if it is a var",
        ),
        (FAMILY, "Parent(ann)", "SemanticError", "(it has the predicate parent of 2 arguments)"),
        (FAMILY, "parent(ann, bob), parent(bob, eve)", "SyntaxError", "column 19: a lemma is one formula"),
        (FAMILY, "fof(a, axiom, $true). include('x').", "SyntaxError", "a lemma is one formula"),
        (FAMILY, "goal: parent(ann, bob)", "InputError", "called goal already"),
        (ONE_THING, '"a" = "b"', "SemanticError", 'no constant "a"'),  # They would contradict `one`.
        (TYPED, "∀x loves(x, ann)", "TypeError", "write it in TPTP"),
        (TYPED, "![X: city, Y: city]: X = Y", "TypeError", "is about the sort city"),
    ],
)
def test_a_slip_in_any_lemma_is_named_before_a_search(text, typed, status, cause, monkeypatch):
    monkeypatch.setattr("d2p.steering.prove", lambda *_, **__: pytest.fail("it searched"))
    with pytest.raises(d2p.D2PError) as raised:
        steered(text, lemmas=["$true", typed])
    assert raised.value.status == status and cause in str(raised.value)


@given(
    st.sampled_from([GRANDPARENTS, "∀x ∃y (parent(y, x) ∧ x ≠ ann)", "fof(a, lemma, $true)."]).flatmap(
        damaged
    )
)
def test_a_damaged_lemma_is_refused_or_else_the_proof_checks(typed):
    try:
        result = d2p.steer(problem := d2p.parse(FAMILY), lemmas=[typed], inferences=5_000)
    except InputError, LimitExceeded:
        return
    assert d2p.check(problem, d2p.format_result(result)).status == "Theorem"


@pytest.mark.parametrize("style", ["tptp", "json"])
@pytest.mark.parametrize(
    ("text", "without", "lemmas"),
    [
        (FAMILY, ["'idle, quite'"], []),
        (FAMILY, ["'idle, quite'"], [GRANDPARENTS, "∃x ancestor(x, eve)"]),
        (GROUP, [], ["cancel: ∀x ∀y x⁻¹·(x·y) = y", "∀x x·1 = x"]),
        (TYPED, [], ["![X: person]: loves(X, X)"]),
    ],
)
def test_a_steered_proof_is_checked_against_the_problem_as_it_was_written(text, without, lemmas, style):
    result = steered(text, without=without, lemmas=lemmas)
    proof = d2p.check(d2p.parse(text), printed := d2p.format_result(result, style))
    assert [lemma.text for lemma in proof.form.problem.proposed] == lemmas
    assert proof.form.problem.off == tuple(without)
    assert d2p.check(d2p.parse(text), printed.replace("\n", "\r\n")).status == result.status == "Theorem"


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_a_stored_steered_proof_is_still_accepted(style):
    proof = d2p.check(d2p.parse(FAMILY), (STORED / f"proof-steered.{style}").read_text())
    assert formulas_needed(proof) == {"proposed1", "parents", "transitive", "ann_bob", "bob_eve"}


def test_a_proof_on_a_selection_keeps_its_steering(monkeypatch):
    monkeypatch.setattr(preselection, "PRESELECT_FROM", 100)
    text = FAMILY + "".join(f"fof(a{n}, axiom, ![X]: (p{n}(X) => p{n + 1}(f(X))))." for n in range(400))
    result = steered(text, without=["a0"], lemmas=[GRANDPARENTS])
    (lemma,) = d2p.check(d2p.parse(text), d2p.format_result(result)).form.problem.proposed
    assert "_of_" in result.proof.form.translation and "_of_" in lemma.proof.form.translation


def test_a_lemma_that_is_not_proved_is_not_used():
    result = steered(FAMILY.replace("ancestor(ann,eve)", "ancestor(eve,ann)"), lemmas=["ancestor(eve, ann)"])
    assert result.status == "CounterSatisfiable"
    assert "is left out: it does not follow from the axioms" in result.notes[0].text


def test_a_lemma_is_proved_without_the_negated_conjecture_or_the_axioms_that_are_off():
    text = "cnf(a, axiom, p | q). cnf(b, axiom, ~q). cnf(goal, negated_conjecture, ~p)."
    assert len(steered(text, without=["b"], lemmas=["p", "q"]).notes) == 2


@given(formulas.propositional, formulas.propositional, formulas.propositional)
def test_no_lemma_changes_what_follows(axiom, lemma, conjecture):
    text = formulas.problem_text([axiom, ("=>", lemma, lemma)], conjecture)  # So that it has the symbols.
    result = steered(text, lemmas=[formulas.show(lemma)])
    assert result.proved == d2p.prove(d2p.parse(text)).proved
    assert not result.proved or d2p.check(d2p.parse(text), result.proof)


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_the_checker_takes_no_lemma_on_trust(style):
    printed = (STORED / f"proof-steered.{style}").read_text()
    weaker = FAMILY.replace("ancestor(X,Y) & ancestor(Y,Z)", "ancestor(X,Y) & ancestor(Z,Y)")
    with pytest.raises(d2p.ProofRejected, match="in the proof of proposed1"):
        d2p.check(d2p.parse(weaker), printed)
    if style == "json":
        del (written := json.loads(printed))["proof"]["steering"]["lemmas"]
        without_its_proof = json.dumps(written)
    else:
        without_its_proof = printed[: printed.index("% D2P proof")] + printed[printed.index("% With the") :]
    with pytest.raises(d2p.ProofRejected):
        d2p.check(d2p.parse(FAMILY), without_its_proof)


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_a_lemmas_own_proof_is_no_proof_of_the_problem(style):
    (lemma,) = steered(FAMILY, lemmas=["parent(ann, bob)"]).proof.form.problem.proposed
    with pytest.raises(d2p.ProofRejected, match="only a proposed lemma"):
        d2p.check(d2p.parse(FAMILY), printed := d2p.format_result(lemma.proof, style))
    with pytest.raises(d2p.ProofRejected):
        d2p.check(d2p.parse(FAMILY), printed.replace("proves only", "is").replace("proves_only", "is"))


def test_a_model_of_some_axioms_is_no_verdict():
    result = steered(FAMILY, without=["bob_eve"])
    assert result.status == "GaveUp" and "axioms that are on" in result.reason
    assert "The axioms that are on hold" in d2p.format_result(result, "text")
    assert "countermodel" not in d2p.format_result(result, "json")
    assert "FiniteModel" not in d2p.format_result(result)
    assert steered("fof(a, axiom, p). fof(b, axiom, ~p).", without=["b"]).status == "GaveUp"


def test_a_sort_that_no_axiom_mentions_any_more_still_has_a_domain():
    text = f"{TYPED} tff(two, axiom, ?[X: city, Y: city]: X != Y)."
    result = steered(text, without=["all", "two"])
    assert result.status == "GaveUp" and "in this model of 2 sorts" in d2p.format_result(result, "text")


def test_with_all_axioms_on_a_countermodel_is_one_of_the_problem():
    problem = d2p.parse("P(a)\n⊢ P(b)")
    result = d2p.steer(problem, lemmas=["∃x P(x)"])
    assert result.status == "CounterSatisfiable" and not result.notes
    assert d2p.check(problem, countermodel=d2p.format_result(result)).size == 2


def test_only_an_axiom_is_switched_off_by_its_name_or_its_label():
    assert len(switched_off(d2p.parse(GROUP), ["left identity", "premise1"]).statements) == 2
    for name in ("goal", "p", "nothing"):
        with pytest.raises(d2p.D2PError, match=f"no axiom called {name}"):
            steered(TYPED, without=[name])


def test_the_command_line_steers_and_checks(tmp_path, capsys):
    (file := tmp_path / "family.p").write_text(FAMILY)
    assert not main(["prove", str(file), "--without", "'idle, quite'", "--lemma", GRANDPARENTS])
    (tmp_path / "proof").write_text(capsys.readouterr().out)
    assert not main(["check", str(file), str(tmp_path / "proof")])
    assert "show proposed1, and then Theorem" in capsys.readouterr().out
    assert main(["prove", str(file), "--lemma", "parent(ann)"]) == 1
    assert "SZS status SemanticError" in capsys.readouterr().out
