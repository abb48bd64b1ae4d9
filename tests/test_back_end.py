"""Many goals over one theory, selections before clausal form, and Why3."""

import json
import os
import subprocess

import pytest

import d2p
from d2p.budget import UNLIMITED
from d2p.executor.sources import ProblemSource
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import IncludeCache, load
from d2p.measure.conditions import Conditions
from d2p.measure.evaluation import Evaluator
from d2p.measure.verification import proof_of
from d2p.search.preselection import PRESELECT_FROM, preselections
from d2p.views.opened_proof import OpenedProof
from d2p.views.translation import explain_translation
from tests.helpers import run_d2p, text_of

MORTALS = "fof(men, axiom, ![X]: (man(X) => ?[Y]: dies(X,Y))). fof(s, axiom, man(socrates)).\n"
GOAL = "fof(g, conjecture, ?[Y]: dies(socrates,Y)).\n"
COLOURS = """tff(c, type, colour: $tType). tff(r, type, red: colour). tff(b, type, blue: colour).
tff(only, axiom, ![X: colour]: X = red).\n"""


def hay(count=PRESELECT_FROM):
    return "".join(f"fof(h{n}, axiom, ![X]: (p{n}(X) => p{n + 1}(X))).\n" for n in range(count))


def written(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def essence(problem):
    form = clausal_form(problem)
    return text_of(problem), form.signature, [clause.literals for clause in form.clauses]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (hay() + MORTALS + GOAL, "Theorem"),
        (hay() + COLOURS + "tff(g, conjecture, blue = red).", "Theorem"),
        (hay() + "cnf(a, axiom, q(X)). cnf(g, negated_conjecture, ~q(a)).", "Unsatisfiable"),
        (hay() + 'fof(a, axiom, c = "x"). fof(g, conjecture, c != "y").', "Theorem"),
        ("".join(f"P{n} → P{n + 1}\n" for n in range(PRESELECT_FROM)) + "⊢ P7 → P9", "Theorem"),
    ],
    ids=["fof", "typed", "cnf", "objects", "textbook"],
)
def test_a_proof_on_a_selection_is_checked_against_the_whole_problem(text, status):
    problem = d2p.parse(text)
    result = d2p.prove(problem, inferences=200_000)
    assert result.status == status and len(result.proof.form.problem.statements) < 50
    for printed in (result.proof, d2p.format_result(result), d2p.format_result(result, "json")):
        assert d2p.check(problem, printed).lemmas == result.proof.lemmas
    assert OpenedProof(result.proof).pages(False) and explain_translation(result.proof.form)
    assert d2p.prove(problem, inferences=200_000).proof.lemmas == result.proof.lemmas


def test_a_proof_on_a_selection_is_rejected_for_a_problem_that_lacks_an_axiom():
    result = d2p.prove(d2p.parse(hay() + MORTALS + GOAL), inferences=100_000)
    other = d2p.parse(hay() + MORTALS.replace("man(socrates)", "man(plato)") + GOAL)
    for style in ("tptp", "json"):
        with pytest.raises(d2p.ProofRejected):
            d2p.check(other, d2p.format_result(result, style))


def test_a_selection_invents_no_name_that_the_rest_of_the_problem_has():
    text = hay() + "fof(far, axiom, far(sk1)). fof(a, axiom, ?[X]: q(X)). fof(g, question, ?[X]: q(X))."
    assert d2p.prove(d2p.parse(text), inferences=100_000).answers[0].as_lists() == [["sk1_"]]


def test_a_selection_that_has_a_model_says_nothing_about_the_whole():
    unrelated = "fof(yes, axiom, far). fof(no, axiom, ~far). fof(g, conjecture, near)."
    assert d2p.prove(d2p.parse(hay() + unrelated), inferences=500_000).status == "ContradictoryAxioms"


def test_a_smaller_problem_is_translated_whole():
    assert not list(preselections(d2p.parse(hay(PRESELECT_FROM - 4) + MORTALS + GOAL), UNLIMITED))


def test_a_result_line_of_a_selection_is_checked(tmp_path):
    file = written(tmp_path, "large.p", hay() + MORTALS + GOAL)
    record = Evaluator(Conditions("auto", inferences=100_000))(("large", ProblemSource(file)))
    assert proof_of(json.loads(json.dumps(record)), load(file)).axioms_used == ["men", "s"]


def test_includes_that_were_read_before_give_the_very_same_problem(tmp_path):
    for name, text in {"a": MORTALS, "b": "include('c.ax'). fof(b, axiom, q(b)).", "c": COLOURS}.items():
        written(tmp_path, f"{name}.ax", text)
    a, b, own = "include('a.ax').", "include('b.ax').", "tff(t, type, t: $tType). tff(o, axiom, ?[X:t]: X=X)."
    cache, problems = IncludeCache(), []
    for text in (a + b + own, a + b, a, a + b, b + a, own + b + a, b + own + a, "include('a.ax',[s])." + b):
        file = written(tmp_path, "problem.p", text + GOAL)
        problems.append(load(file, cache=cache))
        assert essence(problems[-1]) == essence(load(file))
    assert problems[0].statements[2] is problems[3].statements[2]
    written(tmp_path, "c.ax", "fof(changed, axiom, changed).")
    assert "changed" in text_of(load(file, cache=cache))


def test_a_theory_is_its_file_followed_by_the_goal_and_keeps_nothing_of_one(tmp_path):
    theory = d2p.SharedTheory(written(tmp_path, "theory.ax", COLOURS + MORTALS))
    for goal in ("tff(d, type, new: colour). tff(g, conjecture, new = red).", "fof(g, conjecture, new)."):
        assert essence(theory.problem(goal)) == essence(d2p.parse(COLOURS + MORTALS + goal))
    with pytest.raises(d2p.D2PError, match=r"goal, line 1, column \d+: red is of sort colour"):
        theory.problem("tff(g, conjecture, man(red)).")
    with pytest.raises(d2p.D2PError, match="has the conjecture g"):
        d2p.SharedTheory(written(tmp_path, "problem.p", GOAL))


def test_a_theory_may_be_in_textbook_notation(tmp_path):
    theory = d2p.SharedTheory(written(tmp_path, "theory.txt", "∀x (Man(x) → Mortal(x))"))
    assert d2p.prove(theory.problem("Man(Ann) ⊢ Mortal(Ann)")).status == "Theorem"


def test_the_server_answers_every_line_and_outlives_bad_ones(tmp_path):
    theory = written(tmp_path, "theory.ax", hay(300) + MORTALS)
    requests = {
        "{": "InputError",
        "[]": "InputError",
        '{"id": 2}': "InputError",
        json.dumps({"goal": GOAL, "tme": 1}): "InputError",
        json.dumps({"goal": GOAL, "time": "1"}): "InputError",
        json.dumps({"goal": GOAL, "time": float("nan")}): "InputError",
        json.dumps({"goal": "fof(g, conjecture, p -> q)."}): "SyntaxError",
        json.dumps({"goal": "fof(g, conjecture, man(plato))."}): "CounterSatisfiable",
        json.dumps({"goal": GOAL, "inferences": 1}): "ResourceOut",
        json.dumps({"id": "last", "goal": GOAL, "time": 60}): "Theorem",
    }
    served = run_d2p("serve", theory, "--inferences", 500_000, stdin="\n\n".join(requests))
    answers = [json.loads(line) for line in served.stdout.splitlines()]
    assert [answer["status"] for answer in answers] == list(requests.values()) and not served.returncode
    assert (answers[2]["id"], answers[-1]["id"]) == (2, "last")
    whole = written(tmp_path, "whole.p", "include('theory.ax').\n" + GOAL)
    assert "is right" in run_d2p("check", whole, "-", stdin=json.dumps(answers[-1])).stdout


WHYML = """module Goals
  type t
  predicate p t
  constant c : t
  axiom holds: p c
  goal follows: exists x. p x
  goal does_not_follow: forall x. p x
  axiom fails: not (p c)
  goal dead_branch: false
end"""


def test_why3_takes_a_proof_from_contradictory_hypotheses_as_valid(tmp_path):
    configuration = run_d2p("why3", "--workspace", tmp_path / "a space").stdout.strip()
    command = ["why3", "-C", configuration, "prove", "-P", "D2P", "-t", "60"]
    ran = subprocess.run([*command, written(tmp_path, "goals.mlw", WHYML)], capture_output=True, text=True)
    results = [line.split()[3] for line in ran.stdout.splitlines() if line.startswith("Prover result is")]
    assert results == ["Valid", "Unknown", "Valid"], ran


def test_without_why3_its_command_says_how_to_get_it(tmp_path):
    refused = run_d2p("why3", env=os.environ | {"PATH": str(tmp_path)})
    assert refused.returncode == 1 and "apt install why3" in refused.stderr
