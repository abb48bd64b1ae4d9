import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import d2p
from d2p.model.networks import load_model
from d2p.paths import SHIPPED_MODEL
from d2p.training.config import LossWeights, ReplayConfig
from d2p.training.launch import change_plan, new_run
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset, preset_names
from d2p.training.replay import ReplayBuffer, Solution
from d2p.training.snapshot import read_snapshot
from d2p.training.tasks import split_problems
from tests.runs import changed, history


def test_training_lowers_every_reconstruction_and_the_price_loss(trained, preset):
    run = trained("run", load_preset(preset, iterations=5, train_steps=16))
    first, *_, last = run.metrics()
    for name in ("loss_goal", "loss_action", "loss_summary", "loss_next_goal", "loss_binding", "loss_price"):
        assert last[name] < 0.8 * first[name], name
    assert {f"loss_{name}" for name in LossWeights.model_fields} <= set(first)
    assert {"dream_return", "proved_held_out", "proved_held_out_unguided", "proved_mcts"} <= set(first)
    assert last["proofs"] == sum(count for name, count in last.items() if name.startswith("proofs_"))
    assert any(sample.goal == sample.decoded for sample in run.reconstructions())
    assert d2p.prove(d2p.parse("fof(c, conjecture, p => p)."), planner="mcts", model=run.path).proof


@pytest.mark.parametrize("mode", ["batched", "a3c"])
def test_a_dream_trains_the_actor_the_critic_and_the_prices_but_not_the_world(
    tmp_path, problems, preset, executor, mode
):
    config = changed(load_preset(preset), "dream", mode=mode, every=1000)
    trainer = Trainer(new_run(tmp_path / "run", config, problems), executor)
    trainer.iterate()
    model = trainer.learner.model
    before = {name: weight.clone() for name, weight in model.named_parameters()}
    assert "dream_actor" in trainer.learner.dream(np.random.default_rng(0))
    moved = {
        ".".join(name.split(".")[1:3])
        for name, w in model.named_parameters()
        if not torch.equal(w, before[name])
    }
    assert moved == {"behaviour.actor", "behaviour.critic"}
    assert trainer.learner.tensors()["dreamed.query_in"].abs().sum() > 0


def test_episodes_can_be_collected_by_the_prolog_engine(trained, preset):
    config = load_preset(preset, iterations=2)
    runs = [trained(engine, changed(config, "queries", engine=engine)) for engine in ("kernel", "prolog")]
    assert history(runs[0]) == history(runs[1])


def test_a_run_of_prices_alone_can_start_a_whole_one(tmp_path, problems, preset, trained, executor):
    config = load_preset(preset, iterations=2)
    prices = trained("prices", changed(config, "model", world=False))
    with pytest.raises(d2p.D2PError, match="prices only"):
        d2p.prove(d2p.parse("fof(c, conjecture, p)."), planner="mcts", model=prices.path)
    whole = new_run(tmp_path / "whole", config, problems, start_from=str(prices.path))
    model = Trainer(whole, executor).learner.model
    assert torch.equal(model.structure["query_in"], load_model(prices.path).structure["query_in"])
    assert {proof.key for proof in whole.proofs()} == {proof.key for proof in prices.proofs()} != set()


def test_any_preset_fine_tunes_any_checkpoint(trained, preset, model):
    run = trained("run", load_preset(preset, iterations=1), start_from=str(SHIPPED_MODEL))
    before, after = model.structure["query_in"], load_model(run.path).structure["query_in"]
    assert 0 < (after - before).norm() < 0.1 * before.norm()


def test_a_stage_goes_on_from_the_weights_and_the_proofs_of_the_last(tmp_path, problems, preset, executor):
    stages = [
        {"iterations": 2, "model": {"world": False}},
        {"iterations": 1, "losses": {"price": 0, "imitation": 0}},
    ]
    config = load_preset(preset, stages=stages, checkpoint_seconds=0, weight_decay=0)
    run = new_run(tmp_path / "run", changed(config, "dream", mode="off"), problems)
    Trainer(run, executor).train()
    assert [(line["stage"], "loss_goal" in line) for line in run.metrics()] == [(0, False)] * 2 + [(1, True)]
    assert run.metrics()[2]["proofs"] >= run.metrics()[1]["proofs"] > 0
    prices, whole = (load_model(run.checkpoints()[step]) for step in (4, 6))
    assert torch.equal(prices.structure["query_in"], whole.structure["query_in"])
    assert run.status().state == "finished"
    change_plan(run, minutes=20, iterations=4)
    assert Trainer(run, executor).train().iteration == 4


def test_full_is_the_two_presets_of_the_shipped_model_in_turn():
    for index, name in enumerate(["mizar-prices", "mizar"]):
        stage = load_preset("full").of_stage(index)
        assert stage.model_copy(update={"iterations": None}) == load_preset(name)


def test_tensorboard_shows_each_step_once(trained, preset, executor):
    run = trained("run", load_preset(preset, iterations=1))
    run.append_metrics({"step": 4, "loss": 0.0})
    change_plan(run, iterations=2)
    Trainer(run, executor).train()
    events = EventAccumulator(str(run.path / "tensorboard")).Reload().Scalars("loss/price")
    assert [(e.step, e.value) for e in events] == [
        (m["step"], pytest.approx(m["loss_price"])) for m in run.metrics()
    ]


def test_seeds_share_their_held_out_problems_but_an_older_run_keeps_its_own(tmp_path, problems, preset):
    runs = [new_run(tmp_path / str(seed), load_preset(preset, seed=seed), problems) for seed in (1, 2)]
    assert split_problems(runs[0].plan()) == split_problems(runs[1].plan())
    file = runs[1].path / "run.json"
    file.write_text(file.read_text().replace('"split_seed": 0,', ""))
    assert runs[1].plan().config.split_seed == 2
    assert split_problems(runs[0].plan()) != split_problems(runs[1].plan())


def test_a_copy_of_a_training_problem_is_not_held_out(tmp_path, problems, preset):
    plan = new_run(tmp_path / "run", load_preset(preset), problems).plan()
    training, held_out = split_problems(plan)
    copied, other = held_out
    held_out[copied].write_text("% Another comment\n" + next(iter(training.values())).read_text())
    assert split_problems(plan) == (training, {other: held_out[other]})


def test_a_seeded_tenth_is_held_out(tmp_path, problems, preset):
    training, held_out = split_problems(new_run(tmp_path / "run", load_preset(preset), problems).plan())
    assert (len(training), len(held_out), set(training) & set(held_out)) == (18, 2, set())


def test_the_replay_has_a_fixed_size_keeps_shortest_proofs_and_favours_them():
    replay = ReplayBuffer(ReplayConfig(proofs=2, attempts=100))
    for number in range(150):
        replay.add_attempt(f"failed {number}", [number])
    for name, length in (("a", 3), ("b", 3), ("b", 2), ("b", 4), ("c", 1)):
        replay.add_solution(name, Solution([0] * length, []))
    assert {name: len(found.actions) for name, found in replay.solutions.items()} == {"b": 2, "c": 1}
    assert list(replay.attempts) == [f"failed {number}" for number in range(50, 150)]
    batch = replay.sample(1_000, np.random.default_rng(0))
    assert 700 < sum(one.solution is not None for one in batch) < 800


def test_every_preset_loads_and_bad_settings_are_named(tmp_path):
    assert all(load_preset(name).minutes > 0 for name in preset_names())
    for text, cause in (
        ("learning_rat = 1", r"learning_rat: there is no such setting \(is it learning_rate"),
        ("queries.pryced = 1", "queries.pryced.*is it priced"),
        ("[[stages]]\ndream.horizn = 1", "stage 1: dream.horizn"),
        ("[[stages]]\nseed = 1", "sets seed"),
        ("[[stages]]\n[[stages]]", "stage 1 needs iterations or minutes"),
        ("preset = 'slow'", "slow is none of"),
        ("replay.attempts = 20", "a tenth"),
        ("= 1", "TOML"),
    ):
        (tmp_path / "bad.toml").write_text(text)
        with pytest.raises(d2p.D2PError, match=cause):
            load_preset(str(tmp_path / "bad.toml"))


def test_a_preset_builds_on_another_and_may_come_from_windows(tmp_path):
    (tmp_path / "mine.toml").write_text('preset = "quick"\r\n[queries]\r\npriced = 5\r\n', "utf-8-sig")
    assert load_preset(str(tmp_path / "mine.toml")) == changed(load_preset("quick"), "queries", priced=5)


def test_unreadable_problems_are_passed_over_unless_there_is_nothing_else(tmp_path, trained, preset, caplog):
    (folder := tmp_path / "set").mkdir()
    (folder / "bad.p").write_text("fof(")
    with pytest.raises(d2p.D2PError, match="no problem of the set can be used"):
        trained("one", load_preset(preset, iterations=1), str(folder))
    (folder / "good.p").write_text("fof(c, conjecture, p => p).")
    assert trained("two", load_preset(preset, iterations=1), str(folder)).metrics()[-1]["proofs"] == 1
    assert "Passing over bad" in caplog.text


def test_editing_problems_costs_a_run_their_proofs_and_no_others(tmp_path, trained, preset, executor):
    run = trained("run", load_preset(preset, iterations=1), valid="examples")
    before = set(read_snapshot(run.trainer_file).replay["solutions"])
    edited, removed, *untouched = sorted(before)
    (tmp_path / "problems" / f"{edited.split()[1]}.p").write_text("fof(c, conjecture, p).")
    (tmp_path / "problems" / f"{removed.split()[1]}.p").unlink()
    run.write_plan(run.plan()._replace(config=load_preset(preset, iterations=2, batch_problems=40)))
    Trainer(run, executor).train()
    assert before & set(read_snapshot(run.trainer_file).replay["solutions"]) == set(untouched)
