"""The real episodes and states on which a world model is judged."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from d2p.engines.tableau.episodes import states_along
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.errors import LimitExceeded, OutOfTime
from d2p.measure.proving import priced_proof
from d2p.model.networks import Model
from d2p.model.world.encoded_batch import EncodedBatch, fits
from d2p.search.mcts.dreamed import single_judge
from d2p.search.rollouts import for_one_problem, judge_at_random, play

_SEARCH_INFERENCES = 50_000
_SEARCH_SECONDS = 3  # Where terms double at each step, a limit on inferences bounds no time.
_ATTEMPTS, _EPSILON, _STEP_LIMIT = 2, 0.2, 32
_WIDENING_STEPS = 400


class Episode(NamedTuple):
    kind: str  # "proof", "failed" (by the ε-greedy policy) or "random"
    actions: list[int]
    states: list[State]  # Up to the first that is too large for the model.

    @property
    def is_cut(self) -> bool:
        return len(self.states) <= len(self.actions)


def sample_episodes(model: Model, encoded: EncodedBatch, rng: np.random.Generator) -> list[Episode]:
    """A proof if priced search finds one, the policy's failed attempts, and a random rollout."""
    matrix = encoded.matrices[0]
    played = []
    with suppress(OutOfTime):
        budget = encoded.budget.part(_SEARCH_SECONDS, _SEARCH_INFERENCES)
        if actions := priced_proof(model, matrix, budget):
            played.append(("proof", actions))
    steppers, epsilons = [Kernel(matrix) for _ in range(_ATTEMPTS)], [_EPSILON] * _ATTEMPTS
    play(steppers, for_one_problem(single_judge(encoded)), epsilons, rng, encoded.budget.part(), _STEP_LIMIT)
    played += [("failed", stepper.actions) for stepper in steppers if not stepper.proved]
    wanderer = Kernel(matrix)
    play([wanderer], judge_at_random, [1.0], rng, encoded.budget.part(), _STEP_LIMIT)
    played.append(("random", wanderer.actions))
    return [Episode(kind, actions, states_along(matrix, actions, keep=fits)) for kind, actions in played]


def wide_states(matrix: Matrix, goal_counts: list[int], rng: np.random.Generator) -> dict[int, State]:
    """States with about so many goals, from a random rollout that likes long clauses and backs up."""
    kernel, found = Kernel(matrix), dict[int, State]()
    for _ in range(_WIDENING_STEPS):
        try:
            state = kernel.state()
        except LimitExceeded:
            break
        extensions = [action for action in state.legal if action < matrix.first_reduction]
        if not extensions or not fits(state):
            kernel.rewind(max(0, len(kernel.actions) - int(rng.integers(1, 4))))
            continue
        found |= {n: state for n in goal_counts if n not in found and abs(len(state.goals) - n) <= n / 10}
        if len(found) == len(goal_counts):
            break
        sizes = np.array([len(matrix.literals_of(matrix.clause_of(action))) for action in extensions])
        kernel.step(
            int(rng.choice(extensions, p=sizes**2 / (sizes**2).sum())) if sizes.all() else extensions[0]
        )
    return found
