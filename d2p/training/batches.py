"""Short runs of real states, cut from replayed episodes."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from d2p.engines.tableau.episodes import states_along
from d2p.engines.tableau.state import State
from d2p.model.world.encoded_batch import fits
from d2p.training.config import TrainConfig
from d2p.training.replay import Experience
from d2p.training.tasks import Task

_ENDING_SHARE = 0.3  # Proofs and dead ends are rare among states, so endings are drawn more often.


class Window(NamedTuple):
    problem: int
    states: list[State]
    actions: list[int]  # One fewer than the states.
    returns: list[float]
    is_proof: bool
    before: list[int]  # The actions that led to the first state.
    refused: int | None  # An action that a dream took in the last state, and the calculus does not allow.


def cut_windows(
    tasks: Sequence[Task], batch: Sequence[Experience], config: TrainConfig, rng: np.random.Generator
) -> list[Window]:
    """A false dream's window ends where the dream left reality."""
    steps, discount, windows = config.unroll, config.discount, []
    is_small = partial(fits, longest=config.longest_literal)
    for problem, (task, (_, solution, attempt, dream)) in enumerate(zip(tasks, batch, strict=True)):
        proof = solution.actions if solution else []
        for actions in filter(None, [dream.actions] if dream else (proof, attempt)):
            last_first = max(0, len(actions) - steps)
            first = last_first if dream or rng.random() < _ENDING_SHARE else int(rng.integers(last_first + 1))
            states = states_along(task.matrix, actions[: first + steps], first, is_small)
            # A failed attempt is worth what the proof is, for as long as it follows the proof.
            returns = [
                discount ** (len(proof) - done) if proof and actions[:done] == proof[:done] else 0.0
                for done in range(first, first + len(states))
            ]
            if states:
                taken = actions[first : first + len(states) - 1]
                refused = dream.refused if dream and first + len(taken) == len(actions) else None
                windows.append(
                    Window(problem, states, taken, returns, actions is proof, actions[:first], refused)
                )
    return windows
