"""What dreams teach by themselves: fresh prices learn in a frozen world model, and take no real step.

The dreams are played by those prices alone, and their proofs are believed. So the model's own actor,
critic and prices have no say.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import torch

from d2p.measure.generalisation import proved_by_prices
from d2p.model.networks import Behaviour, Model
from d2p.model.world.behaviour import price_policy
from d2p.model.world.environment import first_states
from d2p.training.attempts import encode_tasks
from d2p.training.config import TrainConfig
from d2p.training.dreamed_episodes import DreamPosition, dream_episodes
from d2p.training.dreamed_search import dream_searches
from d2p.training.dreaming import behaviour_loss
from d2p.training.learner import Learner, new_model
from d2p.training.optimiser import Optimiser, follow
from d2p.training.replay import ReplayBuffer, Solution
from d2p.training.tasks import Task, Tasks

_POINTS = 3


class Pupil:
    def __init__(self, world: Model, config: TrainConfig, tasks: Tasks) -> None:
        prices_alone = config.model.model_copy(update={"world": False})
        config = config.model_copy(update={"model": prices_alone, "device": "cpu"})  # Where `world` is.
        self._world, self._config, self._tasks = world, config, tasks
        self._rng, self._dreamed, self.updates = np.random.default_rng(config.seed), 0, 0
        self.replay = ReplayBuffer(config.replay)
        self.learner = Learner(new_model(config, []), config, tasks, self.replay)
        self._critics = Behaviour(world.config), Behaviour(world.config).requires_grad_(False)
        rate = config.dream.learning_rate
        self._optimiser = Optimiser(dict(self._critics[0].named_parameters()), rate, config.weight_decay)

    def iterate(self) -> None:
        """The actor-critic's gradient joins the first of the updates from dreamed proofs."""
        count, solved = self._config.dream.problems, self.replay.solutions
        names = self._tasks.in_turn(self._dreamed, count, self._config.seed)
        self._dreamed += count
        if tasks := [task for task in map(self._tasks.get, names) if task and task.key not in solved]:
            self._dream(tasks)
        for _ in range(self._config.price_steps if solved else 0):
            self.updates += 1
            self.learner.train_prices(self.updates, self._rng)

    def _dream(self, tasks: Sequence[Task]) -> None:
        config, encoded = self._config, encode_tasks(self._world, tasks)
        with torch.set_grad_enabled(config.dream.price_weight > 0):
            head = self.learner.model.structure.encoder()
            offers = head.offers(head.encode([task.graph for task in tasks]))
        starts = [DreamPosition(*first, ()) for first in first_states(encoded, range(len(tasks)))]
        policy = partial(price_policy, head, offers, encoded.matrices)
        ends = dream_searches(encoded, starts, policy, config.dream.search_steps)
        if dreams := dream_episodes(encoded, starts, policy, self._critics, config, self._rng):
            (config.dream.price_weight * behaviour_loss(dreams, config.dream)[0]).backward()
            self._optimiser.step()
            follow(self._critics[1], self._critics[0], config.dream.slow_critic)
            ends += [proof.end for proof in dreams.proofs]
        for end in ends:
            self.replay.add_solution(
                tasks[end.state.problem].key, Solution(list(end.line), list(end.origins))
            )


def taught_by_dreams(
    world: Model, config: TrainConfig, tasks: Tasks, unseen: Sequence[Task]
) -> Iterator[dict[str, Any]]:
    """Problems proved by unguided search, by the model's own prices, and by the fresh ones as they learn."""
    unguided = proved_by_prices(None, unseen)

    def row(prices: str, proved: int, pupil: Pupil | None = None, seconds: float = 0) -> dict[str, Any]:
        figures = {"proved": proved, "of": len(unseen), "times unguided": round(proved / max(unguided, 1), 2)}
        work = (len(pupil.replay.solutions), pupil.updates, round(seconds)) if pupil else [None] * 3
        return (
            {"prices": prices}
            | figures
            | dict(zip(("dreamed proofs", "updates", "seconds"), work, strict=True))
        )

    yield row("unguided", unguided)
    yield row("the model's", proved_by_prices(world, unseen))
    pupil, seconds = Pupil(world, config, tasks), 0.0
    for some in filter(len, np.array_split(range(config.iterations or 1), _POINTS)):
        began = process_time()
        for _ in some:
            pupil.iterate()
        seconds += process_time() - began
        yield row("from dreams", proved_by_prices(pupil.learner.average, unseen), pupil, seconds)
