"""Gaussian bandits: exploring against exploiting, in the simplest setting that has both.

ε-greedy  a random arm with chance ε, else argmax μ̂
UCB       argmax μ̂ₐ + √(2 log t / Tₐ)
"""

from collections.abc import Callable

import numpy as np

# From each run's mean rewards and pull counts, [runs, arms], to the arm that it pulls next.
Rule = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def epsilon_greedy(epsilon: float) -> Rule:
    def choose(means: np.ndarray, pulls: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        runs, arms = means.shape
        return np.where(rng.random(runs) < epsilon, rng.integers(arms, size=runs), means.argmax(1))

    return choose


def upper_confidence(means: np.ndarray, pulls: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return np.asarray((means + np.sqrt(2 * np.log(pulls.sum(1, keepdims=True)) / pulls)).argmax(1))


def regret(rule: Rule, arm_means: np.ndarray, rounds: int, runs: int, rng: np.random.Generator) -> float:
    """The mean, over runs, of the reward lost against always pulling the best arm."""
    totals = rng.normal(arm_means, size=(runs, len(arm_means)))
    pulls, everyone = np.ones_like(totals), np.arange(runs)
    for _ in range(rounds - len(arm_means)):
        arms = rule(totals / pulls, pulls, rng)
        totals[everyone, arms] += rng.normal(arm_means[arms])
        pulls[everyone, arms] += 1
    return float((pulls @ (arm_means.max() - arm_means)).mean())
