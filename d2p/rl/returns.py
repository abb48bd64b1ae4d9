"""λ-returns, and the actor-critic's objective.

Gₜ = rₜ + γₜ ((1 − λ) Vₜ₊₁ + λ Gₜ₊₁)
actor's loss = −(Gₜ − Vₜ) log π(aₜ | sₜ) − η H(π(· | sₜ))
"""

import torch
from torch import Tensor


def lambda_returns(rewards: Tensor, discounts: Tensor, values: Tensor, trace: float) -> Tensor:
    """rewards, discounts: [T, B]; values: [T + 1, B]; returns [T, B]."""
    following, returns = values[-1], []
    for step in reversed(range(len(rewards))):
        blend = (1 - trace) * values[step + 1] + trace * following
        following = rewards[step] + discounts[step] * blend
        returns.append(following)
    return torch.stack(returns[::-1])


def entropy(log_policy: Tensor) -> Tensor:
    """log_policy: [N, actions]; returns [N]."""
    return -(log_policy.exp() * log_policy).sum(1)


def actor_loss(log_policy: Tensor, actions: Tensor, advantages: Tensor, bonus: float) -> Tensor:
    """log_policy: [N, actions]; actions, advantages: [N]."""
    chosen = log_policy.gather(1, actions[:, None])[:, 0]
    return -(advantages.detach() * chosen + bonus * entropy(log_policy)).mean()
