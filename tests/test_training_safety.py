"""Whatever stops a run, resuming it ends exactly where an unbroken run does."""

import errno
import itertools
import json
import multiprocessing
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
import torch

import d2p
from d2p.data.sets import open_set
from d2p.engines.tableau.episodes import checked_proof
from d2p.executor import open_executor
from d2p.model.networks import load_model
from d2p.system.workspace import runs_folder
from d2p.training import learner
from d2p.training.history import thinned
from d2p.training.launch import change_plan, new_run, train_in_background
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset
from d2p.training.run_folder import RunFolder
from tests import inline
from tests.helpers import D2P, matrix_of, run_d2p
from tests.jobs import own_pid
from tests.runs import changed, history, wait_until, weights


@pytest.fixture
def pair(tmp_path, problems):
    """A run that was never disturbed, and a new one with the same plan."""

    def make(config):
        whole, new = (new_run(tmp_path / name, config, problems) for name in ("whole", "new"))
        inline.train(whole.path)
        return whole, new

    return make


def test_twenty_kills_at_random_moments_lose_no_proof_and_double_no_metric(pair, preset):
    stages = [{"iterations": 4, "model": {"world": False}}, {}]
    whole, run = pair(
        load_preset(preset, iterations=26, checkpoint_seconds=0.8, train_steps=1, stages=stages)
    )
    context, rng, proofs = multiprocessing.get_context("forkserver"), random.Random(0), []
    context.set_forkserver_preload(["tests.inline"])
    pace = whole.status().seconds / 26
    for kill in range(20):
        lines = len(run.metrics())
        process = context.Process(target=inline.train, args=[run.path])
        process.start()
        wait_until(lambda: run.control.is_running or not process.is_alive())  # noqa: B023
        if kill % 4:  # The others come while it loads and repairs the folder.
            wait_until(lambda: len(run.metrics()) > min(lines, 22) or not process.is_alive())  # noqa: B023
        time.sleep(rng.uniform(0, 0.5 * min(pace, 0.1)))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        assert run.proofs()[: len(proofs)] == proofs
        proofs = run.proofs()
        assert all(map(load_model, run.checkpoints().values()))
    assert (run.status().state, "killed" in run.status().cause) == ("failed", True)
    inline.train(run.path)
    assert history(run) == history(whole)
    assert (run.status().state, list(run.path.rglob("*.partial"))) == ("finished", [])


def test_a_disk_that_fills_at_any_write_costs_nothing(pair, preset, monkeypatch):
    whole, run = pair(changed(load_preset(preset, iterations=6, checkpoint_seconds=0), "model", world=False))
    named = set()
    for room in itertools.count():
        writes = itertools.count()

        def sync(descriptor, room=room, writes=writes):
            if next(writes) >= room:
                os.ftruncate(descriptor, max(0, os.fstat(descriptor).st_size - 9))
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", sync)
        try:
            inline.train(run.path)
            break
        except OSError as error:
            named.add(Path(error.filename).name)
    assert {"proofs.jsonl", "metrics.jsonl", "trainer.safetensors", "model.safetensors", "run.json"} <= named
    assert history(run) == history(whole)


def test_stopping_in_the_middle_of_iterations_changes_nothing(pair, preset):
    whole, run = pair(changed(load_preset(preset, iterations=3), "replay", first_at_once=4))
    for patience in itertools.count():
        checks = itertools.count()
        inline.train(run.path, lambda: next(checks) >= patience)  # noqa: B023
        if run.status().state != "stopped":
            break
    assert patience > 8
    assert history(run) == history(whole)


def test_a_proof_found_after_the_last_save_returns_to_the_replay_even_if_never_found_again(trained, preset):
    config = changed(changed(load_preset(preset, iterations=1), "model", world=False), "queries", priced=8)
    run = trained("run", changed(config, "replay", first_problems=2))
    saved, known = run.trainer_file.read_bytes(), len(run.proofs())
    change_plan(run, iterations=2)
    inline.train(run.path)
    count = run.metrics()[-1]["proofs"]
    assert len(run.proofs()) > known and count > run.metrics()[0]["proofs"]
    run.trainer_file.write_bytes(saved)
    change_plan(run, queries={"priced": 0})
    inline.train(run.path)
    assert run.metrics()[-1]["proofs"] == count
    files = open_set(run.plan().problems)
    assert all(checked_proof(matrix_of(d2p.load(files[p.problem])), p.actions) for p in run.proofs())


def test_neither_more_workers_nor_a_dead_one_change_a_run(pair, preset, caplog):
    whole, run = pair(load_preset(preset, iterations=3))
    with open_executor(2) as executor:
        trainer = Trainer(run, executor)
        trainer.iterate()
        for _, pid in list(executor.map(own_pid, [0])):
            os.kill(pid, signal.SIGKILL)
        trainer.train()
    assert sum(line.get("workers_lost", 0) for line in run.metrics()) == 1
    assert "A worker died (Killed)" in caplog.text
    assert history(run)[1:] == history(whole)[1:]


def poisoned(monkeypatch, is_bad):
    calls, price_loss = itertools.count(), learner.price_loss

    def loss(*arguments):
        return {"price": price_loss(*arguments)["price"] * (torch.nan if is_bad(next(calls)) else 1)}

    monkeypatch.setattr(learner, "price_loss", loss)


def test_an_update_that_is_not_finite_is_reported_and_passed_over(trained, preset, monkeypatch, caplog):
    poisoned(monkeypatch, lambda call: call == 2)
    run = trained("run", load_preset(preset, iterations=3))
    assert [line.get("skipped_updates") for line in run.metrics()] == [None, 1, None]
    assert "not finite" in caplog.text and "NaN" not in json.dumps(run.metrics())
    assert weights(run).isfinite().all()


def test_a_run_that_diverges_keeps_its_last_good_save_and_says_why(tmp_path, problems, preset, monkeypatch):
    poisoned(monkeypatch, lambda call: call >= 10)
    config = changed(load_preset(preset, train_steps=10, checkpoint_seconds=0), "model", world=False)
    run = new_run(tmp_path / "run", config, problems)
    with pytest.raises(d2p.D2PError, match="diverged"):
        inline.train(run.path)
    assert (run.status().state, "diverged" in run.status().cause) == ("failed", True)
    assert list(run.checkpoints()) == [10]


def test_old_checkpoints_are_thinned_evenly(trained, preset):
    config = load_preset(preset, iterations=6, checkpoint_seconds=0, kept_checkpoints=3)
    steps = list(trained("run", changed(config, "model", world=False)).checkpoints())
    assert (len(steps), steps[0], steps[-1]) == (3, 2, 12)
    for step in range(13, 1000):
        steps = thinned([*steps, step], 8)
    assert max(b - a for a, b in itertools.pairwise(steps)) < 1000 / 4


def test_ctrl_c_saves_a_second_writer_is_refused_and_minutes_total_across_resumes(problems, preset):
    run = RunFolder(runs_folder() / "problems-1")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*D2P, "train", problems, "--preset", preset], **pipes) as process:
        try:
            wait_until(lambda: len(run.metrics()) >= 2, process)
            assert "already being trained" in run_d2p("train", "--resume", "problems-1").stderr
            assert "already holds a run" in run_d2p("train", problems, "--out", run.path).stderr
            assert run.status().state == "training"
        finally:
            os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        out, err = process.communicate()
    assert (process.returncode, "--resume" in out, " left, " in err, "Traceback" in err) == (
        0,
        True,
        True,
        False,
    )
    stopped = run.status()
    assert (stopped.state, max(run.checkpoints())) == ("stopped", stopped.step)
    assert train_in_background(run, minutes := (stopped.seconds + 1) / 60).wait() == 0
    steps = [line["step"] for line in run.metrics()]
    assert steps == list(range(2, steps[-1] + 1, 2)) and steps[-1] > stopped.step
    assert run.status().state == "finished" and run.status().seconds >= 60 * minutes - 0.001


def test_a_folder_in_use_is_refused_and_left_alone(tmp_path, problems, preset):
    with pytest.raises(d2p.D2PError, match="not an empty folder"):
        new_run(problems, load_preset(preset), problems)
    assert len(os.listdir(problems)) == 20
