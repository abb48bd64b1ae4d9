"""Fitted Q-learning: regress on the targets of the last fit, again and again.

    Y = r + γ max Qₖ(s′, ·),   Qₖ₊₁ = argmin ‖Y − Q‖²

The thesis prints argmax for the fit.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from d2p.rl.mdp import Stream
from d2p.rl.returns import lambda_returns

if TYPE_CHECKING:
    from torch import Tensor


def q_targets[Array: (np.ndarray, Tensor)](rewards: Array, discounts: Array, best: Array) -> Array:
    """rewards, discounts: [T, B]; best: [T + 1, B], each state's max Q; returns [T, B]."""
    return lambda_returns(rewards, discounts, best, 0.0)


def q_logits(best: Tensor, preferences: Tensor) -> Tensor:
    """Q in dueling form, [N, actions]: `best` [N] is its maximum, and `preferences` rank the actions."""
    return best[:, None] + preferences - preferences.amax(1, keepdim=True)


def fitted_q(features: np.ndarray, stream: Stream) -> Iterator[np.ndarray]:
    """Each round's Q, [states, actions], linear in features [states, actions, width]."""
    seen = features[stream.states[:-1], stream.actions].reshape(-1, features.shape[2])
    fit, values = np.linalg.pinv(seen.T @ seen) @ seen.T, np.zeros(features.shape[:2])
    while True:
        targets = q_targets(stream.rewards, stream.discounts, values.max(1)[stream.states])
        yield (values := features @ (fit @ targets.ravel()))
