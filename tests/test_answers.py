import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d2p
from d2p.export.latex import proof_as_latex
from d2p.export.page import proof_as_page
from d2p.proof import answers
from tests import formulas
from tests.helpers import INPUT_CASES, status_of

PLANNERS = ["auto", "unguided", "paths", "saturation"]
WIDE = " & ".join(f"(p(X) | q{n})" for n in range(30))  # Its negation needs definitions.
MANY = " | ".join(f"p{n}(X)" for n in range(30))  # Its negation is one.


def answer_lines(result):
    return re.findall(r"^% SZS answers Tuple (.*)", d2p.format_result(result), re.MULTILINE)


def asked(axioms, question, planner="auto"):
    text = f"fof(a, axiom, {axioms}). fof(q, question, {question})."
    return d2p.prove(d2p.parse(text), planner=planner, inferences=200_000)


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    ("axioms", "question", "expected"),
    [
        ("r(a,f(b))", "?[X,Y]: r(X,Y)", [["a", "f(b)"]]),
        ("r(a,b)", "?[Y]: ?[X]: r(X,Y)", [["b", "a"]]),
        ("p(a) | p(b)", "?[X]: p(X)", [["a"], ["b"]]),
        ("![X]: r(X,f(X))", "?[X,Y]: r(X,Y)", [["X1", "f(X1)"]]),
        ("p(a)", "?[X,Y]: p(Y)", [["X1", "a"]]),
        ("p(a) | q(b)", "?[X,Y]: (p(X) | q(Y))", [["X1", "b"], ["a", "X2"]]),
        ("?[X]: p(X)", "?[X]: p(X)", [["sk1"]]),
        ("![Y]: r(a,Y)", "?[X]: ![Y]: r(X,Y)", [["a"]]),
        ("p(a)", f"?[X]: ({WIDE})", [["a"]]),
        ("p7(a)", f"?[X]: ({MANY})", [["a"]]),
        ("p(a) & s & t & u", "?[X]: (p(X) & (s <=> (t <=> (u <=> s))))", [["a"]]),
        ("n(z) & ![X]: (n(X) => n(s(X))) & big(s(s(z)))", "?[X]: (n(X) & big(X))", [["s(s(z))"]]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_answer_is_read_off_any_engines_proof(axioms, question, expected, planner):
    (answer,) = asked(axioms, question, planner).answers
    found = answer.as_lists()
    if "X" in str(expected):  # An engine may choose any instance.
        assert len(found) == len(expected)
        for values in expected:
            pattern = re.sub(r"X\d", "[^ ]+", re.escape(" ".join(values)))
            assert any(re.fullmatch(pattern, " ".join(own)) for own in found)
    else:
        assert sorted(found) == expected


def test_answers_are_printed_in_every_format_and_checked():
    result = d2p.prove(problem := d2p.load(INPUT_CASES / "question.p"))
    assert answer_lines(result) == ["[[ann]|_]"]
    assert json.loads(d2p.format_result(result, "json"))["answers"] == [
        {"question": "goal", "alternatives": [["ann"]]}
    ]
    for shown in (
        d2p.format_result(result, "text"),
        proof_as_page(result.proof),
        proof_as_latex(result.proof),
    ):
        assert "Answer: X = ann" in shown
    for style, old, new in (("tptp", "[[ann]|", "[[bob]|"), ("json", '[["ann"]]', '[["bob"]]')):
        d2p.check(problem, printed := d2p.format_result(result, style))
        with pytest.raises(d2p.ProofRejected, match="answers do not agree"):
            d2p.check(problem, printed.replace(old, new))


def test_a_disjunctive_answer_is_one_tuple_of_alternatives():
    result = d2p.prove(d2p.parse("Ate(Ann) ∨ Ate(Bob)\n? ∃x Ate(x)"))
    assert answer_lines(result) == ["[(['Ann']|['Bob'])|_]"]
    assert result.answers[0].in_words() == "x = Ann, or x = Bob"


@pytest.mark.parametrize(
    "text",
    [
        "fof(a, axiom, p(a)). fof(c, conjecture, ?[X]: p(X)).",
        "fof(a, axiom, p(a)). fof(c, question, p(a)).",
        "fof(a, axiom, s & ~s). fof(c, question, ?[X]: p(X)).",
    ],
)
def test_there_is_no_answer_where_nothing_is_asked_for_or_the_axioms_contradict(text):
    result = d2p.prove(d2p.parse(text))
    assert result.proved and answer_lines(result) == []


def test_each_of_several_questions_has_its_own_answer():
    text = """fof(a, axiom, p(a) & q(b) & s). fof(one, question, ?[X]: p(X)).
    fof(c, conjecture, s). fof(two, question, ?[X]: q(X))."""
    assert answer_lines(d2p.prove(d2p.parse(text))) == ["[[a]|_]", "[[b]|_]"]


def test_an_answer_is_of_its_variables_sort():
    text = """tff(s, type, s: $tType). tff(t, type, t: $tType). tff(a, type, a: s). tff(b, type, b: s).
    tff(same, axiom, ![X: s]: X = a). tff(q, question, ?[X: s, Y: t]: (X = b & Y = Y))."""
    for planner in PLANNERS:
        ((first, second),) = d2p.prove(d2p.parse(text), planner=planner).answers[0].as_lists()
        assert first in ("a", "b") and second not in ("a", "b")


def test_an_answer_that_is_too_large_is_left_out_aloud(monkeypatch):
    monkeypatch.setattr(answers, "MAX_TOKENS", 2)
    result = asked("p(f(f(a)))", "?[X]: p(X)")
    assert result.proved and "The answer to q has over 2 symbols" in d2p.format_result(result)


@given(
    st.lists(formulas.first_order, max_size=2),
    formulas.compound(formulas.first_order_atoms, 4, quantifiers=True),
    st.sampled_from(PLANNERS[1:]),
)
def test_an_answer_put_back_into_its_question_follows_from_the_axioms(axioms, body, planner):
    theory = formulas.problem_text(axioms, "$true").rpartition("fof(c,")[0]
    problem = d2p.parse(f"{theory} fof(q, question, ?[X,Y]: ({formulas.show(body)})).")
    for answer in d2p.prove(problem, planner=planner, inferences=20_000).answers:
        if "sk" not in str(rows := answer.as_lists()):
            cases = [f"(?[X,Y]: (X = {x} & Y = {y} & ({formulas.show(body)})))" for x, y, *_ in rows]
            free = ",".join({"X0", *re.findall(r"X\d+", str(rows))})
            claim = f"{theory} fof(c, conjecture, ![{free}]: ({' | '.join(cases)}))."
            assert status_of(claim, 10**6) in ("Theorem", "ContradictoryAxioms")
