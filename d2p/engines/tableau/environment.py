"""The connection calculus as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.padded_rows import PaddedRows
from d2p.engines.tableau.state import Role, State, Stepper

Observation = dict[str, Any]
_PADDED_SLOTS, _PADDED_TOKENS = 512, 8_192


class ConnectionEnv(gymnasium.Env[Observation, int]):
    """The reward is 1 for a proof. An action outside the mask changes nothing but uses up a step.

    `tokens` holds the slots' atoms end to end, in prefix order; variable n is −1 − n. `slots` has a
    row (role, depth, literal of the matrix, 1 if positive, length) for each. `info["state"]` is the
    same as a `State`.
    """

    def __init__(self, stepper: Stepper, step_limit: int = 200) -> None:
        self.stepper, self._step_limit, self._steps = stepper, step_limit, 0
        matrix = stepper.matrix
        self._actions = matrix.first_reduction + step_limit
        largest = np.iinfo(np.int32).max - 1
        highest = np.array([max(Role), step_limit, max(1, matrix.first_start), 1, largest])
        self.action_space = spaces.Discrete(self._actions)  # type: ignore[assignment]
        self.observation_space = spaces.Dict(
            action_mask=spaces.MultiBinary(self._actions),
            slots=PaddedRows(spaces.Box(0, highest, dtype=np.int64), _PADDED_SLOTS),
            tokens=PaddedRows(spaces.Box(-largest, len(matrix.arities), (1,), np.int64), _PADDED_TOKENS),
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.stepper.rewind(0)
        self._steps = 0
        return self._observe(self.stepper.state())

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        applied = self.stepper.try_step(int(action))
        self._steps += 1
        state = self.stepper.state()
        observation, info = self._observe(state)
        if applied and state.proved:
            info["proof"] = checked_proof(self.stepper.matrix, self.stepper.actions)
        terminated = not state.legal
        truncated = not terminated and self._steps >= self._step_limit
        return (observation, float("proof" in info), terminated, truncated, info | {"applied": applied})

    def action_masks(self) -> np.ndarray:
        mask = np.zeros(self._actions, np.int8)
        mask[self.stepper.legal_actions()] = 1
        return mask

    def _observe(self, state: State) -> tuple[Observation, dict[str, Any]]:
        slots = [(*slot[:3], slot.literal.positive, len(slot.literal.atom)) for slot in state.slots]
        observation = {
            "action_mask": self.action_masks(),
            "slots": np.array(slots, np.int64).reshape(-1, 5),
            "tokens": np.array([token for slot in state.slots for token in slot.literal.atom], np.int64)[
                :, None
            ],
        }
        return observation, {"state": state}
