"""What each engine says of the rows of its trace is what it did."""

from dataclasses import replace

import numpy as np
import pytest

import d2p
from d2p.budget import Budget
from d2p.engines.records import NONE
from d2p.engines.tableau.kernel import Kernel
from d2p.logic.notation import Notation
from d2p.proof.lemmas import Use
from d2p.search.planners import make_planner
from d2p.views.trace_rows import TraceRows
from scripts.driving import ENDLESS_PROBLEM
from tests.helpers import ENDLESS, example, matrix_of, pigeons
from tests.test_explorer_verdicts import GROWING

GROUP = example("groups/exponent_two")


def searched(planner, problem, inferences, strategy=0, **setup):
    """One strategy by itself."""
    planner, matrix, budget = (
        make_planner(planner, records=True),
        matrix_of(problem),
        Budget(None, inferences),
    )
    engine = planner.strategies(matrix, replace(planner.setup, **setup), budget)[strategy].start(budget)
    engine.finish(budget)
    return engine


def accounts(trace, most=150):
    rows = TraceRows(trace).chosen
    notation = Notation(trace.matrix.signature)
    return {row: trace.commentary.account(row, notation) for row in rows[:: 1 + len(rows) // most]}


@pytest.mark.parametrize("problem", [GROUP, example("sets/distributive")], ids=["group", "sets"])
@pytest.mark.parametrize(
    ("planner", "strategy"),
    [
        ("priced", 0),
        ("unguided", 1),
        ("paths", 0),
        *[("saturation", n) for n in (0, 1, 3)],
        ("countermodels", 0),
    ],
)
def test_the_parts_of_a_price_add_up_to_it_and_parents_come_first(planner, strategy, problem):
    engine = searched(planner, problem, 30_000, strategy)
    trace = engine.trace()
    for row, account in (told := accounts(trace)).items():
        assert sum(amount for _, amount in account.parts) == pytest.approx(trace.prices[row], abs=2e-3)
        assert all(parent < row for parent in trace.commentary.choices([row])[0].parents)
    assert any(account.parts for account in told.values())
    assert len(trace.moments) == len(trace.selected) and (np.diff(trace.moments) >= 0).all()
    assert (len(trace.moments) > 1) <= trace.moments[-1] <= engine.inferences_spent


@pytest.mark.parametrize("planner", ["priced", "saturation", "greedy"])
def test_the_parents_of_what_the_proof_needs_are_needed(planner):
    trace = d2p.prove(example("puzzles/lighthouse"), planner=planner, inferences=10**5, trace=True).trace
    parents = {parent for one in trace.commentary.choices(TraceRows(trace).needed) for parent in one.parents}
    assert parents and trace.in_result[list(parents)].all()


def test_a_tableau_step_is_told_under_the_bindings_of_its_time():
    text = "cnf(a, axiom, p(X) | ~q(X)). cnf(b, axiom, q(d)). cnf(r, axiom, r(d)). cnf(e, axiom, q(c))."
    rows = TraceRows(searched("unguided", f"{text} fof(g, conjecture, ?[X]: (p(X) & r(X))).", 99).trace())
    told = rows.told(rows.needed)
    assert [row.text for row in told] == ["¬p(X) ∨ ¬r(X)", "p(X) ∨ ¬q(X)", "q(d)", "r(d)"]
    assert [row.parents for row in told] == [[], [told[0].row], [told[1].row], [told[0].row]]
    reason, _, _, passed_over = rows.account(told[2].row)
    assert "the goal ¬q(X)" in reason and "number 1 of 2" in reason
    assert [(row.text, row.sources, row.remark) for row in passed_over] == [("q(c)", ["e"], "not tried yet")]


@pytest.mark.parametrize("planner", ["priced", "unguided"])
def test_past_its_room_a_tableau_trace_holds_true_glimpses_and_the_whole_proof(planner, monkeypatch):
    monkeypatch.setattr("d2p.engines.tableau.recording._INFERENCES_PER_GLIMPSED_ROW", 0)
    monkeypatch.setattr("d2p.engines.tableau.recording._MOST_GLIMPSED", 200)
    planner, matrix, engines = (
        make_planner(planner, records=True),
        matrix_of(example("groups/right_identity")),
        [],
    )
    for most in (np.inf, 10):
        setup = replace(planner.setup, most_rows=most)
        engines.append(engine := planner.strategies(matrix, setup, budget := Budget())[0].start(budget))
        while engine.outcome is None:
            engine.run(budget, 7)
    whole, thinned = (engine.trace() for engine in engines)
    assert engines[0].outcome == engines[1].outcome and not whole.omission
    assert "first 10 inferences" in thinned.omission and len(set(thinned.moments[10:])) > 1
    for moment in set(thinned.moments[10:].tolist()):
        steps, real = thinned.moments == moment, whole.commentary._history.tableau_at(moment)
        assert thinned.selected[steps].tolist() == whole.selected[real][: steps.sum()].tolist()
        assert thinned.prices[steps] == pytest.approx(whole.prices[real][: steps.sum()], abs=1e-4)
    needed = thinned.selected[thinned.in_result]
    (kernel := Kernel(matrix)).go_to(needed[needed != NONE].tolist())
    assert kernel.proved


def test_a_long_tableau_search_keeps_a_bounded_trace():
    trace = searched("unguided", ENDLESS_PROBLEM, 500_000, most_rows=1_000).trace()
    assert 1_000 < len(trace.selected) < 25_000 and trace.moments[-1] > 400_000


def test_a_tableau_too_large_to_replay_is_told_from_its_log(monkeypatch):
    rows = TraceRows(searched("unguided", pigeons(4), 2_000).trace())
    replayed = [row for row in rows.told(rows.chosen) if row.rule == "extension"]
    monkeypatch.setattr("d2p.engines.tableau.commentary._MOST_STEPS", 0)
    assert rows.told([row.row for row in replayed]) == replayed != []
    assert "too many to replay" in rows.account(replayed[0].row).reason


@pytest.mark.parametrize("planner", ["unguided", "paths"])
def test_terms_that_double_are_told_briefly(planner):
    rows = TraceRows(searched(planner, GROWING, 300 if planner == "unguided" else 5_000).trace())
    assert max(len(row.text) for row in rows.told(rows.chosen[-40:])) <= 601


def test_the_instances_that_are_lit_are_those_of_the_proof():
    result = d2p.prove(example("puzzles/socrates"), planner="paths", trace=True)
    rows = TraceRows(result.trace)
    lit = {frozenset(one.literals) for one in result.trace.commentary.choices(rows.needed)}
    used = [step for lemma in result.proof.lemmas for step in lemma.steps if isinstance(step, Use)]
    assert lit == {frozenset(step.literals) for step in used if step.premise >= 0} and len(lit) == 3


def test_an_instance_connects_with_its_parents_and_passes_over_only_later_ones():
    trace = searched("paths", ENDLESS, 20_000).trace()
    choices = trace.commentary.choices(range(len(trace.selected)))
    assert sum(bool(one.parents) for one in choices) > 10
    for literals, parent in [(one.literals, choices[row]) for one in choices for row in one.parents]:
        assert {literal.negated() for literal in literals} & set(parent.literals)
    rivals = [(row, rival) for row, account in accounts(trace).items() for rival in account.passed_over]
    assert rivals and all(trace.moments[rival.row] > trace.moments[row] for row, rival in rivals)


@pytest.mark.parametrize("strategy", [0, 1, 3])
def test_saturation_passes_over_nothing_cheaper_than_it_picks(strategy):
    trace, compared = searched("saturation", ENDLESS, 100_000, strategy).trace(), 0
    for row, (reason, _, rivals) in accounts(trace).items():
        assert all(rival.row == NONE or rival.row > row for rival in rivals)
        if "est waiting clause" in reason and "oldest" not in reason:
            price = float(reason.split(", at ")[1].split(". ")[0].rstrip("."))
            assert all(rival.price >= price - 0.01 * abs(price) for rival in rivals)
            compared += len(rivals)
    assert compared > 50


def test_a_clause_that_was_never_kept_is_drawn_as_it_would_have_been():
    early, late = (searched("saturation", ENDLESS, limit, 3).trace() for limit in (1_000, 100_000))
    later = accounts(late._replace(selected=early.selected))
    pairs = [
        (before.choice, after.choice)
        for row, account in accounts(early).items()
        for before, after in zip(account.passed_over, later[row].passed_over, strict=True)
        if before.row == NONE != after.row and before.choice.parents == after.choice.parents
    ]
    assert pairs and all(before.literals == after.literals for before, after in pairs)


def test_restarts_tell_the_last_search_in_the_time_of_all():
    engine = searched("saturation", ENDLESS, 400_000, -1)
    trace = engine.trace()
    assert engine.counters()["restarts"] == 1 and "2 searches" in trace.omission
    assert 300_000 < trace.moments[0] < trace.moments[-1] <= engine.inferences_spent


def test_only_a_search_of_all_models_rules_sizes_out():
    every = searched("countermodels", ENDLESS, 50_000)
    assert f"sizes 1 to {every.counters()['sizes ruled out']} are ruled out" in every.trace().established
    assert not searched("countermodels", ENDLESS, 50_000, 1).trace().established
