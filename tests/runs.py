"""Fixtures and helpers for the tests that train."""

import time

import pytest
import torch

from d2p.data.generators import write_generated
from d2p.executor import open_executor
from d2p.model.networks import load_model
from d2p.training.config import TrainConfig, merged
from d2p.training.launch import new_run
from d2p.training.loop import Trainer
from d2p.training.presets import load_preset

TINY = """
train_steps = 2
batch_problems = 3
validation_problems = 2
model = {structure_width = 16, structure_layers = 2, width = 32, latent = 24, meta_features = true}
queries = {priced = 3, greedy = 2, random = 1, inferences = 500, simulations = 8, step_limit = 8}
replay = {first_problems = 10, first_inferences = 500}
dream = {every = 2, problems = 2, horizon = 2}
"""
_TIMINGS = ("seconds", "_per_second", "memory")


@pytest.fixture
def problems(tmp_path):
    write_generated("sets", 20, 0, tmp_path / "problems")
    return str(tmp_path / "problems")


@pytest.fixture
def preset(tmp_path):
    (tmp_path / "tiny.toml").write_text(TINY)
    return str(tmp_path / "tiny.toml")


@pytest.fixture(scope="session")
def executor():
    """Shared, since a worker takes seconds to import torch."""
    with open_executor() as opened:
        yield opened


@pytest.fixture
def trained(tmp_path, problems, executor):
    def train(name, config, problems=problems, executor=executor, **options):
        run = new_run(tmp_path / name, config, problems, **options)
        Trainer(run, executor).train()
        return run

    return train


def brief(**changes):
    """The default preset, with less of everything."""
    searches = {"problems": 3, "inferences": 100_000, "least_needless": 2, "passes": 1}
    less = {"iterations": 1, "train_steps": 1, "batch_problems": 2, "validation_problems": 4}
    less |= {"replay": {"first_problems": 3}} | dict.fromkeys(("paths", "saturation"), searches)
    less |= {"auto": {"problems": 6, "inferences": 100_000, "updates": 1, "horizon": 8}}
    return TrainConfig(**merged(merged(load_preset("default").model_dump(), less), changes))


def changed(config, part, **values):
    return config.model_copy(update={part: getattr(config, part).model_copy(update=values)})


def weights(run):
    return torch.cat([weight.flatten() for weight in load_model(run.path).parameters()])


def history(run):
    """What a seed fixes: the metrics less their timings, the proofs, and the weights."""
    lines = [{k: v for k, v in m.items() if not any(t in k for t in _TIMINGS)} for m in run.metrics()]
    return lines, [proof._replace(seconds=None) for proof in run.proofs()], weights(run).tolist()


def wait_until(condition, process=None):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        assert process is None or process.poll() is None
        time.sleep(0.01)
