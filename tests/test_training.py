import json
import signal
import subprocess
import time

import numpy as np
import pytest
import torch

import d2p
from d2p.data.generators import write_generated
from d2p.measure.generalisation import compare_arms
from d2p.model.networks import load_model
from d2p.training.config import LossWeights, ReplayConfig, load_preset, preset_names
from d2p.training.launch import new_run
from d2p.training.loop import Trainer, split_problems
from d2p.training.replay import Replay, Solution
from d2p.training.run_folder import RunFolder
from d2p.training.snapshot import read_snapshot
from d2p.training.tasks import Tasks
from tests.helpers import D2P, run_d2p

TINY = """
train_steps = 2
batch_problems = 3
validation_problems = 2
model = {structure_width = 16, structure_layers = 2, width = 32, latent = 24, meta_features = true}
queries = {priced = 3, greedy = 2, random = 1, inferences = 500, simulations = 8, step_limit = 8}
replay = {first_problems = 10, first_inferences = 500}
dream = {every = 2, problems = 2, horizon = 2}
"""


@pytest.fixture
def problems(tmp_path):
    write_generated("sets", 20, 0, tmp_path / "problems")
    return str(tmp_path / "problems")


@pytest.fixture
def preset(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    return str(tmp_path / "tiny.toml")


def changed(config, part, **values):
    return config.model_copy(update={part: getattr(config, part).model_copy(update=values)})


def trained(folder, config, problems, **options):
    run = new_run(folder, config, problems, **options)
    Trainer(run).train()
    return run


def weights(run):
    return torch.cat([weight.flatten() for weight in load_model(run.path).parameters()])


def assert_steps_increase(run):
    steps = [line["step"] for line in run.metrics()]
    assert steps == sorted(set(steps)) != []


def test_training_lowers_every_reconstruction_and_the_price_loss(tmp_path, problems, preset):
    run = trained(tmp_path / "run", load_preset(preset, iterations=5, train_steps=16), problems)
    first, *_, last = run.metrics()
    for name in ("loss_goal", "loss_action", "loss_summary", "loss_next_goal", "loss_binding", "loss_price"):
        assert last[name] < 0.8 * first[name], name
    assert {f"loss_{name}" for name in LossWeights.model_fields} <= set(first)
    assert {"dream_return", "proved_held_out", "proved_mcts"} <= set(first)
    assert d2p.prove(d2p.parse("fof(c, conjecture, p => p)."), planner="mcts", model=run.path).proof


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(tmp_path, problems, preset):
    config = load_preset(preset, iterations=3)
    whole = trained(tmp_path / "whole", config, problems)
    parts = trained(tmp_path / "parts", config.model_copy(update={"iterations": 1}), problems)
    parts.append_metrics({"step": 4, "left by": "a process that was killed before it saved"})
    parts.write_plan(parts.plan()._replace(config=config))
    Trainer(parts).train()
    assert [line["loss"] for line in parts.metrics()] == [line["loss"] for line in whole.metrics()]
    assert torch.equal(weights(parts), weights(whole))


@pytest.mark.parametrize("mode", ["batched", "a3c"])
def test_a_dream_trains_the_actor_the_critic_and_the_prices_but_not_the_world(
    tmp_path, problems, preset, mode
):
    config = changed(load_preset(preset), "dream", mode=mode, every=1000)
    trainer = Trainer(new_run(tmp_path / "run", config, problems))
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


def test_episodes_can_be_collected_by_the_prolog_engine(tmp_path, problems, preset):
    config = load_preset(preset, iterations=1)
    runs = [
        trained(tmp_path / e, changed(config, "queries", engine=e), problems) for e in ("kernel", "prolog")
    ]
    assert torch.equal(*map(weights, runs))


def test_a_run_of_prices_alone_can_start_a_whole_one(tmp_path, problems, preset):
    config = load_preset(preset, iterations=2)
    prices = trained(tmp_path / "prices", changed(config, "model", world=False), problems)
    with pytest.raises(d2p.D2PError, match="prices only"):
        d2p.prove(d2p.parse("fof(c, conjecture, p)."), planner="mcts", model=prices.path)
    trainer = Trainer(new_run(tmp_path / "whole", config, problems, start_from=str(prices.path)))
    assert torch.equal(
        trainer.learner.model.structure["query_in"], load_model(prices.path).structure["query_in"]
    )
    with pytest.raises(d2p.D2PError, match="structure_"):
        new_run(tmp_path / "wider", load_preset("default"), problems, start_from=str(prices.path))


def test_a_seeded_tenth_is_held_out(tmp_path, problems, preset):
    training, held_out = split_problems(new_run(tmp_path / "run", load_preset(preset), problems).plan())
    assert (len(training), len(held_out), set(training) & set(held_out)) == (18, 2, set())


def test_the_replay_has_a_fixed_size_keeps_shortest_proofs_and_favours_them():
    replay = Replay(ReplayConfig(proofs=2, attempts=100))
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
        ("learning_rat = 1", "learning_rat"),
        ("replay.attempts = 20", "a tenth"),
        ("= 1", "TOML"),
    ):
        (tmp_path / "bad.toml").write_text(text)
        with pytest.raises(d2p.D2PError, match=cause):
            load_preset(str(tmp_path / "bad.toml"))


def test_the_arms_of_the_claims_get_equal_updates_and_real_steps(problems, preset):
    config = changed(load_preset(preset, iterations=2), "queries", priced=0, mcts=0, greedy=12, real_steps=15)
    tasks = Tasks(d2p.data.sets.open_set(problems), 20)
    rows = compare_arms(config, problems, problems, [tasks.get(name) for name in tasks.names[:4]], "abc", 1)
    assert [row["updates"] for row in rows] == [2, 4] * 3
    assert np.ptp([row["real steps"] for row in rows[1::2]]) <= 2


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes_and_minutes_total_across_resumes(
    tmp_path, problems, preset, interruption
):
    run = RunFolder(tmp_path / "run")
    with subprocess.Popen([*D2P, "train", problems, "--out", run.path, "--preset", preset]) as process:
        try:
            while len(run.metrics()) < 3 and process.poll() is None:
                time.sleep(0.1)
            assert "already being trained" in run_d2p("train", "--resume", run.path).stderr
        finally:
            process.send_signal(interruption)
    assert process.returncode == (0 if interruption == signal.SIGINT else -signal.SIGKILL)
    assert "already holds a run" in run_d2p("train", problems, "--out", run.path).stderr
    before = run.metrics()[-1]
    minutes = (before["seconds"] + 1) / 60
    assert run_d2p("train", "--resume", run.path, "--minutes", minutes).returncode == 0
    assert_steps_increase(run)
    assert run.metrics()[-1]["seconds"] >= 60 * minutes - 0.001
    assert json.loads((run.path / "run.json").read_text())["format_version"] == 1


def test_unreadable_problems_are_passed_over_unless_there_is_nothing_else(tmp_path, preset, caplog):
    (folder := tmp_path / "set").mkdir()
    (folder / "bad.p").write_text("fof(")
    with pytest.raises(d2p.D2PError, match="no problem of the set can be used"):
        trained(tmp_path / "one", load_preset(preset, iterations=1), str(folder))
    (folder / "good.p").write_text("fof(c, conjecture, p => p).")
    assert (
        trained(tmp_path / "two", load_preset(preset, iterations=1), str(folder)).metrics()[-1]["proofs"] == 1
    )
    assert "Passing over bad" in caplog.text


def test_editing_problems_costs_a_run_their_proofs_and_no_others(tmp_path, problems, preset):
    config = load_preset(preset, iterations=1)
    run = trained(tmp_path / "run", config, problems, valid="examples")
    before = set(read_snapshot(run.trainer_file, {})["replay"]["solutions"])
    edited, removed, *untouched = sorted(before)
    (tmp_path / "problems" / f"{edited.split()[1]}.p").write_text("fof(c, conjecture, p).")
    (tmp_path / "problems" / f"{removed.split()[1]}.p").unlink()
    run.write_plan(run.plan()._replace(config=load_preset(preset, iterations=2, batch_problems=40)))
    Trainer(run).train()
    assert before & set(read_snapshot(run.trainer_file, {})["replay"]["solutions"]) == set(untouched)
