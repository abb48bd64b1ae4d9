"""Values learned from play, against those that dynamic programming gives."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from d2p.lab.findings import Curve, Findings, Plot, Report, brief, curve_of, ladder, reporting, stage
from d2p.rl import bellman
from d2p.rl.fitted_q import fitted_q
from d2p.rl.mdp import MDP, Stream, tiny_mdp
from d2p.rl.temporal_difference import HIDDEN, Critic, monte_carlo, network, table, td_lambda

_LONGEST_EPISODE = 100  # One in 10¹⁵ is longer.
_DECAY_STEPS, _FITS = 50, 25


def run(
    report: Report, states: int, discount: float, trace: float, rate: float, steps: int, runs: int, seed: int
) -> Findings:
    rng = np.random.default_rng(seed)
    mdp = tiny_mdp(rng, states, discount)
    exact = bellman.linear_solve(mdp, policy := mdp.uniform_policy())
    stream = mdp.play(np.stack([policy] * runs), steps + _LONGEST_EPISODE, rng)
    rates, times = rate / (1 + np.arange(steps) / (_DECAY_STEPS * states)), ladder(10, steps, 25)
    critics: dict[str, tuple[Critic, np.ndarray]] = {
        "table": (table, np.zeros((runs, states))),
        "network": (network, rng.normal(0, HIDDEN**-0.5, (runs, (states + 1) * HIDDEN))),
    }
    plots: list[Plot] = []
    for kind, (critic, weights) in critics.items():
        tell = stage(report, len(plots), 3)
        learners = {
            "TD(0)": td_lambda(critic, weights, stream, rates, 0.0),
            f"TD(λ = {trace:g})": td_lambda(critic, weights, stream, rates, trace),
            "Monte Carlo": monte_carlo(critic, weights, stream, rates),
        }
        curves = [
            curve_of(name, times, _errors(critic, reporting(each, steps, stage(tell, n, 3)), times, exact))
            for n, (name, each) in enumerate(learners.items())
        ]
        plots.append(Plot(f"A {kind}'s distance from V", "step", "largest error", curves, (), "xy"))
    rows = [
        {
            "method": f"{curve.name}, {kind}",
            "largest error": brief(curve.mean[-1]),
            "±": brief(curve.margin[-1]),
        }
        for kind, plot in zip(critics, plots, strict=True)
        for curve in plot.curves
    ]
    fitted = _fitted_errors(mdp, stream, ladder(10, steps, 8), stage(report, 2, 3))
    plots.append(Plot("Fitted Q's distance from Q*", "step", "largest error", [fitted], (), "xy"))
    rows.append(
        {"method": fitted.name, "largest error": brief(fitted.mean[-1]), "±": brief(fitted.margin[-1])}
    )
    gaps = bellman.disagreements(mdp, _LONGEST_EPISODE)
    rows += [{"method": name, "largest error": brief(gap), "±": None} for name, gap in gaps.items()]
    return Findings(rows, plots, "Errors are against a linear solve. The policy π is uniform.")


def _errors(
    critic: Critic, learning: Iterator[np.ndarray], times: list[int], exact: np.ndarray
) -> np.ndarray:
    wanted = set(times)
    kept = np.concatenate([weights for step, weights in enumerate(learning, 1) if step in wanted])
    values = np.stack([critic(kept, np.full(len(kept), state))[0] for state in range(len(exact))], 1)
    return np.abs(values - exact).max(1).reshape(len(times), -1)


def _fitted_errors(mdp: MDP, stream: Stream, times: list[int], report: Report) -> Curve:
    exact = bellman.action_values(mdp, bellman.value_iteration(mdp))
    features = np.eye(exact.size).reshape(*exact.shape, -1)

    def error(steps: int, run: int) -> float:
        report(times.index(steps) / len(times))
        seen = Stream(stream.states[: steps + 1, [run]], *[part[:steps, [run]] for part in stream[1:]])
        return float(np.abs(next(islice(fitted_q(features, seen), _FITS, None)) - exact).max())

    runs = range(stream.states.shape[1])
    return curve_of("fitted Q-learning", times, [[error(steps, run) for run in runs] for steps in times])
