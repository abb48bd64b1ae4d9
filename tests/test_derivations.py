"""What verifiers of TPTP derivations ask for."""

import re
import shutil
from collections import Counter
from functools import cache

import pytest

import d2p
from d2p.data.examples import examples
from d2p.logic.scanner import tokens_of
from d2p.measure.reproving import obligations, reprove, step_status, without_equality
from d2p.measure.results import PROVED
from d2p.proof.derivation_reader import annotated_formulas
from tests.derivations import both_kinds, with_variables
from tests.helpers import DIAMONDS, example

OBJECTS = ",".join(f'"o{n}"' for n in range(70))
ODD = {
    "names clash": "fof(c1, axiom, p). fof(c1, axiom, p => q). fof(f_1, axiom, q => r). "
    "fof(l1, conjecture, r).",
    "conjectures": "fof(a, assumption, ![X]: p(X)). cnf(c, conjecture, p(X) | q(Y)). fof(d, question, p(a)).",
    "equivalences": "fof(c, conjecture, (![X]: (p(X) <=> (q <=> (r <=> ?[Y]: s(X,Y))))) => "
    "((q & r & s(a,b)) => p(a))).",
    "numerals": "fof(c, conjecture, 1/2 = 0.5 & 1 != 2).",
    "objects": f'fof(a, axiom, p({OBJECTS})). fof(c, conjecture, "o1" != "o2").',
    "false": "fof(a, axiom, $false).",
}
DEFINED = "fof(a, axiom, ![X]: (p(X) | ?[Y]: (q(X,Y) & (r | (s & t))))). fof(c, conjecture, p(a) | r | s)."
needs_e = pytest.mark.skipif(shutil.which("eprover") is None, reason="E is not installed")


@cache
def odd_proofs():
    found = [both_kinds(text) for text in ODD.values()] + [
        both_kinds(DEFINED, planner="auto", settings="def")
    ]
    assert all(found)
    return [with_variables(), *[proof for pair in found for proof in pair]]


@cache
def all_proofs():
    ordinary = [proof for name in examples() for proof in both_kinds(example(name), inferences=20_000)]
    return [*odd_proofs(), *ordinary, d2p.prove(d2p.parse(DIAMONDS)).proof]


def parents_of(formula):
    source = "".join(formula.source)
    return source[source.rindex("[") + 1 : -2].split(",") if source.startswith("inference") else []


def symbols_of(formula):
    return {token for token in formula.formula if re.fullmatch(r"(sk|def)\d+_*", token)}


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_a_printed_proof_reads_back_as_the_same_lemmas(style):
    for proof in all_proofs():
        assert d2p.check(proof.form.problem, d2p.format_result(proof, style)).lemmas == proof.lemmas


def test_a_derivation_has_unique_names_earlier_parents_and_false_as_its_only_root():
    for proof in all_proofs():
        text, unused = d2p.format_result(proof), set()
        formulas, seen = list(annotated_formulas(text)), set()
        assert len(d2p.parse(text).statements) == len(formulas)
        for formula in formulas:
            assert formula.name not in seen and seen.issuperset(parents_of(formula))
            seen.add(formula.name)
            unused = unused - set(parents_of(formula)) | {formula.name}
        assert unused == {formulas[-1].name} and formulas[-1].formula == ["$false"]


def test_each_line_has_the_source_and_status_of_its_kind():
    kinds = Counter()
    for proof in all_proofs():
        problem, roles = proof.form.problem, {}
        for formula in annotated_formulas(d2p.format_result(proof)):
            roles[formula.name], source = formula.role, "".join(formula.source)
            kind = re.match(
                r"file|introduced\((tautology|definition),|inference\(\w+,\[status\((\w+)", source
            )
            kinds[kind := kind[1] or kind[2] or "file"] += 1
            if kind == "file":
                assert formula.source[2] == f"'{problem.file}'"
                stated = [tokens_of(s.text) for s in problem.statements if s.name == formula.source[4]]
                assert formula.formula in stated
            from_conjecture = [roles[parent] == "conjecture" for parent in parents_of(formula)]
            assert (kind == "cth") == any(from_conjecture)
            assert kind != "cth" or (formula.role == "negated_conjecture" and all(from_conjecture))
            assert (kind == "esa") == ("new_symbols(skolem" in source)
            assert kind != "definition" or (formula.role == "definition" and "<=>" in formula.formula)
    assert set(kinds) == {"file", "tautology", "definition", "cth", "esa", "thm"}


def test_each_new_symbol_is_named_by_the_first_line_that_has_it():
    for proof in all_proofs():
        known = set()
        for formula in annotated_formulas(d2p.format_result(proof)):
            named = re.findall(r"new_symbols\(\w+,\[(\w+)\]", "".join(formula.source))
            assert symbols_of(formula) - known == set(named)
            known.update(named)


def test_a_formula_with_many_existentials_is_not_repeated_for_each():
    def printed_size(count):
        facts = " & ".join(f"(?[X]: p{n}(X))" for n in range(count))
        problem = d2p.parse(f"fof(a, axiom, {facts}). fof(c, conjecture, {facts}).")
        text = d2p.format_result(d2p.prove(problem, planner="unguided"))
        assert d2p.check(problem, text).status == "Theorem"
        return len(text)

    assert printed_size(400) < 2.5 * printed_size(200)


def test_leaves_name_the_file_without_its_folder_and_the_file_may_move(tmp_path):
    (file := tmp_path / "it's é.tptp").write_text("fof(a, axiom, p). fof(c, conjecture, p).")
    text = d2p.format_result(d2p.prove(file, planner="unguided"))
    assert r"file('it\'s ?.tptp', a)" in text and str(tmp_path) not in text
    assert d2p.check(d2p.parse(file.read_text()), text).status == "Theorem"


@needs_e
def test_e_proves_every_step_from_its_parents():
    steps = {step.problem for proof in odd_proofs() for step in obligations(d2p.format_result(proof))}
    assert len(steps) > 50
    assert [step for step in steps if step_status(step, 20) not in PROVED] == []


@needs_e
def test_e_refutes_a_step_that_lost_a_parent():
    text = d2p.format_result(with_variables()).replace("[c1, ", "[")
    statuses = {step.name: step_status(step.problem, 20) for step in obligations(text)}
    assert {name for name, status in statuses.items() if status not in PROVED} == {"l2"}


def test_equations_can_be_put_to_e_as_plain_atoms():
    plain = without_equality("fof(a, axiom, ![X]: (f(g(X),a) != X | a = h(X))).")
    assert tokens_of(plain) == tokens_of(
        "fof(a, axiom, ![X]: (~'are equal'(f(g(X),a),X) | 'are equal'(a,h(X))))."
    )


@needs_e
def test_the_benchmark_stops_at_the_number_of_proofs_asked_for():
    files = {name: examples()[name].file for name in ("puzzles/socrates", "puzzles/drinker")}
    figures = reprove(files, 1, 20, 20, None)
    assert (figures["proofs"], figures["cth steps"], figures["failures"]) == (1, 1, [])


@needs_e
def test_steps_from_typed_formulas_are_counted_and_the_rest_proved_again(tmp_path):
    (file := tmp_path / "typed.p").write_text(
        "tff(c, type, colour: $tType). tff(r, type, red: colour). tff(b, type, blue: colour)."
        "tff(only, axiom, ![X: colour]: X = red). fof(i, axiom, p(a)). tff(g, conjecture, blue = red)."
    )
    figures = reprove({"typed": file}, 1, 20, 20, None)
    assert figures["steps from typed formulas, left out"] >= 3 and figures["thm steps"]
    assert not figures["failures"]
