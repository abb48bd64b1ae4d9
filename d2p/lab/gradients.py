"""The actor's objectives on a tiny MDP: their estimates of the gradient, and what they learn."""

from collections import deque

import numpy as np

from d2p.lab.findings import Bound, Curve, Findings, Plot, Report, brief, curve_of, ladder, reporting, stage
from d2p.rl.bellman import linear_solve, value_iteration
from d2p.rl.mdp import MDP, Stream, tiny_mdp
from d2p.rl.policy_gradient import Objective, exact_gradient, sampled_gradients, softmax, step_weights
from d2p.rl.returns import lambda_returns

METHODS: dict[str, Objective] = {
    "REINFORCE": "reinforce",
    "Q actor-critic": "q",
    "advantage actor-critic": "advantage",
    "TD actor-critic": "td",
    "A2C": "a2c",
    "A3C": "a2c",
}
_STEPS = 16  # Later steps carry under a thousandth of the gradient.
_UPDATES, _ACTOR_RATE, _CRITIC_RATE = 150, 1.5, 0.05


def run(
    report: Report, states: int, trace: float, error: float, episodes: int, workers: int, runs: int, seed: int
) -> Findings:
    rng = np.random.default_rng(seed)
    mdp, logits = tiny_mdp(rng, states), rng.normal(0, 0.5, (states, 2))
    mistakes, counts = error * rng.choice([-1, 1], states), ladder(workers, episodes, 20)
    copies = [logits]  # What A3C's workers hold: the weights after each of the last few updates.
    while len(copies) < workers:
        copies.append(copies[-1] + _ACTOR_RATE * exact_gradient(mdp, softmax(copies[-1])))
    rows, matching, learning = [], [], list[Curve]()
    for name, objective in METHODS.items():
        tell = stage(report, len(learning), len(METHODS))
        held = softmax(np.stack(copies if name == "A3C" else copies[:1]))
        turns = np.arange(episodes).repeat(runs) % len(held)
        critics = np.stack([linear_solve(mdp, policy) + mistakes for policy in held])
        exact = np.stack([exact_gradient(mdp, policy) for policy in held])[turns]
        slips = _estimate(mdp, objective, held[turns], critics[turns], trace, rng)[0] - exact
        slips = slips.reshape(episodes, runs, -1) / np.linalg.norm(exact.mean(0))
        errors = np.linalg.norm(slips.cumsum(0), axis=2) / np.arange(1, episodes + 1)[:, None]
        matching.append(curve_of(name, counts, errors[np.array(counts) - 1]))
        values = _learn(mdp, objective, len(held), trace, runs, rng, tell)
        learning.append(curve_of(name, list(values), list(values.values())))
        rows.append(
            {
                "method": name,
                "error of one episode": brief(np.sqrt(np.square(slips).sum(2).mean())),
                f"error of {episodes * runs:,}": brief(float(np.linalg.norm(slips.mean((0, 1))))),
                f"value after {_UPDATES} updates": brief(learning[-1].mean[-1]),
            }
        )
    best, first = float(value_iteration(mdp)[0]), matching[0].mean[0]
    rate = Bound("slope of 1 / √n", [*counts], [2 * first * (counts[0] / count) ** 0.5 for count in counts])
    plots = [
        Plot("Distance from the exact gradient", "episodes", "relative error", matching, [rate], "xy"),
        Plot("The actor's value", "update", "V(start)", learning, [Bound("V*", [0, _UPDATES], [best, best])]),
    ]
    return Findings(rows, plots, f"Errors are relative to the exact gradient's length. V* is {best:.3f}.")


def _estimate(
    mdp: MDP,
    objective: Objective,
    policies: np.ndarray,
    critics: np.ndarray,
    trace: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, Stream]:
    """From one episode of each player. policies: [B, states, actions]; critics: [B, states]."""
    stream = mdp.play(policies, _STEPS, rng)
    values = critics[np.arange(len(critics)), stream.states]
    weights = step_weights(objective, stream.rewards, stream.discounts, values, values[:-1], trace)
    return sampled_gradients(policies, stream, weights), stream


def _learn(
    mdp: MDP,
    objective: Objective,
    workers: int,
    trace: float,
    runs: int,
    rng: np.random.Generator,
    report: Report,
) -> dict[int, list[float]]:
    """Each run's exact value, by update. Workers take turns, so each plays with the oldest copy."""
    logits, critics, players = (
        np.zeros((runs, *mdp.legal.shape)),
        np.zeros((runs, len(mdp.legal))),
        np.arange(runs),
    )
    copies, values = deque([(logits, critics)], workers), {}
    for update in reporting(range(_UPDATES + 1), _UPDATES + 1, report):
        if update % 10 == 0:
            values[update] = [float(linear_solve(mdp, policy)[0]) for policy in softmax(logits)]
        old_logits, old_critics = copies[0]
        gradients, stream = _estimate(mdp, objective, softmax(old_logits), old_critics, trace, rng)
        seen, steps = old_critics[players, stream.states], np.zeros_like(critics)
        errors = lambda_returns(stream.rewards, stream.discounts, seen, trace) - seen[:-1]
        np.add.at(steps, (players, stream.states[:-1]), errors)
        logits, critics = logits + _ACTOR_RATE * gradients, critics + _CRITIC_RATE / workers * steps
        copies.append((logits, critics))
    return values
