"""Textbook notation, as several books have it."""

import json

import pytest
from hypothesis import given

import d2p
from d2p.cli.main import main
from d2p.data.sets import open_set
from d2p.export.latex import proof_as_latex
from d2p.logic.clauses import clausal_form
from d2p.logic.converting import as_understood
from d2p.logic.printing import show_clause
from d2p.logic.textbook.grammar import MAX_DEPTH
from d2p.logic.textbook.signs import OPERATORS, Level
from d2p.proof.outline import outline_of
from tests import formulas
from tests.helpers import INPUT_CASES, status_of

READINGS = {
    "∀x (P(x) → Q(x))": [
        "forall x. P(x) -> Q(x)",
        "forall x: P(x) => Q(x).",
        "∀ x, P(x) → Q(x)",
        "(∀x)[P(x) → Q(x)]",
        "(x)(Px → Qx)",
        "all x (P(x) implies Q(x))",
        r"$\forall x\, \left( P(x) \to Q(x) \right)$ \\",
        r"\forall x\ \{\mathrm{P}(x) \rightarrow \text{Q}(x)\}",
        "∀𝑥(𝑃(𝑥)→𝑄(𝑥))  % from a PDF",
        "(A1) ∀x (P(x) → Q(x))",
        "3. for all x (P (x) --> Q (x));",
    ],
    "∀x ∀y R(x, y)": [
        "∀x∀y Rxy",
        "∀x,y R(x,y)",
        "∀x y. x R y",
        "∀x y (R(x,y))",
        "∀x,y(R(x,y))",
        "(∀x ∀y) R(x,y)",
    ],
    "∃x ¬P(x)": ["(Ex) ~Px", "exists x -P(x)", r"\exists x \lnot P(x)", "there exists x such that not P(x)"],
    "((¬P ∧ Q) ∨ R → S) ↔ T": [
        "~P & Q v R -> S <-> T",
        r"!P /\ Q \/ R => S <=> T",
        "NOT P ^ Q OR R ==> S iff T",
    ],
    "(∀x P(x)) → Q": ["∀x P(x) → Q", "(∀x P(x)) → Q"],
    "∀x ∀y (x + y * x ≤ (x + y) * x)": ["∀x y x + (y*x) <= (x+y)*x", r"\forall x,y: x+y \ast x \leq (x+y)*x"],
    "∀x (x⁻¹ · x = 1)": ["∀x x^-1·x = 1", r"\forall x\; x^{-1} \cdot x = 1"],
    "∀x (x′ ≠ 0)": ["∀x x' != 0", r"∀x x^\prime \not= 0", "∀x (x)’ <> 0"],
    "∀x′ P(x′)": ["∀x' P(x')"],
    "a < b ∧ b ≤ c": ["a < b ≤ c"],
    "∀x ∈ A ∀y ∈ A (x ∉ y ∖ x)": [r"∀x,y∈A(x∉y \ x)", "∀x in A, y in A. x not in y ∖ x"],
    "∀ε > 0 ∃δ > 0 P(ε, δ)": [
        r"\forall \varepsilon > 0 \exists \delta > 0 P(\epsilon, \delta)",
        "(∀ε>0)(∃δ>0) P(ε,δ)",
    ],
    "∀x ∀y < x P(y)": ["∀x, y < x, P(y)"],
    "∀x (a = x)": ["∀x a = x", "∀x, a = x"],
    "∀x (f(f(x)) = x^2)": ["∀x f(f(x)) = x²", "∀x, f(f(x)) = x^{2}"],
    "∃!x in(x, true)": ["exists! x in(x, true)", r"\exists ! x in(x, true)"],
    "¬∃x (x ∼ x)": ["∄x x ~ x"],
}


def understood(text):
    return [formula for _, _, formula in as_understood(d2p.parse(text))]


@pytest.mark.parametrize(
    ("typed", "meant"), [(typed, meant) for meant, others in READINGS.items() for typed in (meant, *others)]
)
def test_each_books_spelling_is_understood_alike(typed, meant):
    assert understood(typed) == [meant]
    assert d2p.parse(typed).statements[0].text == d2p.parse(meant).statements[0].text


@pytest.mark.parametrize("sign", OPERATORS)
def test_every_operator_is_read_and_written_in_place(sign):
    level = OPERATORS[sign].level
    term = f"a{sign}" if level == Level.POSTFIX else f"a{sign}b" if level == Level.POWER else f"a {sign} b"
    atom = term if level == Level.RELATION else f"P({term})"
    proof = d2p.prove(d2p.parse(f"{atom} ⊢ {atom}")).proof
    assert outline_of(proof).lines[0].text == atom
    assert "U+" not in proof_as_latex(proof) and d2p.convert(proof.form.problem).splitlines()[-1].isascii()


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *[((INPUT_CASES / name).read_text(), "Theorem") for name in ("textbook.txt", "textbook_infix.txt")],
        ("P, P → Q ⊢ Q", "Theorem"),
        ("P\nP → Q\n------\n∴ Q", "Theorem"),
        ("P ⊢\nP", "Theorem"),
        ("Q ← P, P ⊢ Q", "Theorem"),
        ("P ⊕ Q, P |= ¬Q", "Theorem"),
        ("∀X p(X) ⊢ p(Ann) ∧ p(x)", "Theorem"),
        ("P(a) ⊢ p(a)", "CounterSatisfiable"),
        ("∀x ∃X R(x, X) ⊢ ∃x R(x, x)", "CounterSatisfiable"),
        ("∀x (a + x = a) ⊢ plus(a, a) = a", "CounterSatisfiable"),
        ("P(α) ⊢ P(alpha)", "CounterSatisfiable"),
        ("⊢ 1 + 1 = 2", "CounterSatisfiable"),
        ("⊢ 0 ≠ 1", "CounterSatisfiable"),
        ("∃!x K(x), K(a), K(b) ⊢ a = b", "Theorem"),
        ("∃!x K(x) ⊢ ∃x K(x)", "Theorem"),
        ("∃!x ∈ A K(x), K(a), K(b) ⊢ a = b", "CounterSatisfiable"),
        ("∀x ∈ A P(x) ⊢ ∃x ∈ A P(x)", "CounterSatisfiable"),
        ("Fa, a = b ⊢ Fb", "Theorem"),
        ("P ∧ ¬P", "Unsatisfiable"),
    ],
)
def test_a_problem_and_its_conversion_get_the_right_status(text, status):
    assert status_of(text) == status_of(d2p.convert(d2p.parse(text))) == status


@pytest.mark.parametrize(
    ("text", "place", "reading"),
    [
        ("P(x) ⊢ P(a)", (1, 3), "no quantifier binds x, so it is read as a constant"),
        ("⊢ Q\n∀x P(x) → Q(x)", (2, 13), "no quantifier reaches this x"),
        ("⊢ ∃x. P(x) → Q", (1, 3), "reaches past →"),
        ("⊢ ∀y P(a)", (1, 4), "∀y binds nothing"),
        ("⊢ ∀xy (xy = yx)", (1, 4), "xy is read as one variable"),
        ("⊢ ∀x∀y (xy = x * y)", (1, 9), "xy is read as one name"),
        ("⊢ ∀x Fx", (1, 6), "Fx are read as F(x)"),
        ("⊢ P → Q → P", (1, 5), "A → (B → C)"),
        ("⊢ P ↔ Q ↔ P", (1, 5), "does not say that all three agree"),
        ("⊢ A ∪ B ∩ C = A", (1, 5), "∩ is read as binding more tightly"),
        ("a < b ⊢ b > a", (1, 11), "< and > are two symbols"),
        ("⊢ a ≈ a", (1, 5), "equality is ="),
        ("⊢ 0 ≠ 1", (1, 7), "numerals are only names"),
        ("P(a) ⊢ P(a, a)", (1, 8), "two symbols"),
        ("⊢ a ^ n = b", (1, 5), "read as ∧"),
        ("- P\n⊢ P", (1, 1), "read as ¬"),
        (r"\vdash \forall x~P(x)", (1, 17), "not as LaTeX's space"),
        ("P\nQ", (2, 1), "nothing is marked with ⊢"),
        ("P ⊢ P\nQ ⊢ Q", (2, 5), "several conjectures"),
    ],
)
def test_a_doubtful_reading_is_noted_where_it_is(text, place, reading):
    assert any(
        note.text.startswith("line {}, column {}: ".format(*place)) and reading in note.text
        for note in d2p.parse(text).notes
    )


def test_what_is_plain_has_no_note():
    for text in ("textbook.txt", "textbook_infix.txt"):
        assert d2p.load(INPUT_CASES / text).notes == ()
    assert d2p.parse("Rain → Wet, Rain ⊢ Wet").notes == ()


@pytest.mark.parametrize(
    ("text", "status", "place", "cause"),
    [
        ("P\n∀x (P(x) → Q(x)", "SyntaxError", (2, 4), "( is not closed"),
        ("∀x (P(x) → Q(x)]", "SyntaxError", (1, 16), "does not match"),
        ("P ∧\r\nQ", "SyntaxError", (1, 4), "stays on one line"),
        ("∀x (P x → Q x)", "SyntaxError", (1, 7), "arguments go in brackets"),
        ("Ann ate the cake.", "SyntaxError", (1, 5), "arguments go in brackets"),
        ("∀x (2x = x)", "SyntaxError", (1, 6), "a product needs its sign"),
        ("∀ (P)", "SyntaxError", (1, 3), "expected a variable"),
        ("∀x:Nat. P(x)", "SyntaxError", (1, 7), "no type"),
        ("P. Q", "SyntaxError", (1, 2), "a line holds one formula"),
        ("P ⊢ Q, R", "SyntaxError", (1, 6), "one formula follows ⊢"),
        ("P ⊢", "SyntaxError", (1, 3), "expected a conjecture"),
        ("# title", "SyntaxError", (1, 1), "a comment starts with %"),
        (r"\forall x \foo(x)", "SyntaxError", (1, 11), r"does not know \foo"),
        ("if P then Q", "SyntaxError", (1, 11), "implication is →"),
        ("![X]: p(X)", "SyntaxError", (1, 5), "such as fof("),
        ("Fx · Gx", "SyntaxError", (1, 4), "conjunction is ∧"),
        ("P(a ∧ b)", "SyntaxError", (1, 5), "a meet is ⊓"),
        ("a ∈ {a}", "SyntaxError", (1, 6), "braces make no set"),
        ("∃!x y R(x, y)", "SyntaxError", (1, 5), "takes one variable"),
        ("∀x x", "SemanticError", (1, 4), "x is a variable"),
        ("∀x (x(a) = a)", "SemanticError", (1, 5), "takes no arguments"),
        ("A ⊃ B, a ∈ A", "SemanticError", (1, 12), "a term here, but a formula before"),
        ("∀P P(a)", "Inappropriate", (1, 4), "second-order"),
        ("Exercise 1\nfof(a, axiom, p).", "SyntaxError", (1, 1), "a statement is such as fof("),
        ("fo(a, axiom, p).", "SyntaxError", (1, 1), "a statement is such as fof("),
    ],
)
def test_a_mistake_gets_its_position_and_cause(text, status, place, cause):
    with pytest.raises(d2p.D2PError) as caught:
        d2p.parse(text, "mine.txt")
    assert caught.value.status == status and caught.value.span[0] == "mine.txt"
    assert str(caught.value).startswith("mine.txt, line {}, column {}: ".format(*place))
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "¬" * n + "P",
        lambda n: "(" * n + "P" + ")" * n,
        lambda n: "P → " * n + "P",
        lambda n: "∃!x ∈ A " * n + "P(x)",
        lambda n: "a + " * n + "a = a",
        lambda n: "P(" + "f(" * n + "a" + ")" * (n + 1),
    ],
)
def test_deep_nesting_is_read_up_to_the_limit_and_refused_past_it(nest):
    assert len(d2p.parse(nest(MAX_DEPTH - 5)).statements) == 1
    with pytest.raises(d2p.D2PError, match="nested deeper than 10,000"):
        d2p.parse(nest(MAX_DEPTH + 5))


def as_textbook(node):
    if isinstance(node, str):
        return node.swapcase() if node in formulas.VARIABLES else node
    head, *parts = node
    parts = list(map(as_textbook, parts))
    patterns = {
        "~": "¬({})",
        "!": "∀{} ({})",
        "?": "(exists {}. {})",
        "=": "{} = {}",
        "r": "{} < {}",
        "f": "({})⁻¹",
    }
    signs = {"&": "∧", "|": "∨", "=>": "→", "<=": "←", "<=>": "↔", "<~>": "⊕", "~|": "∨", "~&": "∧"}
    if head in signs:
        return f"{'¬' * (head[0] == '~')}(({parts[0]}) {signs[head]} ({parts[1]}))"
    return patterns.get(head, "P({})").format(*parts)


@given(formulas.first_order)
def test_a_formula_means_what_it_means_in_tptp_and_is_shown_as_it_reads(formula):
    problem = d2p.parse(as_textbook(formula))
    said = problem.statements[0].text
    assert d2p.parse(as_understood(problem)[0].formula).statements[0].text == said
    said = said.replace("less", "r").replace("inverse", "f").replace("'P'", "p")
    forms = [clausal_form(d2p.parse(f"fof(c, axiom, {text}).")) for text in (said, formulas.show(formula))]
    assert len({tuple(show_clause(c.literals, form.signature) for c in form.clauses) for form in forms}) == 1


def test_a_proof_comes_back_in_the_users_notation():
    outline = outline_of(
        d2p.prove(d2p.parse("Assoc: ∀x y z. (x∘y)∘z = x∘(y∘z)\n⊢ ((A∘B)∘C)∘D = A∘(B∘(C∘D))")).proof
    )
    (line,) = [line for line in outline.lines if line.chain]
    assert {line.start, line.chain[-1].text} == {"((A ∘ B) ∘ C) ∘ D", "A ∘ (B ∘ (C ∘ D))"}
    for before, link in zip([line.start, *[link.text for link in line.chain]], line.chain, strict=False):
        (start, end), (begin, stop) = link.old, link.new
        assert before[:start] + link.text[begin:stop] + before[end:] == link.text
        assert link.reasons[0].name == "Assoc"


def test_a_countermodel_comes_back_in_the_users_notation():
    text = d2p.format_result(d2p.prove(d2p.parse("∀x (x·1 = x) ⊢ ∀x∀y (x·y = y·x)")), "text")
    assert "x · y ≠ y · x" in text and "  · | " in text and "dot" not in text


@pytest.mark.parametrize(
    ("typed", "name", "formula"),
    [
        ("all men die: ∀x (men(x) → die(x))", "all men die", "∀x (men(x) → die(x))"),
        ("not all birds fly: P", "not all birds fly", "P"),
        ("there exists a king: P", "there exists a king", "P"),
        ("⊢ some men die: P", "some men die", "P"),
        ("and elimination: P", "and elimination", "P"),
        ("all men: Mortal(men)", "premise1", "∀men Mortal(men)"),
        ("all x: Px", "premise1", "∀x P(x)"),
        ("P and exists a in A: Q", "premise1", "P ∧ ∃a ∈ A Q"),
    ],
)
def test_a_label_may_have_the_words_of_logic_unless_they_bind_a_variable(typed, name, formula):
    (read,) = as_understood(d2p.parse(typed))
    assert (read.name, read.formula) == (name, formula)


def test_formulas_are_named_by_their_labels_or_in_order():
    problem = d2p.parse("P\npremise1: Q\n(7) R\nA1. S\nleft-hand rule 2: U\n⊢ T")
    assert [name for name, _, _ in as_understood(problem)] == [
        "premise2",
        "premise1",
        "premise7",
        "A1",
        "left-hand rule 2",
        "goal",
    ]


def test_the_commands_take_textbook_notation(tmp_path, capsys):
    def printed(*arguments):
        assert main([*map(str, arguments)]) == 0
        return capsys.readouterr().out

    (file := tmp_path / "lecture.txt").write_text("∀y (P(y) ⊃ Q(y)), P(x) ⊢ Q(x)", "utf-16")
    assert "∀y (P(y) ⊃ Q(y))" in (shown := printed("prove", file)) and "% Note: line 1, column 21" in shown
    assert "read as a constant" in json.loads(printed("prove", file, "--json"))["notes"][0]
    (proof := tmp_path / "proof.out").write_text(printed("prove", file, "--tptp"))
    assert "The proof is right" in printed("check", file, proof)
    assert "fof(premise1, axiom, ![Y]: ('P'(Y) => 'Q'(Y)))." in printed("convert", file)
    assert open_set(str(tmp_path)) == open_set(str(file)) == {"lecture": file}
