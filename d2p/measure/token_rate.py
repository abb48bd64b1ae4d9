"""How many nats a token's latent needs: copies of the goal VAE, each trained down to a smaller budget."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from d2p.budget import Budget
from d2p.engines.tableau.episodes import states_along
from d2p.engines.tableau.kernel import Kernel
from d2p.logic.terms import Literal
from d2p.measure.plot import curves_as_svg
from d2p.model.networks import Model
from d2p.model.world.decoding import decode_drawn, reconstruction_loss
from d2p.model.world.encoded_batch import EncodedBatch, by_itself, fits
from d2p.search.rollouts import judge_at_random, play
from d2p.training.optimiser import Optimiser
from d2p.training.tasks import Task

BUDGETS = (18, 12, 9, 6, 4, 2)
_STEPS, _BATCH_PROBLEMS = 24, 4
_LEARNING_RATE, _EXCESS_WEIGHT = 0.002, 0.5


class _Goals(NamedTuple):
    task: Task
    literals: list[Literal]


def accuracy_by_rate(
    model: Model, train: Sequence[Task], unseen: Sequence[Task], updates: int
) -> list[dict[str, Any]]:
    """The first row is the model as it is. Each later one goes on from the one before."""
    model, rng = copy.deepcopy(model), np.random.default_rng(0)
    torch.manual_seed(0)
    learned, judged = _goals_of(train, rng), _goals_of(unseen, rng)
    parts = torch.nn.ModuleList([model.world.encoders.literals, model.world.codebook, model.world.decoder])
    optimiser = Optimiser(dict(parts.requires_grad_().named_parameters()), _LEARNING_RATE, 0.0)
    rows = [{"budget": None} | _figures(model, judged)]
    for budget in BUDGETS if learned else ():
        for _ in range(updates):
            batch = [learned[index] for index in rng.integers(len(learned), size=_BATCH_PROBLEMS)]
            matrices, graphs = [one.task.matrix for one in batch], [one.task.graph for one in batch]
            encoded = EncodedBatch(model, matrices, graphs, rng, noisy=True)
            problems = [problem for problem, one in enumerate(batch) for _ in one.literals]
            codes = encoded.encode(problems, [literal for one in batch for literal in one.literals])
            latents = encoded.drawn(codes)
            loss = reconstruction_loss(encoded, model.world.decoder, latents, problems, codes.literals)
            (loss + _EXCESS_WEIGHT * codes.posterior.divergence().mean().clamp(min=budget)).backward()
            optimiser.step()
        rows.append({"budget": budget} | _figures(model, judged))
    return rows


def plotted(rows: Sequence[dict[str, Any]]) -> bytes:
    nats, exact = np.array([(row["goal_nats_per_token"], row["goal_exact"]) for row in rows]).T
    return curves_as_svg(
        {"goal VAE": (nats, exact[None])}, "nats per token", "goals decoded exactly", "linear"
    )


def _goals_of(tasks: Sequence[Task], rng: np.random.Generator) -> list[_Goals]:
    """The distinct literals of one random episode each."""
    found = []
    for task in tasks:
        play([kernel := Kernel(task.matrix)], judge_at_random, [1.0], rng, Budget(), _STEPS)
        states = states_along(task.matrix, kernel.actions, keep=fits)
        if literals := {by_itself(state.slots[0].literal): None for state in states if state.slots}:
            found.append(_Goals(task, list(literals)))
    return found


@torch.no_grad()
def _figures(model: Model, goals: Sequence[_Goals]) -> dict[str, Any]:
    nats, exact = list[float](), list[bool]()
    for task, literals in goals:
        encoded = EncodedBatch(model, [task.matrix], [task.graph], noisy=True)
        codes = encoded.encode([0] * len(literals), literals)
        nats += codes.posterior.divergence().tolist()
        exact += [mine == real for mine, real in zip(decode_drawn(encoded, codes), literals, strict=True)]
    means = {
        "goal_nats_per_token": round(float(np.mean(nats)), 1),
        "goal_exact": round(float(np.mean(exact)), 4),
    }
    return means | {"goals": len(exact)}
