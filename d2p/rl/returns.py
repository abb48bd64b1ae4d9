"""The critic's targets. They take numpy arrays and torch tensors alike.

    Gₜ = rₜ + γₜ ((1 − λ) Vₜ₊₁ + λ Gₜ₊₁)

λ = 0 is TD(0). λ = 1 is every-visit Monte Carlo, which asks the critic only where play is cut off.
"""

from typing import TYPE_CHECKING, Literal

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor

Target = Literal["td0", "monte_carlo", "td_lambda"]


def trace_of(target: Target, trace: float) -> float:
    """The target's λ, where `trace` is that of TD(λ)."""
    return {"td0": 0.0, "monte_carlo": 1.0, "td_lambda": trace}[target]


def lambda_returns[Array: (np.ndarray, Tensor)](
    rewards: Array, discounts: Array, values: Array, trace: float
) -> Array:
    """rewards, discounts: [T, B]; values: [T + 1, B]; returns [T, B]."""
    if trace == 0:
        return rewards + discounts * values[1:]
    following, returns = values[-1], 0 * rewards
    for step in reversed(range(len(rewards))):
        blend = (1 - trace) * values[step + 1] + trace * following
        returns[step] = following = rewards[step] + discounts[step] * blend
    return returns
