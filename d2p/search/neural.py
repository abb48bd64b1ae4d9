"""The planners that call the world model at every step."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import GaveUp, Judge, Outcome, Refuted, Strategy
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.steppers import open_stepper
from d2p.engines.tableau.strategies import unguided
from d2p.model.networks import Model
from d2p.model.world.environment import read_problems
from d2p.search.episodic import Episodic
from d2p.search.mcts.dreamed import DreamSimulator, single_judge
from d2p.search.mcts.real import RealSimulator, uniform_judge
from d2p.search.mcts.selection import Selection, selection_rule
from d2p.search.mcts.tree import LEAVES_PER_BATCH, TreeSearch
from d2p.search.planners import EpisodeSetup
from d2p.search.rollouts import for_one_problem, play

_EPISODES_AT_ONCE, _EPSILON = 8, 0.15
_ROUNDS_PER_READING = 20  # An encoded batch keeps every literal it meets, so it is renewed.


def tree_search(
    model: Model | None,
    matrix: Matrix,
    budget: Budget,
    *,
    dream: bool = False,
    corrected: bool = True,
    batch: int = LEAVES_PER_BATCH,
    start: Sequence[int] = (),
    bonus: Selection | None = None,
    engine: str = "kernel",
    judge: Judge | None = None,
) -> TreeSearch:
    """MCTS, ready to run. A `judge` takes the model's place. With neither, it has a uniform prior.

    Its root is the state after the actions `start`, and its lines go on from there.
    """
    real = open_stepper(engine, matrix)
    if judge or model is None:
        return TreeSearch(RealSimulator(real, judge or uniform_judge, budget, start), batch, bonus)
    encoded = read_problems(model, [matrix], budget)
    if dream:
        return TreeSearch(DreamSimulator(encoded, real, budget, start), batch, bonus)
    return TreeSearch(RealSimulator(real, single_judge(encoded, corrected), budget, start), batch, bonus)


class TreeEngine(Episodic):
    def __init__(self, matrix: Matrix, setup: EpisodeSetup, is_dreamed: bool, budget: Budget) -> None:
        super().__init__(matrix, setup.records)
        self._most = min(setup.simulations, budget.inferences_left)
        bonus = selection_rule(setup.tuning.selection, setup.tuning.exploration, self._most)
        judge = None if is_dreamed else setup.policy.judge(matrix)
        self._search = tree_search(
            setup.model, matrix, budget, dream=is_dreamed, bonus=bonus, engine=setup.stepper, judge=judge
        )

    def run(self, budget: Budget, inferences: int, uncounted: float = math.inf) -> None:
        """Dreamed steps are not inferences, so slices and limits count simulations too."""
        self.outcome = self.outcome or self.step(budget, inferences)

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        search = self._search
        if (actions := search.run(budget, min(self._most, search.simulations + inferences))) is not None:
            return Refuted(actions)
        if search.root.blocked:
            return GaveUp("the tree has nothing left to try")
        return GaveUp(f"it has made {self._most:,} simulations") if search.simulations >= self._most else None

    def counters(self) -> dict[str, float]:
        return {"simulations": self._search.simulations}

    def favourite(self) -> list[int]:
        return self._search.main_line()


class GreedyEngine(Episodic):
    """The actor's own episode first; then ε-greedy ones."""

    def __init__(self, matrix: Matrix, setup: EpisodeSetup, _: Budget) -> None:
        super().__init__(matrix, setup.records)
        assert setup.model is not None
        self._model, self._rng = setup.model, np.random.default_rng(setup.seed)
        self._own_judge = setup.policy.judge(matrix)
        self._rounds, self._own = 0, list[int]()

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._rounds % _ROUNDS_PER_READING == 0:
            judge = self._own_judge or single_judge(read_problems(self._model, [self._matrix], budget))
            self._judge = for_one_problem(judge)
        epsilons = [_EPSILON] * _EPISODES_AT_ONCE if self._rounds else [0.0]
        steppers = [Kernel(self._matrix) for _ in epsilons]
        play(steppers, self._judge, epsilons, self._rng, budget)
        self._rounds, self._own = self._rounds + 1, self._own or steppers[0].actions
        if proofs := [stepper.actions for stepper in steppers if stepper.proved]:
            return Refuted(min(proofs, key=len))
        return None if steppers[0].actions else GaveUp("the actor has no first move")

    def counters(self) -> dict[str, float]:
        return {"episodes": max(0, 1 + (self._rounds - 1) * _EPISODES_AT_ONCE)}

    def favourite(self) -> list[int]:
        return self._own


def greedy(matrix: Matrix, setup: EpisodeSetup, budget: Budget) -> list[Strategy]:
    return _unless_trivial(Strategy("greedy", partial(GreedyEngine, matrix, setup)), matrix, setup, budget)


def mcts(matrix: Matrix, setup: EpisodeSetup, budget: Budget) -> list[Strategy]:
    return _unless_trivial(Strategy("mcts", partial(TreeEngine, matrix, setup, False)), matrix, setup, budget)


def dream(matrix: Matrix, setup: EpisodeSetup, budget: Budget) -> list[Strategy]:
    return _unless_trivial(Strategy("dream", partial(TreeEngine, matrix, setup, True)), matrix, setup, budget)


def _unless_trivial(
    strategy: Strategy, matrix: Matrix, setup: EpisodeSetup, budget: Budget
) -> list[Strategy]:
    """The model cannot read a matrix with no literal."""
    return [strategy] if matrix.literals else unguided(matrix, setup, budget)
