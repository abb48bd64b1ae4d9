"""Planned queries: attempts at problems in the real calculus, which feed the replay."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from d2p.budget import Budget
from d2p.calculus.episodes import checked_proof, goal_origins
from d2p.calculus.state import Engine
from d2p.model.environment import read_problems
from d2p.model.networks import Model
from d2p.model.scene import Scene
from d2p.search.deepening import Strategy, take_turns
from d2p.search.engines import open_engine
from d2p.search.guidance import judge_real, single_judge
from d2p.search.mcts import TreeSearch
from d2p.search.priced import priced_search, priced_strategies, unguided_strategies
from d2p.search.real_world import RealWorld
from d2p.search.rollouts import EpisodeJudge, judge_at_random, play
from d2p.training.config import QueryConfig
from d2p.training.replay import Replay, Solution
from d2p.training.tasks import Task


class Queries:
    """Each method attempts its tasks, and files what came of them. `spent` counts real steps."""

    def __init__(self, config: QueryConfig, replay: Replay, rng: np.random.Generator) -> None:
        self._config, self._replay, self._rng = config, replay, rng
        self.spent = Budget(inferences=config.real_steps)

    def unguided(self, task: Task, inferences: int) -> bool:
        return self._search(task, unguided_strategies(task.matrix), inferences)

    def priced(self, model: Model, task: Task) -> bool:
        prices = model.structure.numpy_encoder().prices(task.matrix, task.graph)
        noisy = prices.jittered(self._config.price_noise, self._rng)
        return self._search(task, priced_strategies(task.matrix, noisy), self._config.inferences)

    def random(self, tasks: Sequence[Task]) -> list[bool]:
        return self._play(tasks, judge_at_random, 1.0)

    def greedy(self, model: Model, tasks: Sequence[Task]) -> list[bool]:
        if not tasks:
            return []
        return self._play(tasks, partial(judge_real, scene_of(model, tasks)), self._config.epsilon)

    def mcts(self, model: Model, task: Task) -> bool:
        scene = scene_of(model, [task])
        engine = open_engine(self._config.engine, task.matrix)
        search = TreeSearch(RealWorld(engine, single_judge(scene), self.spent))
        engine.go_to(search.run(self.spent, self._config.simulations) or search.main_line())
        return self._file(task, engine)

    def _search(self, task: Task, strategies: list[Strategy], inferences: int) -> bool:
        budget = Budget(inferences=min(inferences, self.spent.inferences_left))
        actions = take_turns(task.matrix, strategies, budget).actions
        self.spent.inferences += budget.inferences
        if actions is not None:
            self._file_proof(task, actions)
        return actions is not None

    def _play(self, tasks: Sequence[Task], judge: EpisodeJudge, epsilon: float) -> list[bool]:
        engines = [open_engine(self._config.engine, task.matrix) for task in tasks]
        play(engines, judge, [epsilon] * len(tasks), self._rng, self.spent, self._config.step_limit)
        return [self._file(task, engine) for task, engine in zip(tasks, engines, strict=True)]

    def _file(self, task: Task, engine: Engine) -> bool:
        if engine.proved:
            self._file_proof(task, engine.actions[:])
        elif engine.actions:
            self._replay.add_attempt(task.key, engine.actions[:])
        return engine.proved

    def _file_proof(self, task: Task, actions: list[int]) -> None:
        proof = checked_proof(task.matrix, actions)
        self._replay.add_solution(task.key, Solution(actions, goal_origins(task.matrix, proof)))


def scene_of(model: Model, tasks: Sequence[Task]) -> Scene:
    return read_problems(model, [task.matrix for task in tasks], graphs=[task.graph for task in tasks])


def proved_by_prices(model: Model, task: Task, inferences: int) -> bool:
    """A test on a held-out problem: no noise, and nothing goes to the replay."""
    encoder = model.structure.numpy_encoder()
    outcome = priced_search(encoder, task.matrix, Budget(inferences=inferences), task.graph)
    return outcome.actions is not None and bool(checked_proof(task.matrix, outcome.actions))
