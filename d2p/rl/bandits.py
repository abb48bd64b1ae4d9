"""Bandit rules, each a bonus on an arm's mean reward, and the bounds on their regret.

    pull  argmax μ̂ₐ + bonus(Tₐ, t)

    explore-then-commit  each arm m times, and then always the one that looked best
    UCB                  σ √(2 log n² / Tₐ), for a horizon of n rounds
    asymptotic UCB       σ √(2 log f(t) / Tₐ),   f(t) = 1 + t log² t

Rewards are σ-subgaussian; the bounds are for σ = 1. A rule takes one count or an array of them.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Rule = Callable[[Any, int], Any]  # From an arm's pulls and the round, to its bonus.
FORCED = 1e6  # A bonus that no mean can outweigh.
_NEVER = FORCED**-2  # In place of no pulls, it makes a confidence radius that large.


def explore_then_commit(trials: int) -> Rule:
    # Only the arm that it has committed to is ever pulled more than `trials` times.
    return lambda pulls, _: FORCED * ((pulls < trials) * (1 + trials - pulls) + (pulls > trials))


def ucb(horizon: int, scale: float = 1.0) -> Rule:
    width = scale * math.sqrt(4 * math.log(max(horizon, 2)))
    return lambda pulls, _: width / (pulls + _NEVER) ** 0.5


def asymptotic_ucb(scale: float = 1.0) -> Rule:
    return lambda pulls, now: scale * math.sqrt(2 * _log_f(max(now, 2))) / (pulls + _NEVER) ** 0.5


def _log_f(now: float) -> float:
    return math.log1p(now * math.log(now) ** 2)


def epsilon_greedy(epsilon: float, rng: np.random.Generator) -> Rule:
    """For pulls of shape [runs, arms]."""

    def bonus(pulls: np.ndarray, _: int) -> np.ndarray:
        runs, arms = pulls.shape
        lots = rng.random((runs, 1)) * (arms / epsilon)  # Below `arms` with chance ε.
        return FORCED * (lots.astype(int) == np.arange(arms))

    return bonus if epsilon else lambda *_: 0.0


def regrets(
    rules: Sequence[Rule],
    means: np.ndarray,
    rounds: int,
    runs: int,
    rng: np.random.Generator,
    report: Callable[[float], None] = lambda _: None,
) -> np.ndarray:
    """[rules, rounds, runs]: the reward lost so far against the best of some unit Gaussian arms.

    `report` hears the share of the rounds played, and may raise.
    """
    arms, players = len(means), len(rules) * runs
    pulls, estimates, scores = np.zeros((3, len(rules), runs, arms))
    all_pulls, all_estimates, firsts = pulls.ravel(), estimates.ravel(), arms * np.arange(players)
    chosen = np.zeros((rounds, players), np.int8)
    for now in range(rounds):
        report(now / rounds)
        for index, rule in enumerate(rules):
            scores[index] = rule(pulls[index], now + 1)
        arm = chosen[now] = (scores + estimates).argmax(2).ravel() if now >= arms else np.full(players, now)
        places, rewards = firsts + arm, means[arm] + rng.standard_normal(players)
        all_pulls[places] += 1
        all_estimates[places] += (rewards - all_estimates[places]) / all_pulls[places]
    return (means.max() - means)[chosen].cumsum(0).reshape(rounds, len(rules), runs).swapaxes(0, 1)


def commit_bound(gaps: np.ndarray, trials: int, now: int) -> float:
    """Theorem 3.8."""
    committed = max(0, now - trials * len(gaps))
    return float(trials * gaps.sum() + committed * (gaps * np.exp(-trials * gaps**2 / 4)).sum())


def ucb_bound(gaps: np.ndarray, horizon: int, now: int) -> float:
    """Theorem 3.13, whose proof holds at every round up to the horizon."""
    return float(8 * math.sqrt(now * len(gaps) * math.log(horizon)) + 3 * gaps.sum())


def asymptotic_bound(gaps: np.ndarray, now: int) -> float:
    """The thesis states none. This is the standard one, with the best ε of a grid:

    Σ Δ min over 0 < ε < Δ of (1 + 5 / ε² + 2 (log f + √(π log f) + 1) / (Δ − ε)²)
    """
    gaps, log_f = gaps[gaps > 0], _log_f(now)
    slack = np.linspace(0.01, 0.99, 99)[:, None] * gaps
    pulls = 1 + 5 / slack**2 + 2 * (log_f + math.sqrt(math.pi * log_f) + 1) / (gaps - slack) ** 2
    return float(gaps @ pulls.min(0))
