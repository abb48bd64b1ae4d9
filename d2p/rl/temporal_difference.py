"""Learning a policy's values step by step, in a table or a network.

    TD(λ)        δ = r + γ V(s′) − V(s),   z ← γλ z + ∇V(s),   ω ← ω + α δ z
    Monte Carlo  ω ← ω + α (G − V(s)) ∇V(s),   at every visit

A table's gradient marks the state, so one rule serves Algorithms 1, 3 and 4 of the thesis. Summed over
an episode, the steps equal those toward `lambda_returns`, which is the form that the trainer batches.
Lemma 2.19 prints (γδ)ᵏ for (γλ)ᵏ, and Algorithm 4 adds the step to V where ω is meant.
"""

from collections.abc import Callable, Iterator

import numpy as np

from d2p.rl.mdp import Stream
from d2p.rl.returns import lambda_returns

# From weights [B, weights] and states [B], to values [B] and their gradients [B, weights].
Critic = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
HIDDEN = 8


def table(weights: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return weights[np.arange(len(states)), states], states[:, None] == np.arange(weights.shape[1])


def network(weights: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One tanh layer. The weights are a row of `HIDDEN` for each state, and then the output's row."""
    players, rows = np.arange(len(states)), weights.reshape(len(states), -1, HIDDEN)
    hidden, output, gradients = np.tanh(rows[players, states]), rows[:, -1], np.zeros(rows.shape)
    gradients[players, states], gradients[:, -1] = output * (1 - hidden**2), hidden
    return (hidden * output).sum(1), gradients.reshape(weights.shape)


def td_lambda(
    critic: Critic, weights: np.ndarray, stream: Stream, rates: np.ndarray, trace: float
) -> Iterator[np.ndarray]:
    """The weights after each step. rates: [T]."""
    eligibility = np.zeros_like(weights)
    for step, rate in enumerate(rates):
        values, gradients = critic(weights, stream.states[step])
        discounts, following = stream.discounts[step], critic(weights, stream.states[step + 1])[0]
        eligibility += gradients
        errors = stream.rewards[step] + discounts * following - values
        yield (weights := weights + rate * errors[:, None] * eligibility)
        eligibility *= trace * discounts[:, None]


def monte_carlo(
    critic: Critic, weights: np.ndarray, stream: Stream, rates: np.ndarray
) -> Iterator[np.ndarray]:
    """The weights after each step. The stream should outlast `rates`, so that every return is whole."""
    returns = lambda_returns(stream.rewards, stream.discounts, np.zeros(stream.states.shape), 1.0)
    for step, rate in enumerate(rates):
        values, gradients = critic(weights, stream.states[step])
        yield (weights := weights + rate * (returns[step] - values)[:, None] * gradients)
