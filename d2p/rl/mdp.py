"""A finite Markov decision process, and play in it. Every episode starts in state 0.

aₜ ~ π(· | sₜ),   rₜ = R(sₜ, aₜ),   sₜ₊₁ ~ P(· | sₜ, aₜ)
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

END = -1  # The successor that ends an episode.


class Stream(NamedTuple):
    """Episodes end to end, for B players. Where one ends the discount is 0, and the next begins."""

    states: np.ndarray  # [T + 1, B]
    actions: np.ndarray  # [T, B]
    rewards: np.ndarray  # [T, B]
    discounts: np.ndarray  # [T, B]


class MDP(NamedTuple):
    successors: np.ndarray  # [states, actions, outcomes]
    chances: np.ndarray  # [states, actions, outcomes]
    rewards: np.ndarray  # [states, actions]
    legal: np.ndarray  # [states, actions]; every state has a legal action
    discount: float

    def uniform_policy(self) -> np.ndarray:
        return self.legal / self.legal.sum(1, keepdims=True)

    def play(self, policies: np.ndarray, steps: int, rng: np.random.Generator) -> Stream:
        """policies: [B, states, actions], one for each player."""
        players = np.arange(len(policies))
        states, actions = np.zeros((2, steps + 1, len(players)), int)
        discounts, draws = np.zeros((steps, len(players))), rng.random((steps, 2, len(players), 1))
        choices, outcomes = policies.cumsum(2)[..., :-1], self.chances.cumsum(2)[..., :-1]
        for step, (choice, outcome) in enumerate(draws):
            state = states[step]
            action = actions[step] = (choices[players, state] <= choice).sum(1)
            following = self.successors[state, action, (outcomes[state, action] <= outcome).sum(1)]
            states[step + 1], discounts[step] = np.maximum(following, 0), self.discount * (following != END)
        return Stream(states, actions[:-1], self.rewards[states[:-1], actions[:-1]], discounts)


def deterministic(successors: np.ndarray, rewards: np.ndarray, legal: np.ndarray, discount: float) -> MDP:
    """Each array is [states, actions]."""
    return MDP(successors[..., None], np.ones((*successors.shape, 1)), rewards, legal, discount)


def tiny_mdp(rng: np.random.Generator, states: int = 4, discount: float = 0.9) -> MDP:
    """Two actions, and random moves and rewards. Values lie between 0 and 1, as a proof's do."""
    ending = 0.3
    moves = (1 - ending) * rng.dirichlet(np.ones(states), (states, 2))
    chances = np.concatenate([moves, np.full((states, 2, 1), ending)], 2)
    rewards = ending * rng.permuted(rng.random((states, 2)) / 3 + [0, 2 / 3], axis=1)
    successors = np.broadcast_to([*range(states), END], chances.shape)
    return MDP(successors, chances, rewards, np.ones((states, 2), bool), discount)


def combination_lock(code: Sequence[int]) -> MDP:
    """Each step sets a dial to 0 or 1, and only the whole code pays. A wrong digit jams the lock unseen.

    State 2h is the lock after h right digits, and 2h + 1 the jammed one after h digits.
    """
    depth = len(code)
    successors = np.repeat(2 * np.arange(depth) + 3, 4).reshape(2 * depth, 2)
    successors[2 * np.arange(depth), code] -= 1
    rewards = (successors == 2 * depth).astype(float)
    successors[successors >= 2 * depth] = END
    return deterministic(successors, rewards, np.ones(successors.shape, bool), 1.0)
