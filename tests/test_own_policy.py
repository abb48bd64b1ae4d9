"""What researchers bring and take away: their own policies, tables of traces and embeddings, and seeds."""

import csv
import subprocess
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from pyarrow import parquet

import d2p
from d2p.measure.results import read_results
from tests.helpers import ENDLESS, example, run_d2p, text_of
from tests.test_docs import blocks_of

SOURCE = blocks_of("extending.md")[0]
GROUP = example("groups/right_inverse")
SOCRATES = example("puzzles/socrates")


@pytest.fixture
def short():
    exec(SOURCE, names := {})
    return names["Short"]()


@pytest.fixture
def few(tmp_path):
    (folder := tmp_path / "few").mkdir()
    (folder / "socrates.p").write_text(text_of(SOCRATES))
    (folder / "inverse.p").write_text(text_of(GROUP))
    (folder / "false.p").write_text("fof(a, axiom, p(a)). fof(goal, conjecture, p(b)).")
    return folder


def test_the_worked_example_is_short():
    assert len(SOURCE.splitlines()) < 40


@pytest.mark.parametrize("planner", ["priced", "paths", "saturation", "auto", "mcts", "greedy"])
def test_the_worked_example_guides_each_search(short, planner):
    problem = SOCRATES if planner in ("priced", "mcts", "greedy") else GROUP
    assert d2p.prove(problem, planner=planner, policy=short, inferences=3_000_000).proved


@pytest.mark.parametrize("planner", ["priced", "paths", "saturation"])
def test_an_own_policy_changes_what_is_selected(short, planner):
    own, model = (
        d2p.prove(GROUP, planner=planner, policy=policy, inferences=20_000, trace=True).trace
        for policy in (short, None)
    )
    assert own.prices.tolist() != model.prices.tolist()


def test_an_own_judge_chooses_the_moves():
    problem = d2p.parse("cnf(a, axiom, p). cnf(b, axiom, q). cnf(c, axiom, ~p). cnf(d, axiom, ~q).")
    for sign, used in ((1, ["b", "d"]), (-1, ["a", "c"])):
        policy = SimpleNamespace(judge=lambda _, state, sign=sign: (sign * np.array(state.legal), 0.5))
        assert d2p.prove(problem, planner="greedy", policy=policy).proof.axioms_used == used


def test_own_shares_choose_the_engine():
    for planner in ("paths", "saturation"):

        def shares(_, weights, planner=planner):
            return {name: 1 if name.startswith(planner) else 1e-6 for name in weights}

        result = d2p.prove(example("groups/exponent_two"), policy=SimpleNamespace(shares=shares))
        assert result.proved and result.strategy[0].startswith(planner)


@pytest.mark.parametrize(
    ("planner", "methods", "cause"),
    [
        ("paths", {}, "needs one of the methods"),
        ("unguided", {"judge": None}, "not unguided"),
        ("priced", {"connection_prices": lambda _, p: p._replace(starts=[])}, "starts must have the shape"),
        ("priced", {"connection_prices": lambda _, p: p._replace(starts=-p.starts)}, "finite and positive"),
        ("paths", {"instance_prices": lambda _, p: p._replace(keys=p.keys[1:])}, "keys must have the shape"),
        ("paths", {"instance_prices": lambda _, p: p.clauses}, "must return InstancePrices"),
        ("saturation", {"clause_prices": lambda _, p: p._replace(output=p.output * np.nan)}, "be finite"),
        ("auto", {"shares": lambda *_: {"paths": 1}}, "a weight for each strategy"),
        ("mcts", {"judge": lambda *_: 1 / 0}, "judge failed at line .*ZeroDivisionError"),
        ("mcts", {"judge": lambda *_: [1]}, "scores and a value"),
    ],
)
def test_a_faulty_policy_is_refused_with_the_cause(planner, methods, cause):
    with pytest.raises(d2p.D2PError, match=cause):
        d2p.prove(d2p.parse(ENDLESS), planner=planner, policy=SimpleNamespace(**methods), inferences=100_000)


def test_eval_takes_a_policy_and_starts_again_when_it_changes(tmp_path, few):
    file, out = tmp_path / "short.py", tmp_path / "out.jsonl"
    stamps = []
    for source in (SOURCE, SOURCE.replace("0.5", "2.0")):
        file.write_text(source)
        done = run_d2p("eval", few, "--policy", f"{file}:Short", "--inferences", "1000000", "--out", out)
        assert "Proved 2 of 3" in done.stdout
        stamps.append(read_results(out)[0]["conditions"]["policy"])
    assert stamps[0] != stamps[1]
    refused = run_d2p("prove", few / "socrates.p", "--policy", f"{file}:Long")
    assert "has no Long" in refused.stderr and "Traceback" not in refused.stderr


def test_a_seed_changes_only_the_searches_that_draw_at_random():
    def counters(seed):
        return d2p.prove(d2p.parse(ENDLESS), planner="paths", inferences=500_000, seed=seed).counters

    assert counters(1) == counters(1) != counters(2)


def test_a_table_gives_the_range_over_seeds_as_csv_and_latex(tmp_path, few):
    table, tabular = tmp_path / "table.csv", tmp_path / "table.tex"
    options = ["--planners", "auto", "unguided", "--inferences", "300000", "--seeds", "2"]
    run_d2p("bench", "table", few, *options, "--csv", table, "--latex", tabular)
    auto = next(csv.DictReader(table.open()))
    column = "few (3), 300,000 inferences"
    assert [auto[f"{column}, {name}"] for name in ("mean", "min", "max")] == ["2.0", "2", "2"]
    assert auto[f"{column}, disproved, mean"] == "1.0"
    page = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    subprocess.run(["pdflatex", "-halt-on-error", "-jobname=page", page], cwd=tmp_path, check=True)


def test_the_traces_of_a_set_are_one_table(tmp_path, few):
    run_d2p("data", "traces", few, "--planner", "saturation", "--out", file := tmp_path / "traces.parquet")
    rows = [row for row in parquet.read_table(file).to_pylist() if row["problem"] == "inverse"]
    trace = d2p.prove(GROUP, planner="saturation", trace=True).trace
    assert [row["in_result"] for row in rows] == trace.in_result.tolist()
    assert rows[-1]["clause"] == "$false" and rows[-1]["status"] == "Theorem"
    assert all(premise < row["row"] for row in rows for premise in row["premises"])


def test_the_embeddings_of_a_set_are_those_of_embed(tmp_path, few):
    done = run_d2p("data", "embeddings", few, "--out", file := tmp_path / "vectors.parquet")
    assert "Passing over false: no proof was found" in done.stderr
    rows = [row for row in parquet.read_table(file).to_pylist() if row["problem"] == "socrates"]
    (stepper := d2p.stepper(SOCRATES)).go_to(d2p.prove(SOCRATES).actions[:1])
    state, goal = (row for row in rows if row["step"] == 1)
    assert state["goal"] is None and "mortal" in goal["goal"]
    assert np.allclose(state["vector"], d2p.embed(stepper).state, atol=1e-4)


def test_a_batch_is_embedded_as_each_by_itself():
    steppers = [d2p.stepper(problem) for problem in (SOCRATES, GROUP, SOCRATES)]
    for stepper in steppers[1:]:
        stepper.step(stepper.legal_actions()[0])
    for together, alone in zip(d2p.embed(steppers), map(d2p.embed, steppers), strict=True):
        assert all(np.allclose(*pair, atol=1e-4) for pair in zip(together, alone, strict=True))


@pytest.mark.parametrize("kind", [gymnasium.vector.AsyncVectorEnv, gymnasium.vector.SyncVectorEnv])
def test_vector_environments_work_with_their_default_arguments(kind):
    vector, single = kind([lambda: d2p.make_env(SOCRATES)] * 2), d2p.make_env(SOCRATES)
    vector.reset(seed=0), single.reset(seed=0)
    for action in d2p.prove(SOCRATES).actions:
        (batch, rewards, *_), (alone, *_) = vector.step(np.array([action] * 2)), single.step(action)
        assert batch in vector.observation_space
        for name in ("slots", "tokens"):
            rows = len(alone[name])
            assert (batch[name][:, :rows] == alone[name]).all() and not batch[name][:, rows:].any()
    vector.close()
    assert rewards.tolist() == [1, 1]
