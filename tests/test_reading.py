import re
from pathlib import Path

import pytest

import d2p
from d2p.errors import D2PError
from d2p.logic.clauses import clausal_form
from d2p.logic.formulas import MAX_NESTING
from d2p.logic.printing import show_clause
from tests.helpers import status_of

CASES = sorted((Path(__file__).parent / "tptp-cases").glob("*.p"))
CLEAN = "% café\nfof(a, axiom, p('é')).\nfof(c, conjecture,\n  ?[X]: p(X)).\n"


def failure(action, *arguments):
    with pytest.raises(D2PError) as caught:
        action(*arguments)
    return caught.value


def clauses(problem):
    form = clausal_form(problem)
    return [show_clause(clause.literals, form.signature) for clause in form.clauses]


@pytest.mark.parametrize("planner", ["auto", "unguided", "priced", "leancop"])
@pytest.mark.parametrize("file", CASES, ids=lambda file: file.stem)
def test_each_known_trap_gets_the_status_on_its_first_line(file, planner):
    try:
        status = d2p.prove(file, planner=planner).status
    except D2PError as error:
        status = error.status
    assert status == file.read_text().split()[2]


@pytest.mark.parametrize(
    ("text", "status", "place", "cause"),
    [
        ("fof(a, axiom, p).\nfof(c, conjecture, -q | p).", "SyntaxError", (2, 20), "negation is ~"),
        ("fof(a, axiom, p).\r\n\r\nfof(b, axiom, p -> q).", "SyntaxError", (3, 17), "implication is =>"),
        ("fof(a, axiom, p & q | r).", "SyntaxError", (1, 21), "add brackets"),
        ("fof(a, axiom, p => q => r).", "SyntaxError", (1, 22), "add brackets"),
        ("fof(a, axiom, p)", "SyntaxError", (1, 17), "the end of the file"),
        ("fof(a, axiom, p(a).", "SyntaxError", (1, 19), "expected ')'"),
        ("fof(a, axiom, p('a)).", "SyntaxError", (1, 17), "ends on its line"),
        ("/* fof(a, axiom, p).", "SyntaxError", (1, 1), "never closed"),
        ("fof(a, axiom, ![X]: P(X)).", "SyntaxError", (1, 21), "P is a variable"),
        ("fof(a, axiom, ![X]: X).", "SyntaxError", (1, 21), "found a term"),
        ("fof(a, axiom, p(‘a’)).", "SyntaxError", (1, 17), "straight quotes"),
        ("cnf(a, axiom, ![X]: p(X)).", "SyntaxError", (1, 15), "no quantifiers"),
        ("fof(a, axiom, p, file('a', [b)).", "SyntaxError", (1, 30), "expected ']'"),
        ("fof(a, axiom, ![X]: p(X) => q(X)).", "SemanticError", (1, 31), "X is free in formula a"),
        ("fof(a, axiom, ![X]: p(X) => q(X)).", "SemanticError", (1, 31), "add brackets"),
        ("fof(a, axiom, ate(Ann)).", "SemanticError", (1, 19), "if it is a name, start it with a small"),
        ("fof(a, axiom, p or q).", "SyntaxError", (1, 17), "disjunction is |"),
        ("fof(a, axiom, !p).", "SyntaxError", (1, 16), "negation is ~"),
        ("fof(a, axiom, p(1/0)).", "SyntaxError", (1, 17), "its denominator is 0"),
        ("fof(a, axiom, p(1e999999999)).", "ResourceOut", (1, 17), "up to 4,000 digits"),
        ("fof(a, axiom, p($distinct(a, b))).", "SyntaxError", (1, 17), "found '$distinct'"),
        ("fof(a, axiom, p). Ann ate the cake.", "SyntaxError", (1, 19), "a statement is such as fof("),
        ("fof(a, axiom, p)\rfof(b, axiom, q).", "SyntaxError", (2, 1), "must end with a full stop"),
        ("fof(c, conjecure, p).", "SemanticError", (1, 8), "conjecure is no role"),
        ("thf(t, type, p: $o).", "Inappropriate", (1, 1), "FOF, CNF and TF0"),
        ("fof(a, axiom, ![X: $i]: p(X)).", "Inappropriate", (1, 18), "has a type"),
        ("fof(a, axiom, $less(1, 2)).", "Inappropriate", (1, 15), "$less is interpreted"),
    ],
)
def test_an_error_gives_the_file_line_column_and_cause(text, status, place, cause):
    error = failure(d2p.parse, text, "mine.p")
    assert error.status == status
    assert str(error).startswith("mine.p, line {}, column {}: ".format(*place))
    assert cause in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_saved_on_any_system_read_the_same(tmp_path, encoding, newline):
    (file := tmp_path / "saved.p").write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    assert clauses(d2p.load(file)) == ["~p(X1)", "p('é')"]


def test_another_encoding_is_harmless_in_comments_and_refused_in_symbols(tmp_path):
    (file := tmp_path / "saved.p").write_bytes("% café\nfof(a, axiom, p).".encode("cp1252"))
    assert clauses(d2p.load(file)) == ["p"]
    file.write_bytes("fof(c, conjecture, 'é' = 'è').".encode("cp1252"))
    assert "UTF-8" in str(failure(d2p.load, file))


def test_a_missing_file_is_named(tmp_path):
    assert "nothing.p" in str(failure(d2p.load, tmp_path / "nothing.p"))


def test_includes_are_found_beside_the_file_and_then_under_tptp(tmp_path, monkeypatch):
    (library := tmp_path / "library").mkdir()
    (library / "a.ax").write_text("fof(a, axiom, far).")
    (file := tmp_path / "problem.p").write_text("include('a.ax').")
    monkeypatch.setenv("TPTP", str(library))
    assert clauses(d2p.load(file)) == ["far"]
    (tmp_path / "a.ax").write_text("fof(a, axiom, near).")
    assert clauses(d2p.load(file)) == ["near"]


def test_includes_are_found_at_the_root_of_a_collection_laid_out_as_tptp_is(tmp_path):
    (folder := tmp_path / "Problems" / "LAT").mkdir(parents=True)
    (tmp_path / "Axioms").mkdir()
    (tmp_path / "Axioms" / "LAT.ax").write_text("fof(shared, axiom, p).")
    (folder / "one.p").write_text("include('Axioms/LAT.ax'). fof(c, conjecture, p).")
    assert d2p.prove(folder / "one.p").proof.axioms_used == ["shared"]


def test_include_cycles_and_unknown_selections_are_errors(tmp_path):
    (tmp_path / "a.p").write_text("include('b.p').")
    (tmp_path / "b.p").write_text("include('a.p').")
    (tmp_path / "c.ax").write_text("fof(one, axiom, p).")
    assert "cycle" in str(failure(d2p.load, tmp_path / "a.p"))
    assert "no formula two" in str(failure(d2p.parse, "include('c.ax', [one, two]).", "x.p", tmp_path))


def test_a_file_included_twice_at_every_level_is_read_once(tmp_path):
    (tmp_path / "0.ax").write_text("fof(a, axiom, p).")
    for level in range(1, 60):
        (tmp_path / f"{level}.ax").write_text(f"include('{level - 1}.ax')." * 2)
    assert len(d2p.load(tmp_path / "59.ax").statements) == 1


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("fof(c, conjecture, $true).", "Theorem"),
        ("fof(c, conjecture, $false).", "CounterSatisfiable"),
        ("fof(a, axiom, $true).", "Satisfiable"),
        ("cnf(a, axiom, $false).", "Unsatisfiable"),
        ("cnf(a, axiom, p(a)). cnf(c, conjecture, p(X)).", "CounterSatisfiable"),
        ("fof(a, axiom, p(a)). fof(c, question, ?[X]: p(X)).", "Theorem"),
        ("fof(a, axiom-main, p). fof(n, negated_conjecture, ~p).", "Unsatisfiable"),
        ("fof(a, axiom, p(p)). fof(c, conjecture, p).", "CounterSatisfiable"),
        ("fof(a, axiom, p(1)). fof(c, conjecture, p('1')).", "CounterSatisfiable"),
        ("fof(a, axiom, p(-1.5e3, 1/2)). fof(c, conjecture, p(-1.5e3, 1/2)).", "Theorem"),
        ('fof(a, axiom, p("a")). fof(c, conjecture, p(a)).', "CounterSatisfiable"),
        ("fof(a, axiom, '='(a, b)). fof(c, conjecture, a = b).", "CounterSatisfiable"),
        ('fof(a, axiom, "a" = x & x = "b").', "Unsatisfiable"),
        ('fof(a, axiom, ![X]: X = a). fof(b, axiom, "x" = "y" | $true).', "Unsatisfiable"),
        ("fof(c, conjecture, ~ a = b <=> a != b).", "Theorem"),
    ],
)
def test_corners_of_the_language_get_the_right_status(text, status):
    assert status_of(text) == status


def test_many_distinct_objects_take_few_clauses_and_still_differ():
    facts = "".join(f'fof(a{n}, axiom, p("o{n}")).' for n in range(500))
    assert len(clauses(d2p.parse(facts + 'fof(c, conjecture, "o7" != "o400").'))) < 6_000
    assert status_of(facts + 'fof(c, conjecture, "o7" != "o400").', planner="unguided") == "Theorem"


def test_skolem_terms_take_only_the_variables_used():
    problem = d2p.parse("fof(a, axiom, ![X,Y]: (p(X) | ?[Z]: q(Y,Z))).")
    assert clauses(problem) == ["q(X1,sk1(X1)) | p(X2)"]


@pytest.mark.parametrize("opening", ["(", "~", "f("])
def test_nesting_past_the_limit_is_refused(opening):
    error = failure(d2p.parse, f"fof(a, axiom, {opening * (MAX_NESTING + 2)}")
    assert error.status == "ResourceOut"
    assert re.search(r"nested deeper than 50,000", str(error))
