"""Episodes until a combination lock first opens, and the optimist's regret."""

from collections.abc import Callable
from itertools import takewhile
from random import Random

import numpy as np

from d2p.lab.findings import Bound, Findings, Plot, Report, curve_of, ladder, reporting, stage
from d2p.rl.bellman import backward_induction
from d2p.rl.mdp import combination_lock
from d2p.rl.optimistic import QLearner, TabularWorld, regret_bound, theory_bonus

# From a code, and a learner for a horizon, to the number of the episode that opens the lock.
Picker = Callable[[list[int], Callable[[int], QLearner]], int | None]
_STATES = _ACTIONS = 2  # At each step.
_REGRET_DEPTH, _REGRET_EPISODES = 5, 1_500


class Explorers:
    def __init__(
        self, report: Report, bonus: float, theory: bool, epsilon: float, runs: int, seed: int
    ) -> None:
        self._bonus, self._theory, self.runs, self.rng = bonus, theory, runs, Random(seed)
        self._report = report
        self.epsilons = {"random": 1.0, "ε-greedy": epsilon, "optimistic": None}

    def bonus(self, horizon: int, episodes: int) -> float:
        return theory_bonus(_STATES, _ACTIONS, horizon, episodes) if self._theory else self._bonus

    def learner(self, name: str, horizon: int, episodes: int) -> QLearner:
        epsilon = self.epsilons[name]
        return QLearner(horizon, self.bonus(horizon, episodes) * (epsilon is None), self.rng, epsilon)

    def code(self, depth: int) -> list[int]:
        return self.rng.choices((0, 1), k=depth)

    def first_successes(self, pick: Picker, depth: int, patience: int) -> Findings:
        """A curve ends before the first depth at which a run gives up."""
        depths, curves = ladder(2, depth, 8), []
        for name in self.epsilons:
            counts = list(takewhile(bool, (self._counts(name, pick, each, patience) for each in depths)))
            curves.append(curve_of(name, depths[: len(counts)], counts))
        means = {curve.name: dict(zip(curve.x, curve.mean, strict=True)) for curve in curves}
        rows = [
            {"depth": each, "2^depth": 2**each}
            | {name: round(found[each], 1) if each in found else None for name, found in means.items()}
            for each in depths
        ]
        shown = [each for each in range(2, depth + 1) if 2**each <= 4 * patience]
        blind = Bound("2^depth", [*shown], [2.0**each for each in shown], "random")
        plot = Plot("Episodes to the first success", "depth", "episodes", curves, [blind], "y")
        remark = f"Mean episodes to the first success. None is given once a run has failed in {patience:,}."
        return Findings(rows, [plot], remark)

    def _counts(self, name: str, pick: Picker, depth: int, patience: int) -> list[int]:
        counts = []
        for _ in range(self.runs):
            self._report(list(self.epsilons).index(name) / len(self.epsilons))
            if (count := pick(self.code(depth), lambda steps: self.learner(name, steps, patience))) is None:
                return []
            counts.append(count)
        return counts


def run(
    report: Report,
    depth: int,
    patience: int,
    bonus: float,
    theory: bool,
    epsilon: float,
    runs: int,
    seed: int,
) -> Findings:
    explorers = Explorers(stage(report, 0, 2), bonus, theory, epsilon, runs, seed)

    def pick(code: list[int], learner: Callable[[int], QLearner]) -> int | None:
        return learner(len(code)).first_success(TabularWorld(combination_lock(code), explorers.rng), patience)

    found = explorers.first_successes(pick, depth, patience)
    return found._replace(
        plots=[*found.plots, _regret(explorers, min(depth, _REGRET_DEPTH), stage(report, 1, 2))]
    )


def _regret(explorers: Explorers, depth: int, report: Report) -> Plot:
    episodes, curves = _REGRET_EPISODES, []
    times = ladder(1, episodes, 40)
    for number, name in enumerate(explorers.epsilons):
        lost = []
        for _ in reporting(
            range(explorers.runs), explorers.runs, stage(report, number, len(explorers.epsilons))
        ):
            mdp = combination_lock(explorers.code(depth))
            learner, world = explorers.learner(name, depth, episodes), TabularWorld(mdp, explorers.rng)
            best = backward_induction(mdp, depth)[0, 0]
            lost.append([best - learner.episode(world) for _ in range(episodes)])
        curves.append(curve_of(name, times, np.cumsum(lost, 1).T[np.array(times) - 1]))
    bonus = explorers.bonus(depth, episodes)
    most = [regret_bound(_STATES, _ACTIONS, depth, time, bonus) for time in times]
    bound = Bound("optimistic: bound", [*times], most, "optimistic")
    return Plot(f"Regret at depth {depth}, with c = {bonus:.3g}", "episode", "regret", curves, [bound], "xy")
