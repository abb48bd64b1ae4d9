"""The actor's objectives. They differ only in the weight Ψ.

    ∇V(s₀) = E Σ γᵗ Ψₜ ∇log π(aₜ | sₜ)

    reinforce  Ψ = G               the return; where play is cut off, the critic stands for the rest
    q          Ψ = Q̂               Q̂ is the λ-return that the critic learns from
    advantage  Ψ = Q̂ − V(s)
    td         Ψ = r + γ V(s′) − V(s)
    a2c        Ψ = G − V(s)

A3C is not another weight: its workers each take this gradient at a copy of the weights that may be
stale. The thesis sums Rₜ for Rₖ in the return, and its Lemma 4.8 needs ρ ∇log ρ = ∇ρ.
"""

from typing import TYPE_CHECKING, Literal

import numpy as np

from d2p.rl.bellman import action_values, discounted_moves, linear_solve
from d2p.rl.mdp import MDP, Stream
from d2p.rl.returns import lambda_returns

if TYPE_CHECKING:
    from torch import Tensor

Objective = Literal["reinforce", "q", "advantage", "td", "a2c"]


def step_weights[Array: (np.ndarray, Tensor)](
    objective: Objective, rewards: Array, discounts: Array, values: Array, baselines: Array, trace: float
) -> Array:
    """γᵗ Ψₜ, [T, B]. values: [T + 1, B]; the rest: [T, B]. Steps past a first episode's end weigh 0."""
    trace = {"reinforce": 1.0, "a2c": 1.0, "td": 0.0}.get(objective, trace)
    weights = lambda_returns(rewards, discounts, values, trace)
    if objective not in ("reinforce", "q"):
        weights = weights - baselines
    weights[1:] *= discounts[:-1].cumprod(0)
    return weights


def entropy(log_policy: Tensor) -> Tensor:
    """log_policy: [N, actions]; returns [N]."""
    return -(log_policy.exp() * log_policy).sum(1)


def actor_loss(log_policy: Tensor, actions: Tensor, weights: Tensor, bonus: float) -> Tensor:
    """With a `bonus` for entropy. log_policy: [N, actions]; actions, weights: [N]."""
    chosen = log_policy.gather(1, actions[:, None])[:, 0]
    return -(weights.detach() * chosen + bonus * entropy(log_policy)).mean()


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def sampled_gradients(policies: np.ndarray, stream: Stream, weights: np.ndarray) -> np.ndarray:
    """Each player's estimate, by its table of logits. policies and result: [B, states, actions]."""
    taken = np.zeros_like(policies)
    np.add.at(taken, (np.arange(len(policies)), stream.states[:-1], stream.actions), weights)
    return taken - policies * taken.sum(2, keepdims=True)


def exact_gradient(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """∇V(s₀) by the table of logits, from the policy gradient theorem. [states, actions]."""
    values, identity = linear_solve(mdp, policy), np.eye(len(policy))
    visits = np.linalg.solve(identity - discounted_moves(mdp, policy).T, identity[0])
    return visits[:, None] * policy * (action_values(mdp, values) - values[:, None])
