"""Tabular methods on a corridor whose only reward is at its far end, as a proof's is.

value iteration  Q(s, a) ← r + γ max Q(s′, ·)
Q-learning       Q(s, a) ← Q(s, a) + α (r + γ max Q(s′, ·) − Q(s, a))
"""

from typing import NamedTuple

import numpy as np


class Corridor(NamedTuple):
    """Action 1 moves one cell on, and action 0 back to the first. Leaving the last cell pays 1."""

    length: int
    discount: float = 0.95

    def step(self, cell: int, action: int) -> tuple[int, float, bool]:
        finished = bool(action) and cell == self.length - 1
        return (cell + 1) % self.length * action, float(finished), finished

    def target(self, values: np.ndarray, cell: int, action: int) -> float:
        following, reward, finished = self.step(cell, action)
        return reward + (not finished) * self.discount * float(values[following].max())


def value_iteration(corridor: Corridor) -> np.ndarray:
    values = np.zeros((corridor.length, 2))
    for _ in range(corridor.length + 1):
        values = np.array(
            [[corridor.target(values, cell, a) for a in (0, 1)] for cell in range(corridor.length)]
        )
    return values


def q_learning(
    corridor: Corridor, steps: int, initial: float, epsilon: float, rng: np.random.Generator
) -> tuple[np.ndarray, int]:
    """The values learned, and the rewards collected. An `initial` value of 1 is optimism."""
    values, cell, rewards = np.full((corridor.length, 2), initial), 0, 0
    for _ in range(steps):
        explores = rng.random() < epsilon or values[cell, 0] == values[cell, 1]
        action = int(rng.integers(2) if explores else values[cell].argmax())
        values[cell, action] += 0.5 * (corridor.target(values, cell, action) - values[cell, action])
        cell, _, finished = corridor.step(cell, action)
        rewards += finished
    return values, rewards
