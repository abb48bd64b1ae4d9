"""One list of actions, followed in the real calculus and in a dream that never looks at it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.calculus.episodes import states_along
from d2p.calculus.kernel import Kernel
from d2p.calculus.matrix import Matrix
from d2p.calculus.state import State
from d2p.model.environment import LatentEngine, read_problems
from d2p.model.networks import Model
from d2p.model.scene import by_itself, fits
from d2p.search.guidance import judge_latents, single_judge
from d2p.search.rollouts import ignoring_engines, play


class DreamedStep(NamedTuple):
    action: int
    real: State
    dreamed: State | None  # None once the dream has strayed too far to take the action.
    real_value: float
    dreamed_value: float | None

    @property
    def goal_is_right(self) -> bool:
        goals = [
            [by_itself(slot.literal) for slot in state.slots[:1]]
            for state in (self.real, self.dreamed)
            if state
        ]
        return len(goals) == 2 and goals[0] == goals[1]

    @property
    def share_right(self) -> float:
        """The share of goals, path literals and lemmas that the dream has exactly."""
        real, dreamed = (
            [by_itself(slot.literal) for slot in state.slots] if state else []
            for state in (self.real, self.dreamed)
        )
        if not real and not dreamed:
            return float(self.dreamed is not None)
        return sum(a == b for a, b in zip(real, dreamed, strict=False)) / max(len(real), len(dreamed))


def actor_episode(model: Model, matrix: Matrix, epsilon: float = 0.0, seed: int = 0) -> list[int]:
    scene, kernel = read_problems(model, [matrix]), Kernel(matrix)
    play([kernel], ignoring_engines(single_judge(scene)), [epsilon], np.random.default_rng(seed), Budget())
    return kernel.actions


def dream_beside_reality(model: Model, matrix: Matrix, actions: Sequence[int]) -> list[DreamedStep]:
    """Ends early at a real state that is too large for the model."""
    dream, steps, following = LatentEngine(model, matrix), [], True
    states = states_along(matrix, actions, keep=fits)[1:]
    judgements = single_judge(dream.scene)(states)
    for action, real, (_, value) in zip(actions, states, judgements, strict=False):
        dreamed, dreamed_value = None, None
        if following := following and dream.force(action):
            dreamed = dream.state()
            dreamed_value = max(
                dreamed.proved, judge_latents(dream.scene, [dream.latent], [dreamed.legal])[0][1]
            )
        steps.append(DreamedStep(action, real, dreamed, max(real.proved, value), dreamed_value))
    return steps
