"""The actor and the critic learn in the latent environment, from states that were really seen."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from d2p.model.behaviour import options_of, value_logits
from d2p.model.environment import imagine
from d2p.model.networks import Behaviour
from d2p.model.scene import Scene
from d2p.rl.returns import actor_loss, entropy, lambda_returns
from d2p.training.batches import Window
from d2p.training.config import TrainConfig
from d2p.training.losses import binary_loss


def dream_losses(
    scene: Scene,
    windows: Sequence[Window],
    behaviour: Behaviour,
    slow: Behaviour,
    config: TrainConfig,
    rng: np.random.Generator,
) -> tuple[Tensor, dict[str, float]] | None:
    """The loss of one dream from each of the windows' open states, and figures about them."""
    starts = [
        (w.problem, *seen) for w in windows for seen in zip(w.states, w.returns, strict=True) if seen[0].legal
    ]
    if not starts:
        return None
    problems, real, real_returns = zip(*starts, strict=True)
    with torch.no_grad():
        scene.embed_clauses()
        states = scene.observe(problems, real)
    dream, anchor = config.dream, binary_loss(value_logits(behaviour, states), real_returns)
    rewards, discounts, values = scene.symbols.new_zeros(3, dream.horizon + 1, len(states))
    legal: Sequence[Sequence[int]] = [state.legal for state in real]
    dreamers, steps = np.arange(len(states)), []
    for step in range(dream.horizon):
        policy = options_of(scene, states, legal).policy(behaviour).float()
        picks = (policy.detach().cpu().numpy() + rng.gumbel(size=policy.shape)).argmax(1)
        steps.append(
            (
                dreamers,
                policy,
                torch.as_tensor(picks, device=policy.device),
                value_logits(behaviour, states).float(),
            )
        )
        dreamed = imagine(
            scene, [(s, actions[pick]) for s, actions, pick in zip(states, legal, picks, strict=True)]
        )
        rewards[step, dreamers] = dreamed.rewards.float()
        going = [index for index, actions in enumerate(dreamed.legal) if actions]
        if not going:
            break
        dreamers, states, legal = (
            dreamers[going],
            [dreamed.states[i] for i in going],
            [dreamed.legal[i] for i in going],
        )
        discounts[step, dreamers] = config.discount * dreamed.continues[going].float()
        values[step + 1, dreamers] = value_logits(slow, states).float().sigmoid()

    returns = lambda_returns(rewards[:-1], discounts[:-1], values, dream.trace).clamp(0, 1)
    actor = critic = spread = anchor.new_zeros(())
    for step, (dreamers, policy, chosen, logits) in enumerate(steps):
        share, targets = (len(dreamers) / sum(len(taken[0]) for taken in steps), returns[step, dreamers])
        actor = actor + share * actor_loss(policy, chosen, targets - logits.sigmoid(), dream.entropy)
        critic = critic + share * torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)
        spread = spread + share * entropy(policy).mean()
    figures = {
        "actor": actor,
        "critic": critic,
        "entropy": spread,
        "return": returns[0].mean(),
        "proved": (rewards > 0.5).any(0).float().mean(),
    }
    return actor + critic + dream.anchor * anchor, {f"dream_{k}": v.item() for k, v in figures.items()}
