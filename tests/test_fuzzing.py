"""The readers on damaged files. `make fuzz` runs these for much longer, and unseeded."""

import io
import json
import re
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d2p
from d2p.data.examples import EXAMPLES
from d2p.logic.clauses import clausal_form
from d2p.logic.printing import show_clause
from d2p.logic.problem import read_text
from d2p.logic.scanner import tokens_of
from d2p.logic.textbook.signs import SIGNS
from d2p.paths import ROOT
from tests import formulas
from tests.derivations import FORMATS
from tests.helpers import INPUT_CASES, example
from tests.test_sorts import ONE_COLOUR, ONE_UNIT
from tests.test_textbook import READINGS

CASES = ROOT / "tests" / "tptp-cases"
SEEDS = [file.read_text() for file in sorted([*CASES.glob("*.p"), *EXAMPLES.glob("[np]*/*.p")])]
TYPED = [file.read_text() for file in sorted(INPUT_CASES.glob("*.p"))] + [ONE_COLOUR]
TEXTBOOK = [file.read_text() for file in sorted(INPUT_CASES.glob("*.txt"))]
TEXTBOOK += [f"{typed}\n⊢ {meant}" for meant, others in READINGS.items() for typed in others]
TEXTBOOK += ["P(a) ∨ P(b)\n? ∃x P(x)"]
PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)
WORDS = [
    *"()[],.:&|~!?=%'\"\\$*/-+{}\0\r\ufeff\u2028²٣",
    *["", "=>", "<=>", "!=", "/*", "*/", "$true", "$false", "X", "p", "''", '"o"', "'='", "fof", "cnf"],
    *["include", "conjecture", "negated_conjecture", "0", "1", "2", "-1", "1e999", "9" * 5_000, "null"],
    *["start", "extension", "connection", "reduction", "lemma", "reuse", "t1", "c1", "sk1", "def"],
    *["l1", "i1", "r1", "f1", "X1", "X0", "gives", "file", "use", "rewrite"],
    *[
        "tff",
        "tcf",
        "type",
        "question",
        "$tType",
        "$i",
        "$o",
        "$int",
        ">",
        "unit",
        "colour",
        "red",
        "fi_domain",
    ],
]
SIGNS_AND_WORDS = [
    *SIGNS,
    *WORDS[:60],
    *"xyvPR′²α∅\n",
    "Fx",
    "Rxy",
    "Ex",
    "----",
    "all",
    r"\mathrm",
    r"\alpha_1",
]
ODD_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 9)
    | st.floats(allow_subnormal=False)
    | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["rule", "goal"]), inner),
    max_leaves=3,
)


@st.composite
def damaged(draw, text, words=WORDS):
    """A few of its words are replaced, put in, copied from elsewhere in it, or cut out."""
    pieces, rng = PIECES.findall(text), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        place, source = rng.randrange(len(pieces) + 1), rng.randrange(len(pieces) + 1)
        new = rng.choice([[rng.choice(words)], pieces[source : source + rng.choice([1, 1, 9])], []])
        pieces[place : place + rng.choice([0, 1, 1, 1, 9])] = new
    return "".join(pieces)


def read(text):
    try:
        return d2p.parse(text, "fuzzed.p", CASES)
    except d2p.D2PError as error:
        assert error.status in ("SyntaxError", "SemanticError", "TypeError", "InputError", "Inappropriate")
        assert str(error).startswith("fuzzed.p")
        return None


def clauses_of(problem):
    form = clausal_form(problem)
    return sorted(show_clause(clause.literals, form.signature) for clause in form.clauses)


@given(
    st.binary() | st.text().map(str.encode) | st.lists(st.sampled_from(WORDS)).map(" ".join).map(str.encode)
)
def test_any_bytes_are_read_or_refused_by_name(data):
    read(read_text(io.BytesIO(data), "fuzzed.p"))


@given(st.sampled_from(SEEDS).flatmap(damaged))
def test_a_damaged_problem_is_refused_or_else_prints_back_and_has_a_proof_that_checks(text):
    if problem := read(text):
        assert clauses_of(read("\n".join(map(repr, problem.statements)))) == clauses_of(problem)
        if (result := d2p.prove(problem, planner="unguided", inferences=2_000)).proof:
            for style in ("tptp", "json"):
                assert d2p.check(problem, d2p.format_result(result, style)).status == result.status


def assert_is_refused_at_a_place_or_else_converts_and_checks(text):
    try:
        problem = d2p.parse(text, "fuzzed.p", CASES)
    except d2p.D2PError as error:
        assert re.match(r"fuzzed.p, line \d+, column \d+: \S", str(error))
        assert 0 <= error.span[1] <= error.span[2] <= len(text)
        return
    assert clauses_of(d2p.parse(d2p.convert(problem))) == clauses_of(problem)
    result = d2p.prove(problem, inferences=20_000)
    assert d2p.format_result(result, "text")
    for printed in (d2p.format_result(result, style) for style in ("tptp", "json")):
        if result.proof or result.countermodel:
            d2p.check(problem, printed) if result.proof else d2p.check(problem, countermodel=printed)


@given(st.sampled_from(TYPED).flatmap(damaged))
def test_a_damaged_typed_problem_is_refused_at_a_place_or_else_has_a_verdict_that_checks(text):
    assert_is_refused_at_a_place_or_else_converts_and_checks(text)


@given(
    st.sampled_from(TEXTBOOK).flatmap(lambda text: damaged(text, SIGNS_AND_WORDS))
    | st.lists(st.sampled_from(SIGNS_AND_WORDS), max_size=8).map(" ".join)
)
def test_damaged_textbook_notation_is_refused_at_a_place_or_else_has_a_verdict_that_checks(text):
    assert_is_refused_at_a_place_or_else_converts_and_checks(text)


@cache
def typed_model(style):
    problem = d2p.parse(ONE_COLOUR + "tff(w, axiom, ![X: colour]: warm(mix(X, red))).")
    return problem, d2p.format_result(d2p.prove(problem, inferences=200_000), style)


@given(st.data(), st.sampled_from(["tptp", "json"]))
def test_a_damaged_typed_model_is_rejected_or_still_has_one_unit_and_several_colours(data, style):
    problem, original = typed_model(style)
    with suppress(d2p.ProofRejected):
        sizes = d2p.check(problem, countermodel=data.draw(damaged(original))).sizes
        assert sizes["unit"] == 1 < sizes["colour"]


@given(formulas.propositional, st.randoms(use_true_random=True))
def test_no_layout_or_comment_changes_a_status(conjecture, rng):
    gaps = [" ", "\t", "\r\n", "\r", "\xa0", "% fof(x, axiom, $false). /*\n", "/* ' % */", "/***/"]
    text = "".join(token + rng.choice(gaps) for token in tokens_of(formulas.problem_text([], conjecture)))
    is_valid = all(formulas.value(conjecture, row) for row in formulas.truth_table())
    status = d2p.prove(read(text), planner="unguided", inferences=200_000).status
    assert status == ("Theorem" if is_valid else "CounterSatisfiable")


@cache
def proofs(style):
    """With equality, a reduction, a lemma, a reuse, a rewrite and a guard among them."""
    problems = map(example, ["puzzles/drinker", "puzzles/knights", "puzzles/lighthouse"])
    problems = [*problems, d2p.parse(ONE_UNIT + "tff(a, axiom, warm(red) & ?[X: unit, Y: unit]: X != Y).")]
    found = [
        (p, d2p.format_result(d2p.prove(p, planner="unguided", inferences=10**6), style)) for p in problems
    ]
    stored = [("diamonds.p", f"proof-2.{style}"), ("lemmas.p", f"proof-3.{style}")]
    return found + [(d2p.load(FORMATS / problem), (FORMATS / proof).read_text()) for problem, proof in stored]


def outline(problem, text):
    proof = d2p.check(problem, text)
    tableau = [step._replace(literals=len(step.literals)) for step in proof.steps]
    return tableau or [(lemma.literals, set(lemma.premises)) for lemma in proof.lemmas]


def assert_is_rejected_or_the_same(problem, original, text):
    try:
        accepted = outline(problem, text)
    except d2p.D2PError as error:
        assert isinstance(error, d2p.ProofRejected) or "format version" in str(error)
    else:
        assert accepted == outline(problem, original)


@given(st.data(), st.sampled_from(["tptp", "json"]))
def test_a_damaged_proof_is_rejected_or_is_still_the_same_proof(data, style):
    problem, original = data.draw(st.sampled_from(proofs(style)))
    assert_is_rejected_or_the_same(problem, original, data.draw(damaged(original)))


def test_an_interpreted_symbol_in_a_proof_is_a_fault_of_the_proof():
    problem, original = proofs("tptp")[0]
    with pytest.raises(d2p.ProofRejected, match="is interpreted"):
        d2p.check(problem, original.replace("drinks", "$drinks"))


@given(st.data(), ODD_VALUES)
def test_a_json_proof_with_an_odd_value_anywhere_is_rejected_or_is_still_the_same_proof(data, value):
    problem, original = data.draw(st.sampled_from(proofs("json")))
    whole = json.loads(original)
    lemmas = whole["proof"].get("lemmas", [whole["proof"]])
    steps = [step for lemma in lemmas for step in lemma["steps"]]
    links = [link for step in steps for link in step.get("links", [])]
    holder = data.draw(st.sampled_from([whole, whole["proof"], *lemmas, *steps, *links]))
    holder[data.draw(st.sampled_from([*holder, "partner", "entry"]))] = value
    assert_is_rejected_or_the_same(problem, original, json.dumps(whole))
