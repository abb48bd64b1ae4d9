"""The actor, the critic and the prices learn from dreamed episodes, and each dreamed proof is replayed."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from d2p.model.networks import Behaviour
from d2p.model.world.behaviour import options_of, price_policy, value_logits
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.environment import first_states
from d2p.model.world.latent import LatentState
from d2p.rl.fitted_q import q_logits, q_targets
from d2p.rl.policy_gradient import actor_loss, entropy, step_weights
from d2p.rl.returns import lambda_returns, trace_of
from d2p.training.batches import Window
from d2p.training.config import DreamConfig, TrainConfig
from d2p.training.dreamed_episodes import DreamPosition, Dreams, dream_episodes
from d2p.training.dreamed_search import dream_searches
from d2p.training.losses import binary_loss
from d2p.training.replay import ReplayBuffer
from d2p.training.replaying import DreamFindings, replayed
from d2p.training.tasks import Task, Tasks


def unsolved_tasks(tasks: Tasks, replay: ReplayBuffer, count: int, rng: np.random.Generator) -> list[Task]:
    """Of those with no tableau proof yet, or else of all. One that does not suit the model is left out."""
    solved = {key.partition(" ")[2] for key in replay.solutions}
    names = [name for name in tasks.names if name not in solved] or tasks.names
    drawn = rng.choice(len(names), min(count, len(names)), replace=False)
    return list(filter(None, [tasks.get(names[index]) for index in drawn]))


def dream_and_replay(
    encoded: EncodedBatch,
    tasks: Sequence[Task],
    unsolved: int,
    windows: Sequence[Window],
    behaviours: tuple[Behaviour, Behaviour],
    config: TrainConfig,
    rng: np.random.Generator,
) -> tuple[Tensor, dict[str, float], list[DreamFindings]] | None:
    """The loss, figures, and what the replays found. A proof that turns out false earns no reward.

    Dreams begin at each window's first state, and at the start of the last `unsolved` tasks. Those are
    searched too.
    """
    behaviour, windows = behaviours[0], [window for window in windows if window.states[0].legal]
    with torch.no_grad():
        encoded.embed_clauses()
        seen = (
            encoded.observe([w.problem for w in windows], [w.states[0] for w in windows]) if windows else []
        )
    starts = [
        DreamPosition(s, w.states[0].legal, tuple(w.before)) for s, w in zip(seen, windows, strict=True)
    ]
    starts += [
        DreamPosition(*first, ()) for first in first_states(encoded, range(len(tasks) - unsolved, len(tasks)))
    ]
    if not starts:
        return None

    def policy(states: Sequence[LatentState], offers: Sequence[Sequence[int]]) -> Tensor:
        return options_of(encoded, states, offers).policy(behaviour)

    if (dreams := dream_episodes(encoded, starts, policy, behaviours, config, rng)) is None:
        return None
    ends = [proof.end for proof in dreams.proofs]
    by_prices = partial(price_policy, encoded.price_head, encoded.offers, encoded.matrices)
    ends += dream_searches(encoded, starts[len(windows) :], by_prices, config.dream.search_steps)
    findings = [
        replayed(task, {end.line for end in ends if end.state.problem == problem})
        for problem, task in enumerate(tasks)
    ]
    are_real = [proof.end.line in findings[proof.end.state.problem].proofs for proof in dreams.proofs]
    for proof, is_real in zip(dreams.proofs, are_real, strict=True):
        dreams.rewards[proof.step, proof.dreamers] *= is_real
    loss, figures = behaviour_loss(dreams, config.dream, is_anchored=True)
    if windows:
        anchor = binary_loss(value_logits(behaviour, seen), [window.returns[0] for window in windows])
        loss = loss + config.dream.anchor * anchor
    return loss, figures | ({"dream_real": float(np.mean(are_real))} if are_real else {}), findings


def behaviour_loss(
    dreams: Dreams, config: DreamConfig, is_anchored: bool = False
) -> tuple[Tensor, dict[str, float]]:
    """Also figures about the dreams.

    A critic that `is_anchored` to the replay, which favours proofs, expects too much of a dream. Every
    action taken would be punished, so the actor's baseline is then scaled to the dreams' mean return.
    """
    losses = (
        _fitted_q(dreams) if config.behaviour == "fitted_q" else _actor_critic(dreams, config, is_anchored)
    )
    means = losses | {
        "entropy": entropy(dreams.policies).mean(),
        "return": lambda_returns(*dreams[:3], config.trace)[0].clamp(0, 1).mean(),
    }
    figures = {f"dream_{name}": mean.item() for name, mean in means.items()}
    figures["dream_proved"] = sum(len(proof.dreamers) for proof in dreams.proofs) / dreams.rewards.shape[1]
    return torch.stack(list(losses.values())).sum(), figures


def _actor_critic(dreams: Dreams, config: DreamConfig, is_anchored: bool) -> dict[str, Tensor]:
    baselines = torch.zeros_like(dreams.rewards)
    expected = dreams.logits.detach().sigmoid()
    if is_anchored:
        expected = (
            expected * lambda_returns(*dreams[:3], 1.0)[dreams.places].mean() / (expected.mean() + 1e-6)
        )
    baselines[dreams.places] = expected
    weights = step_weights(config.objective, *dreams[:3], baselines, config.trace)
    targets = lambda_returns(*dreams[:3], trace_of(config.target, config.trace)).clamp(0, 1)
    return {
        "actor": actor_loss(dreams.policies, dreams.picks, weights[dreams.places], config.entropy),
        "critic": binary_cross_entropy_with_logits(dreams.logits, targets[dreams.places]),
    }


def _fitted_q(dreams: Dreams) -> dict[str, Tensor]:
    """The critic is Q's maximum and the actor its ranking, so every planner can read the result."""
    taken = q_logits(dreams.logits, dreams.policies).gather(1, dreams.picks[:, None])[:, 0]
    return {"q": binary_cross_entropy_with_logits(taken, q_targets(*dreams[:3])[dreams.places].clamp(0, 1))}
