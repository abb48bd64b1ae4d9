"""Regret on Gaussian bandits, under each theorem's bound."""

from functools import partial

import numpy as np

from d2p.lab.findings import Bound, Findings, Plot, Report, curve_of, ladder
from d2p.rl import bandits


def run(
    report: Report, arms: int, gap: float, rounds: int, trials: int, epsilon: float, runs: int, seed: int
) -> Findings:
    rng = np.random.default_rng(seed)
    gaps = rng.permutation(np.linspace(0, gap, arms))
    methods = {
        "explore-then-commit": (
            bandits.explore_then_commit(trials),
            partial(bandits.commit_bound, gaps, trials),
        ),
        "UCB": (bandits.ucb(rounds), partial(bandits.ucb_bound, gaps, rounds)),
        "asymptotic UCB": (bandits.asymptotic_ucb(), partial(bandits.asymptotic_bound, gaps)),
        f"ε-greedy, {epsilon:g}": (bandits.epsilon_greedy(epsilon, rng), None),
        "greedy": (bandits.epsilon_greedy(0, rng), None),
    }
    regrets = bandits.regrets([rule for rule, _ in methods.values()], gap - gaps, rounds, runs, rng, report)
    times, rows, curves, bounds = ladder(arms, rounds, 50), [], [], []
    for (name, (_, bound)), regret in zip(methods.items(), regrets, strict=True):
        curves.append(curve_of(name, times, regret[np.array(times) - 1]))
        bounds += [Bound(f"{name}: bound", [*times], list(map(bound, times)), name)] if bound else []
        rows.append(
            {"rule": name}
            | {f"regret after {n}": round(float(regret[n - 1].mean()), 1) for n in (rounds // 10, rounds)}
            | {"±": round(curves[-1].margin[-1], 1), "its bound": bound and round(bound(rounds), 1)}
        )
    return Findings(rows, [Plot("Regret, and the theorems' bounds", "round", "regret", curves, bounds, "xy")])
