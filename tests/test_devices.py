"""The learner on CUDA: on a stand-in always, and on the real thing where there is one."""

from contextlib import nullcontext

import pytest
import torch

import d2p
from d2p.training import learner
from d2p.training.launch import change_plan
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset
from tests.helpers import example
from tests.pretend_gpu import PretendGpu
from tests.runs import brief, changed

real_gpu = pytest.param("real", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA"))


@pytest.fixture(params=["pretend", real_gpu])
def gpu(request, monkeypatch):
    if request.param == "real":
        return nullcontext()
    monkeypatch.setattr(learner, "device_named", lambda name: name)
    monkeypatch.setattr(
        learner, "mixed_precision", lambda name: torch.autocast("cpu", enabled=name == "cuda")
    )
    return PretendGpu()


def on(device, config):
    return config.model_copy(update={"device": device})


def test_tensors_do_not_mix_across_devices(gpu):
    with gpu:
        there = torch.ones(2).to("cuda")
        assert (there + torch.ones(2, device=there.device)).cpu().numpy().tolist() == [2, 2]
        for mistake in (there.numpy, lambda: there + torch.ones(2), lambda: torch.ones(3)[there.long()]):
            with pytest.raises((RuntimeError, TypeError)):
                mistake()


def test_every_part_trains_on_a_gpu_as_on_the_cpu_and_resumes_on_either(gpu, trained, executor):
    config = changed(brief(), "dream", every=1, problems=2, horizon=6, search_steps=4)
    plain = trained("plain", on("cpu", config)).metrics()
    with gpu:
        run = trained("run", on("cuda", config))
    assert run.metrics()[0]["loss_price"] == pytest.approx(plain[0]["loss_price"], rel=0.01)
    assert 0 < abs(run.metrics()[0]["loss"] / plain[0]["loss"] - 1) < 0.2
    for device, context in (("cpu", nullcontext()), ("cuda", gpu)):
        change_plan(run, iterations=len(run.metrics()) + 1, device=device)
        with context:
            Trainer(run, executor).train()
    figures = {name for line in run.metrics() for name in line}
    assert {"dream_actor", "scheduler_actor", "loss_copies", "loss_clauses"} <= figures
    assert "skipped_updates" not in figures
    assert d2p.prove(example("puzzles/drinker"), model=run.path).proof


@pytest.mark.parametrize(
    ("model", "dream"),
    [({}, {}), ({"kind": "rssm"}, {}), ({}, {"behaviour": "fitted_q"}), ({}, {"objective": "q"})],
)
def test_a_world_model_learns_and_dreams_on_a_gpu_from_nothing(gpu, trained, preset, model, dream):
    config = changed(changed(load_preset(preset, iterations=1), "model", **model), "dream", **dream)
    with gpu:
        (line,) = trained("run", on("cuda", config)).metrics()
    assert {"loss_next_goal", "dream_return"} <= set(line) and "skipped_updates" not in line
