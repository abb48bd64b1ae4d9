"""Exact values, by dynamic programming.

    Q_V(s, a) = R(s, a) + γ Σ P(s′ | s, a) V(s′)
    (B^π V)(s) = Σ π(a | s) Q_V(s, a)          (B* V)(s) = max Q_V(s, ·)

Values are [states], and policies [states, actions].
"""

import numpy as np

from d2p.rl.mdp import MDP

_TOLERANCE = 1e-12
_MOST_SWEEPS = 100_000


def action_values(mdp: MDP, values: np.ndarray) -> np.ndarray:
    following = np.append(values, 0.0)[mdp.successors]
    return mdp.rewards + mdp.discount * (mdp.chances * following).sum(2)


def bellman(mdp: MDP, values: np.ndarray, policy: np.ndarray | None = None) -> np.ndarray:
    """B^π or, with no policy, B*."""
    if policy is None:
        return np.where(mdp.legal, action_values(mdp, values), -np.inf).max(1)
    return (policy * action_values(mdp, values)).sum(1)


def greedy_policy(mdp: MDP, values: np.ndarray) -> np.ndarray:
    best = np.where(mdp.legal, action_values(mdp, values), -np.inf).argmax(1)
    return np.eye(mdp.legal.shape[1])[best]


def value_iteration(mdp: MDP, policy: np.ndarray | None = None) -> np.ndarray:
    """The operator's fixed point: V^π or, with no policy, V*."""
    values = np.zeros(len(mdp.rewards))
    for _ in range(_MOST_SWEEPS):
        before, values = values, bellman(mdp, values, policy)
        if np.abs(values - before).max() < _TOLERANCE:
            return values
    raise ArithmeticError("the values do not converge")


def discounted_moves(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """γ P^π, [states, states]."""
    states = len(policy)
    moves = np.zeros((states, states + 1))
    np.add.at(moves, (np.arange(states)[:, None, None], mdp.successors), policy[..., None] * mdp.chances)
    return mdp.discount * moves[:, :-1]


def linear_solve(mdp: MDP, policy: np.ndarray) -> np.ndarray:
    """V^π = (I − γ P^π)⁻¹ R^π."""
    return np.linalg.solve(np.eye(len(policy)) - discounted_moves(mdp, policy), (policy * mdp.rewards).sum(1))


def policy_iteration(mdp: MDP) -> np.ndarray:
    """V*, by evaluating a policy and making it greedy until nothing is gained."""
    values = linear_solve(mdp, mdp.uniform_policy())
    while (bellman(mdp, values) - values).max() > _TOLERANCE:
        values = linear_solve(mdp, greedy_policy(mdp, values))
    return values


def backward_induction(mdp: MDP, horizon: int) -> np.ndarray:
    """[horizon + 1, states]: row h is the best that can be had from step h on, so the last is 0."""
    values = np.zeros((horizon + 1, len(mdp.rewards)))
    for step in reversed(range(horizon)):
        values[step] = bellman(mdp, values[step + 1])
    return values


def disagreements(mdp: MDP, horizon: int) -> dict[str, float]:
    """How far each method's V* lies, at worst, from a linear solve for value iteration's policy."""
    iterated = value_iteration(mdp)
    solved = linear_solve(mdp, greedy_policy(mdp, iterated))
    found = {
        "value iteration": iterated,
        "policy iteration": policy_iteration(mdp),
        "backward induction": backward_induction(mdp, horizon)[0],
    }
    return {name: float(np.abs(values - solved).max()) for name, values in found.items()}
