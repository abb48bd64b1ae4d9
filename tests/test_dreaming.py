"""Whole dreamed episodes, their replay, and the benchmarks of what they teach."""

import json

import numpy as np
import pytest
import torch

import d2p
from d2p.cli.main import main
from d2p.data.generators import write_generated
from d2p.data.sets import open_set
from d2p.engines.tableau import stepping
from d2p.engines.tableau.kernel import Kernel
from d2p.measure import token_rate
from d2p.measure.dreams_alone import Pupil
from d2p.measure.generalisation import LearningCurve, arm_config, savings
from d2p.model.checkpoint import read_checkpoint
from d2p.model.networks import load_model
from d2p.model.world.behaviour import options_of
from d2p.model.world.environment import DreamStepper, first_state, first_states, read_problems
from d2p.training.batches import cut_windows
from d2p.training.config import ReplayConfig, TrainConfig
from d2p.training.dreamed_episodes import DreamPosition, dream_episodes
from d2p.training.dreamed_search import dream_searches
from d2p.training.launch import change_plan, new_run
from d2p.training.learner import Learner
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset
from d2p.training.replay import Experience, FalseDream, ReplayBuffer, Solution
from d2p.training.replaying import replayed
from d2p.training.snapshot import read_snapshot
from d2p.training.tasks import Task, Tasks
from tests.helpers import credulous_model, matrix_of
from tests.inline import InlineExecutor
from tests.runs import TINY, changed

# Only `right` closes the second goal, but the matrix offers `wrong` too.
FORK = """cnf(goal, negated_conjecture, ~p(f(X)) | ~q(f(X))). cnf(fact, axiom, p(f(a))).
cnf(right, axiom, q(f(a))). cnf(wrong, axiom, q(f(b)))."""
START, FACT, RIGHT, WRONG = 5, 2, 3, 4


def only_dreams(preset, **settings):
    config = changed(load_preset(preset, **settings), "replay", first_problems=0)
    config = changed(config, "queries", priced=0, greedy=0, random=0, mcts=0)
    return changed(config, "dream", every=1, problems=8, horizon=24, unsolved_share=1)


def dreamed_lines(model, matrix):
    encoded, behaviour = read_problems(model, [matrix]), model.world.behaviour
    dreams = dream_episodes(
        encoded,
        [DreamPosition(*first_state(encoded), ())],
        lambda *offers: options_of(encoded, *offers).policy(behaviour),
        (behaviour, behaviour),
        changed(TrainConfig(), "dream", rollouts=32, temperature=50),
        np.random.default_rng(0),
    )
    return {proof.end.line for proof in dreams.proofs}


def test_a_dream_takes_only_the_actions_that_the_comparer_allows(model):
    matrix = matrix_of(FORK)
    assert dreamed_lines(model, matrix) == {(START, FACT, RIGHT)}
    assert dreamed_lines(credulous_model(), matrix) == {(START, FACT, RIGHT), (START, FACT, WRONG)}


def test_a_dreamed_search_backs_out_of_a_dead_end_and_stops_at_its_limit(model):
    matrix = matrix_of(FORK.replace("cnf(fact,", "cnf(astray, axiom, p(f(c))). cnf(fact,"))
    encoded = read_problems(model, [matrix, matrix_of(FORK.replace("q(f(a))", "q(f(c))"))])

    def first_offer_first(_, offers):
        return torch.stack([-torch.arange(3.0) - 1 for _ in offers])

    starts = [DreamPosition(*first, ()) for first in first_states(encoded, [0, 1])]
    assert dream_searches(encoded, starts, first_offer_first, 3) == []
    (end,) = dream_searches(encoded, starts, first_offer_first, 4)
    assert end.state.problem == 0 and replayed(Task("key", matrix), [end.line]).proofs == [end.line]
    assert dream_searches(encoded, starts[1:], first_offer_first, 1_000) == []


def test_training_replays_and_logs_the_proofs_of_its_dreamed_searches(tmp_path, preset, trained):
    write_generated("arithmetic", 4, 0, folder := tmp_path / "arithmetic")
    proved = []
    for steps in (0, 30):
        config = changed(only_dreams(preset, iterations=1), "dream", horizon=2, search_steps=steps)
        run = trained(f"of {steps}", config, str(folder), InlineExecutor(), start_from="shipped")
        proved.append([one.planner for one in run.proved()])
    assert len(proved[0]) < len(proved[1]) and set(proved[1]) == {"dreaming"}


@pytest.mark.parametrize(("action", "proved"), [(RIGHT, True), (WRONG, False)])
def test_a_step_whose_literals_still_differ_ends_the_dream(model, action, proved):
    dream = DreamStepper(model, matrix_of(FORK))
    assert all(map(dream.force, (START, FACT, action)))
    assert (dream.proved, dream.legal_actions()) == (proved, [])


def test_no_lemma_rescues_a_dream_that_repeats_its_path(model):
    clauses = "~p | ~q", "p | ~r | ~r2", "r", "r2 | ~r | ~p"
    matrix = matrix_of("".join(f"cnf(c{n}, axiom, {clause})." for n, clause in enumerate(clauses)))
    real, dream = Kernel(matrix), DreamStepper(model, matrix)
    for stepper in (real, dream):
        stepper.go_to([matrix.first_start, 2, 5, 6])
    assert real.state().dead_end and dream.state().slots == real.state().slots


def test_a_replay_finds_where_each_dream_left_reality_and_counts_every_step():
    lines = [(START, FACT, WRONG), (START, FACT, RIGHT), (START,), (START, FACT, WRONG, FACT)]
    found = replayed(Task("key", matrix_of(FORK)), lines)
    assert found.proofs == [(START, FACT, RIGHT)]
    assert found.false_dreams == [FalseDream("key", [START], None), FalseDream("key", [START, FACT], WRONG)]
    assert found.real_steps == 4


def test_a_false_dream_is_learned_from_at_the_step_where_it_left_reality(tmp_path):
    (file := tmp_path / "fork.p").write_text(FORK)
    tasks, config = Tasks({"fork": file}, 1), TrainConfig(batch_problems=1, unroll=1)
    dream = FalseDream(tasks.get("fork").key, [START, FACT], WRONG)
    batch = [Experience(dream.problem, None, None, dream)]
    (window,) = cut_windows([tasks.get("fork")], batch, config, np.random.default_rng(0))
    assert (window.before, window.actions, window.refused) == ([START], [FACT], WRONG)

    replay = ReplayBuffer(ReplayConfig(false_dream_share=1))
    replay.false_dreams += [dream] * 50
    learners = [Learner(m.requires_grad_(), config, tasks, replay) for m in (load_model(), credulous_model())]
    sound, fooled = (one.train_world_model(1, np.random.default_rng(0))["loss_mask"] for one in learners)
    assert fooled > 1 > 10 * sound


def test_false_dreams_have_a_fixed_number_and_their_share_of_a_batch():
    replay = ReplayBuffer(ReplayConfig(false_dreams=100))
    replay.add_solution("proved", Solution([0], []))
    replay.add_false_dreams(FalseDream(f"false {number // 2}", [1], None) for number in range(300))
    assert 150 < sum(bool(one.false_dream) for one in replay.sample(1_000, np.random.default_rng(0))) < 250
    assert not any(one.false_dream for one in replay.sample(100, np.random.default_rng(0), proved_only=True))
    replay.forget("false 149")
    (again := ReplayBuffer(ReplayConfig())).restore(json.loads(json.dumps(replay.to_json())), bool)
    assert again.false_dreams == replay.false_dreams and len(again.false_dreams) == 99


def test_a_run_that_only_dreams_finds_checked_proofs_and_counts_their_replays(tmp_path, preset, trained):
    write_generated("arithmetic", 12, 0, folder := tmp_path / "arithmetic")
    config = only_dreams(preset, iterations=1)
    run = trained("run", config, str(folder), InlineExecutor(), start_from="shipped")
    (line,) = run.metrics()
    assert {one.planner for one in [*run.proofs(), *run.proved()]} == {"dreaming"}
    assert line["proofs_dreaming"] == len(run.proved()) == line["problems_proved"]
    assert line["real_steps"] >= sum(len(proof.actions) for proof in run.proofs())
    for name, *_ in run.proved():
        assert d2p.check(d2p.load(folder / f"{name}.p"), run.proof_file(name).read_text())


def test_a_false_proof_is_never_logged_and_stays_in_the_dataset_across_a_resume(tmp_path, preset):
    (file := tmp_path / "false.p").write_text(FORK.replace("q(f(a))", "q(f(c))"))
    (tmp_path / "credulous").mkdir()
    credulous_model().checkpoint().write(tmp_path / "credulous")
    config = changed(only_dreams(preset, iterations=1), "dream", rollouts=32, temperature=50)
    run = new_run(tmp_path / "run", config, str(file), start_from=str(tmp_path / "credulous"))
    Trainer(run, InlineExecutor()).train()
    (line,), kept = run.metrics(), read_snapshot(run.trainer_file).replay["false_dreams"]
    assert (line["dream_real"], line["proofs"], run.proved()) == (0, 0, [])
    assert line["dream_proved"] > 0.5 and line["dream_return"] < 0.3
    assert {(*actions, refused) for _, actions, refused in kept} == {(START, FACT, a) for a in (RIGHT, WRONG)}
    change_plan(run, iterations=2)
    Trainer(run, InlineExecutor()).train()
    assert read_snapshot(run.trainer_file).replay["false_dreams"][: len(kept)] == kept


def test_a_rate_of_zero_leaves_all_but_the_world_model_bit_for_bit(preset, trained):
    config = load_preset(preset, iterations=1, structure_learning_rate=0)
    after = read_checkpoint(trained("run", config, executor=InlineExecutor(), start_from="shipped").path)
    moved = {name for name, w in read_checkpoint().weights.items() if (w != after.weights[name]).any()}
    assert {name.partition(".")[0] for name in moved} == {"world_model"}


@pytest.mark.parametrize("weight", [0, 1])
def test_fresh_prices_learn_in_frozen_dreams_with_the_calculus_out_of_reach(
    tmp_path, model, preset, monkeypatch, weight
):
    """With no imitation of the dreamed proofs, only the actor-critic can have moved them."""
    (file := tmp_path / "ways.p").write_text(FORK + "cnf(astray, axiom, p(f(c))).")
    for name in ("apply_action", "legal_connections", "spell_out"):
        monkeypatch.delattr(stepping, name)
    config = changed(load_preset(preset, price_steps=1), "dream", horizon=8, rollouts=16, price_weight=weight)
    config = changed(config, "losses", price=1e-20)
    pupil = Pupil(model, config, Tasks({"ways": file}, 1))
    before = pupil.learner.model.structure["query_out"].clone()
    pupil.iterate()
    assert [solution.actions[1:] for solution in pupil.replay.solutions.values()] == [[FACT, RIGHT]]
    is_moved = not torch.allclose(pupil.learner.model.structure["query_out"], before, rtol=1e-4, atol=1e-6)
    assert is_moved == bool(weight)


def test_dreaming_must_stay_as_good_as_the_other_arms_end_to_have_reached_it():
    dreaming = LearningCurve(
        "a", [1, 2, 3, 4], np.array([10, 20, 30, 40]), np.array([[9, 4, 8, 9], [9, 6, 8, 9]])
    )
    others = [LearningCurve("b", [4], np.array([120]), np.array([[final], [final]])) for final in (7, 10)]
    assert [savings(dreaming, other)["share"] for other in others] == [0.25, None]


def test_the_arms_of_the_claims_get_equal_updates_and_count_their_real_steps(
    tmp_path, problems, capsys, monkeypatch
):
    monkeypatch.setattr("d2p.executor.open_executor", InlineExecutor)
    monkeypatch.setattr("d2p.measure.planning.simulation_speeds", lambda *_: [])
    settings = TINY.replace("inferences = 500, s", "real_steps = 15, s").replace("s = 10", "s = 0")
    (short := tmp_path / "short.toml").write_text(f"iterations = 2\nprice_steps = 1\n{settings}")
    arguments = f"bench claims {problems} --train {problems} --preset {short} --problems 3 --seeds 1 --json"
    assert main([*arguments.split(), "--plot", str(plot := tmp_path / "plots" / "claims.svg")]) == 0
    rows = json.loads(capsys.readouterr().out)["generalisation"]
    assert [row["updates"] for row in rows] == [4, 8] * 3
    assert [row["real steps"] for row in rows[1::2]] == pytest.approx([30, 30, 300], abs=6)
    assert "real steps" in plot.read_text() and "no dreams" in plot.read_text()


def test_a_preset_with_no_limit_on_real_steps_is_refused_by_the_claims(preset):
    with pytest.raises(d2p.D2PError, match="real_steps"):
        arm_config(load_preset(preset, iterations=2), "b", 0)


def test_goals_are_lost_as_their_tokens_are_allowed_fewer_nats(tmp_path, problems, capsys, monkeypatch):
    monkeypatch.setattr(token_rate, "BUDGETS", (1,))
    arguments = f"bench latents {problems} --train {problems} --updates 60 --json --plot".split()
    assert main([*arguments, str(tmp_path)]) == 1 and ".svg" in capsys.readouterr().err
    assert main([*arguments, str(tmp_path / "latents.svg")]) == 0
    shipped, starved = json.loads(capsys.readouterr().out)["accuracy"]
    assert shipped["goal_nats_per_token"] <= 30 and shipped["goal_exact"] >= 0.97
    assert starved["goal_nats_per_token"] < 10 and starved["goal_exact"] < 0.5


def test_the_benchmark_of_dreams_alone_sets_them_beside_no_prices_and_the_models(tmp_path, problems, capsys):
    (short := tmp_path / "short.toml").write_text(f"iterations = 2\nprice_steps = 1\n{TINY}")
    assert main(f"bench dreams {problems} --train {problems} --preset {short} --json".split()) == 0
    rows = json.loads(capsys.readouterr().out)
    assert [row["prices"] for row in rows] == ["unguided", "the model's", "from dreams", "from dreams"]
    assert {row["of"] for row in rows} == {len(open_set(problems))} and rows[0]["times unguided"] == 1
