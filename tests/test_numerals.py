"""A numeral stands for its value, in proofs and in countermodels alike."""

import json
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import d2p
from d2p.budget import Budget
from d2p.engines.tableau.episodes import checked_proof
from d2p.executor.sources import ProblemSource
from d2p.logic.interpretation import is_countermodel
from d2p.measure.peer_input import peer_input
from d2p.measure.peers import E
from d2p.measure.results import read_results
from d2p.migrations import stored_proof_actions
from d2p.paths import ROOT
from d2p.training.launch import change_plan
from d2p.training.loop import Trainer
from d2p.training.run_folder import RunFolder
from d2p.training.snapshot import read_snapshot
from tests.helpers import matrix_of, status_of

STORED = ROOT / "tests" / "formats" / "numerals"
VALUES = [
    ["0", "-0", "0.0", "0/7"],
    ["2", "+2", "4/2", "2.0", "0.2E1"],
    ["1/2", "0.5", "5e-1"],
    ["-2"],
    ['"2"'],
]
constants = st.sampled_from([(name, value) for value, names in enumerate(VALUES) for name in names])


@given(constants, constants, st.sampled_from(["auto", "unguided"]))
def test_constants_are_equal_exactly_when_their_values_are(one, other, planner):
    (a, a_value), (b, b_value) = one, other
    for goal, holds in [
        (f"{a} = {b}", a_value == b_value),
        (f"{a} != {b}", a_value != b_value),
        (f"p(f({a})) => p(f({b}))", a_value == b_value),
        (f"$distinct({a}, {b})", a_value != b_value),
    ]:
        status = status_of(
            f"fof(c, conjecture, {goal}).", planner=planner if holds else "auto", inferences=10**6
        )
        assert status == ("Theorem" if holds else "CounterSatisfiable")


def test_a_countermodel_that_parts_two_spellings_or_joins_two_values_is_none():
    problem = d2p.parse("fof(a, axiom, q(1/2, 0.5, 3)). fof(c, conjecture, r).")
    world = d2p.prove(problem).countermodel
    numbers = {symbol.name: number for number, symbol in enumerate(world.signature.symbols)}
    half, three = (world.values.get((numbers[name],), 0) for name in ("0.5", "3"))
    everywhere = {(numbers["q"], a, b, c): 1 for a in range(3) for b in range(3) for c in range(3)}
    for changes, is_one in [({}, True), ({"0.5": 2}, False), ({"3": half}, False), ({"1/2": three}, False)]:
        values = world.values | everywhere | {(numbers[name],): value for name, value in changes.items()}
        assert is_countermodel(replace(world, size=3, values=values), problem, Budget()) == is_one


def test_many_numerals_take_few_clauses_and_still_differ():
    facts = "".join(f"fof(a{n}, axiom, p({n}))." for n in range(300))
    assert len(matrix_of(facts + "fof(e, axiom, 17 = 250).").form.clauses) < 4_000
    assert status_of(facts + "fof(e, axiom, 17 = 250).", 10**7) == "Unsatisfiable"


def test_distinct_says_that_every_pair_differs_and_can_be_denied():
    for a, b in combinations(["a", "f(b)", "c"], 2):
        assert (
            status_of(f"fof(d, axiom, $distinct(a, f(b), c)). fof(c, conjecture, {a} != {b}).") == "Theorem"
        )
    assert status_of("fof(c, conjecture, ~$distinct(a, b, c) => (a = b | a = c | b = c)).") == "Theorem"
    assert status_of("fof(c, conjecture, a != b => $distinct(a, b, c)).", 10**6) == "CounterSatisfiable"


def test_too_many_distinct_terms_are_refused():
    with pytest.raises(d2p.D2PError, match="distinct stands for over"):
        d2p.parse(f"fof(d, axiom, $distinct({','.join(f'c{n}' for n in range(5_000))})).")


@pytest.mark.skipif(shutil.which("eprover") is None, reason="E is not installed")
@pytest.mark.parametrize("name", ["different_values", "equal_by_axiom", "same_ratio", "same_real"])
def test_e_is_asked_what_the_numerals_mean(name):
    file = ROOT / "tests" / "tptp-cases" / f"{name}.p"
    assert E.status(peer_input(ProblemSource(file)), 20) == file.read_text().split()[2]


@pytest.mark.parametrize("style", ["tptp", "json"])
def test_a_proof_from_before_the_axioms_of_numerals_is_accepted(style):
    assert d2p.check(d2p.load(STORED / "problems/order.p"), (STORED / f"order.{style}").read_text())


def test_results_from_before_the_axioms_of_numerals_open_as_do_new_ones():
    for line in read_results(STORED / "results.jsonl"):
        matrix = matrix_of(problem := d2p.load(STORED / line["file"]))
        actions = stored_proof_actions(matrix, line["actions"])
        assert actions != line["actions"] and len(checked_proof(matrix, actions).steps) == line["steps"]
        new = list(d2p.prove(problem).actions)
        assert stored_proof_actions(matrix, new) == new


def test_a_run_from_before_the_axioms_of_numerals_keeps_its_episodes(tmp_path, monkeypatch, executor):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    run = RunFolder("run")
    plan = run.path / "run.json"
    plan.write_text(
        plan.read_text().replace(': "problems"', f": {json.dumps(str(Path('problems').resolve()))}")
    )
    proofs, old = run.proofs(), read_snapshot(run.trainer_file).replay
    change_plan(run, iterations=3)
    Trainer(run, executor).train()
    matrices = {name: matrix_of(d2p.load(f"problems/{name}.p")) for name in ("coins", "order")}
    for before, after in zip(proofs, run.proofs(), strict=False):
        matrix = matrices[before.problem]
        assert after == before._replace(checksum=matrix.checksum, actions=after.actions)
        assert checked_proof(matrix, after.actions)
    new = read_snapshot(run.trainer_file).replay
    assert set(new["solutions"]) == {f"{matrix.checksum} {name}" for name, matrix in matrices.items()}
    assert len(new["attempts"]) >= len(old["attempts"]) > 0
    assert json.loads((run.path / "run.json").read_text())["format_version"] == 4
