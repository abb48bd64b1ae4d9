"""Typed TPTP: its types, its encoding, and what the checker makes of that."""

import ast
import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d2p
from d2p.budget import UNLIMITED
from d2p.data.hardening import Library, write_hardened
from d2p.logic.clauses import TRANSLATIONS, clausal_form
from d2p.logic.clausify import Clausifier
from d2p.logic.guards import Guards
from d2p.logic.interpretation import is_countermodel
from d2p.logic.printing import show_clause
from d2p.logic.terms import Literal
from d2p.proof import sort_checker
from d2p.proof.translation_checker import check_translation
from tests import typed_formulas
from tests.helpers import INPUT_CASES, status_of

TYPES = """tff(u, type, unit: $tType). tff(c, type, colour: $tType). tff(r, type, red: colour).
tff(b, type, blue: colour). tff(m, type, mix: (colour * colour) > colour). tff(w, type, warm: colour > $o).
"""
ONE_UNIT = TYPES + "tff(one, axiom, ![X: unit, Y: unit]: X = Y).\n"
ONE_COLOUR = ONE_UNIT + "tff(goal, conjecture, red = blue)."
MODELS = list(typed_formulas.small_models())


def clauses(text):
    form = clausal_form(d2p.parse(text))
    return [show_clause(clause.literals, form.signature) for clause in form.clauses if not clause.theory]


@pytest.mark.parametrize("planner", ["auto", "unguided", "paths", "saturation"])
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("tff(g, conjecture, p => p).", "Theorem"),
        ((INPUT_CASES / "sorts.p").read_text(), "Theorem"),
        (TYPES + "tff(a, axiom, ![X: unit]: $false). tff(b, axiom, warm(red)).", "Unsatisfiable"),
        (ONE_UNIT + "tff(a, axiom, warm(red) & ![X: unit, Y: unit]: X != Y).", "Unsatisfiable"),
        (ONE_UNIT + "tff(a, axiom, warm(red) & ?[X: unit, Y: unit]: X != Y).", "Unsatisfiable"),
        (
            ONE_UNIT + "tff(a, axiom, ![X: colour]: X = red). tff(g, conjecture, mix(red,red) = red).",
            "Theorem",
        ),
        (ONE_UNIT + 'fof(a, axiom, ![X]: X = "a"). cnf(b, axiom, p("b")).', "Unsatisfiable"),
        ("fof(a, axiom, ![X]: X = c & p(d)).\n" + ONE_UNIT + "tff(g, conjecture, p(c)).", "Theorem"),
        (TYPES + "tcf(a, axiom, ![X: colour]: warm(X)). tff(g, conjecture, warm(red)).", "Theorem"),
        (TYPES + "tff(a, axiom, $distinct(red, blue)). tff(g, conjecture, blue != red).", "Theorem"),
        ("tff(t, type, (f: (($i * $i) > $o))). tff(g, conjecture, f(a,a) => ?[X: $i]: f(X,X)).", "Theorem"),
    ],
)
def test_a_typed_theorem_has_a_proof_that_checks_as_printed(text, status, planner):
    result = d2p.prove(problem := d2p.parse(text), planner=planner, inferences=200_000)
    assert result.status == status
    for style in ("tptp", "json"):
        assert d2p.check(problem, d2p.format_result(result, style)).status == status
    assert "Proof" in d2p.format_result(result, "text")


@pytest.mark.parametrize(
    ("line", "status", "column", "cause"),
    [
        ("tff(a, axiom, ![X: unit]: warm(X)).", "TypeError", 32, "X is of sort unit, but argument 1 of warm"),
        (
            "tff(a, axiom, ![X: unit]: red != mix(red, X)).",
            "TypeError",
            43,
            "argument 2 of mix is of sort colour",
        ),
        (
            "tff(a, axiom, ![X: unit]: mix(red, red) = X).",
            "TypeError",
            43,
            "compared with a term of sort colour",
        ),
        ("tff(a, axiom, ![X]: warm(X)).", "TypeError", 26, "X is of sort $i"),
        ("fof(a, axiom, cold(red)).", "TypeError", 20, "(cold is not declared)"),
        ("tff(a, axiom, warm(green)).", "TypeError", 20, "(green is not declared)"),
        ('tff(a, axiom, warm("x")).', "TypeError", 20, '"x" is of sort $i, but'),
        ("tff(a, axiom, warm(red, red)).", "TypeError", 15, "colour > $o, but here it has 2 arguments"),
        ("tff(a, axiom, red).", "TypeError", 15, "but here it is a formula"),
        ("tff(a, axiom, warm(warm(red))).", "TypeError", 20, "but here it is a term"),
        ("tff(a, axiom, ![X: unit]: $distinct(red, X)).", "TypeError", 42, "compared with"),
        ("tff(a, axiom, ![X: shape]: X = X).", "TypeError", 20, "the sort shape is not declared"),
        ("tff(a, type, red: unit).", "TypeError", 14, "red is already of type colour"),
        ("tff(a, axiom, p(c)). tff(b, type, c: unit).", "TypeError", 35, "used before this declaration"),
        ("tff(a, type, f: unit * unit).", "SyntaxError", 28, "'>' and the type of the result"),
        ("tff(a, type, F: unit).", "SyntaxError", 14, "small letter"),
        ("tff(a, type, n: $int).", "Inappropriate", 17, "$int is arithmetic"),
        ("tff(a, axiom, p(2)).", "Inappropriate", 17, "the number 2 in a typed formula is arithmetic"),
        ("tff(a, axiom, $less(a, b)).", "Inappropriate", 15, "$less is interpreted by arithmetic"),
        ("tff(a, type, list: $tType > $tType).", "Inappropriate", 27, "polymorphism"),
        ("tff(a, type, nil: !>[A: $tType]: list(A)).", "Inappropriate", 19, "polymorphism"),
        ("tff(a, axiom, ![A: $tType]: p).", "Inappropriate", 20, "polymorphism"),
        ("tff(a, type, f: (unit > unit) > unit).", "Inappropriate", 31, "higher-order"),
        ("tff(a, axiom, ![F: unit > unit]: p).", "Inappropriate", 25, "higher-order"),
        ("tff(a, type, f: $o > unit).", "Inappropriate", 17, "makes formulas into terms"),
        ("thf(a, axiom, p).", "Inappropriate", 1, "higher-order"),
    ],
)
def test_a_mistake_in_a_typed_problem_gets_its_position_and_cause(line, status, column, cause):
    with pytest.raises(d2p.D2PError) as caught:
        d2p.parse(TYPES + line, "typed.p")
    assert caught.value.status == status
    assert str(caught.value).startswith(f"typed.p, line 3, column {column}: ") and cause in str(caught.value)


def test_an_include_keeps_the_declarations_that_it_does_not_select(tmp_path):
    (tmp_path / "a.ax").write_text(TYPES + "tff(hot, axiom, warm(red)). tff(not, axiom, $false).")
    problem = d2p.parse("include('a.ax', [hot]). tff(g, conjecture, warm(red)).", folder=tmp_path)
    assert d2p.prove(d2p.parse(d2p.convert(problem))).proof.axioms_used == ["hot"]


def test_only_a_variable_that_is_a_side_of_a_positive_equation_is_guarded():
    free = "tff(a, axiom, ![X: colour, U: unit, V: unit]: (warm(X) | U != V | mix(X,X) = red))."
    assert clauses(TYPES + free) == ["mix(X1,X1) = red | warm(X1) | X2 != X3"]
    assert clauses(TYPES + "tff(a, axiom, ![X: colour]: X = red).") == ["X1 = red"]
    assert clauses(ONE_COLOUR)[1:] == ["~is_unit(X1) | ~is_unit(X2) | X1 = X2", "is_unit(sk0)"]


def test_each_sort_has_a_domain_of_its_own():
    result = d2p.prove(INPUT_CASES / "sorts_matter.p", inferences=200_000)
    assert result.status == "CounterSatisfiable"
    assert result.countermodel.domains() == {"unit": ["unit1"], "colour": ["red", "blue"]}
    assert "colour | red, blue" in d2p.format_result(result, "text")


def test_a_sort_loses_the_copies_that_padded_it():
    text = TYPES + "tff(t, type, on: unit > $o). tff(a, axiom, ![X: unit]: on(X) & red != blue)."
    assert d2p.prove(d2p.parse(text), inferences=200_000).countermodel.sizes == {"unit": 1, "colour": 2}


def test_a_sort_is_not_as_large_as_all_constants_together():
    text = (
        TYPES
        + """tff(n, type, nil: unit). tff(l, type, likes: (unit * colour) > $o).
    tff(a, axiom, likes(nil, red) & ~likes(nil, blue) & ![X: unit]: ?[Y: colour]: likes(X, Y))."""
    )
    assert d2p.prove(d2p.parse(text), inferences=200_000).countermodel.sizes == {"unit": 1, "colour": 2}


@given(st.lists(typed_formulas.closed(), max_size=3), typed_formulas.closed())
def test_a_typed_status_agrees_with_brute_force(axioms, conjecture):
    problem = d2p.parse(typed_formulas.problem_text(axioms, conjecture))
    result = d2p.prove(problem, inferences=300_000)
    if any(typed_formulas.is_countermodel(world, axioms, conjecture) for world in MODELS):
        assert result.status == "CounterSatisfiable"
    else:
        assert result.proof or result.countermodel
    d2p.format_result(result, "text")
    for printed in (d2p.format_result(result, style) for style in ("tptp", "json")):
        if result.countermodel:
            found = d2p.check(problem, countermodel=printed)
            assert typed_formulas.is_countermodel(typed_formulas.as_world(found), axioms, conjecture)
        elif result.proof:
            d2p.check(problem, printed)


@given(typed_formulas.closed(), typed_formulas.closed(), st.sampled_from(list(TRANSLATIONS)))
def test_the_checker_accepts_every_clause_of_an_honest_encoding(one, other, translation):
    nested = ("<=>", ("<=>", ("<=>", one, other), one), other)
    form = clausal_form(d2p.parse(typed_formulas.problem_text([one, nested], other)), translation)
    check_translation(form, range(len(form.clauses)))


def sorts_are_erased(monkeypatch):
    monkeypatch.setattr(Guards, "guarded", lambda self, literals, *_: literals)


def two_sorts_share_a_guard(monkeypatch):
    def guard(self, sort):
        shared = self._signature.number("is_any", 1, True)
        self._signature.guards |= dict.fromkeys(self._signature.sorts, shared)
        return shared

    monkeypatch.setattr(Guards, "_guard", guard)


def the_clausifier_mistakes_a_variables_sort(monkeypatch):
    note = Clausifier._note_sorts
    monkeypatch.setattr(
        Clausifier, "_note_sorts", lambda self, f: note(self, replace(f, sorts=("colour",) * 2))
    )


def everything_passes_a_guard(monkeypatch):
    def memberships(self):
        yield [Literal(True, (self._signature.guards["unit"], -1))], self._declared["unit", True]

    monkeypatch.setattr(Guards, "memberships", memberships)


def a_constant_gets_the_wrong_sort(monkeypatch):
    honest = Guards.memberships

    def memberships(self):
        self._signature.types = dict.fromkeys(self._signature.types, ("unit",))
        return honest(self)

    monkeypatch.setattr(Guards, "memberships", memberships)


@pytest.mark.parametrize("goal", ["red = blue", "![X: colour, Y: colour]: X = Y"])
@pytest.mark.parametrize(
    "inject",
    [
        sorts_are_erased,
        two_sorts_share_a_guard,
        the_clausifier_mistakes_a_variables_sort,
        everything_passes_a_guard,
        a_constant_gets_the_wrong_sort,
    ],
)
def test_the_checker_rejects_what_a_bug_in_the_encoding_proves(inject, goal, monkeypatch):
    text = ONE_UNIT + f"tff(goal, conjecture, {goal})."
    assert status_of(text) == "CounterSatisfiable"
    inject(monkeypatch)
    with pytest.raises(d2p.ProofRejected, match=r"does not follow|is not new"):
        status_of(text, planner="unguided")


def test_the_checker_of_sorts_imports_nothing_of_their_encoding():
    imports = [
        n for n in ast.walk(ast.parse(Path(sort_checker.__file__).read_text())) if hasattr(n, "module")
    ]
    assert {node.module for node in imports} == {"collections.abc", "d2p.logic.clauses", "d2p.logic.terms"}


def test_a_model_is_judged_on_the_typed_formulas():
    world = d2p.prove(problem := d2p.parse(ONE_COLOUR), inferences=200_000).countermodel
    assert is_countermodel(world, problem, UNLIMITED)
    for wrong in ({"unit": 2}, {"unit": 0}, {"colour": 1}):
        assert not is_countermodel(replace(world, sizes=world.sizes | wrong), problem, UNLIMITED)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"unit1"', '"unit1", "unit2"', "one is false in it"),
        (
            '"unit": ["unit1"], "colour": ["red", ',
            '"unit": ["unit1", "red"], "colour": [',
            "not of sort unit",
        ),
        ('"unit": ["unit1"], "colour": [', '"colour": ["unit1", ', "one domain for each sort"),
        ('"unit": ["unit1"], "colour": [', '"unit": [], "colour": ["unit1", ', "empty"),
        ('"facts": []', '"facts": ["red = unit1"]', "no entry"),
    ],
)
def test_a_printed_typed_model_that_is_wrong_is_rejected(old, new, cause):
    printed = d2p.format_result(d2p.prove(problem := d2p.parse(ONE_COLOUR), inferences=200_000), "json")
    assert json.loads(printed)["countermodel"]["sorts"] == {"unit": ["unit1"], "colour": ["red", "blue"]}
    with pytest.raises(d2p.ProofRejected, match=cause):
        d2p.check(problem, countermodel=printed.replace(old, new))


def test_individuals_objects_and_numerals_have_a_domain_beside_the_sorts():
    problem = d2p.parse(ONE_UNIT + 'fof(a, axiom, p("x") & ~p(1) & q(c)). tff(b, axiom, warm(red)).')
    result = d2p.prove(problem, inferences=200_000)
    for style in ("tptp", "json"):
        assert d2p.check(problem, countermodel=d2p.format_result(result, style)).sizes["$i"] >= 2


def test_a_typed_problem_is_never_hardened_and_lends_no_axioms(tmp_path):
    typed, plain = tmp_path / "typed.p", tmp_path / "plain.p"
    typed.write_text("tff(s, type, s: $tType). tff(p, type, p: s > $o). tff(a, axiom, ![X: s]: p(X)).")
    plain.write_text("fof(g, conjecture, p(s)).")
    library = Library([typed, plain])
    for file in (typed, plain) * 5:
        problem = d2p.load(file)
        assert library.hardened(problem, Random(1)).splitlines() == list(map(repr, problem.statements))
    with pytest.raises(d2p.D2PError, match="typed is typed"):
        write_hardened({"plain": plain, "typed": typed}, [], 0, tmp_path / "out")
    assert not (tmp_path / "out").exists()
