"""The same actions taken in the real calculus and in a dream, which sees only the state it starts from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.errors import LimitExceeded
from d2p.logic.notation import Notation, clipped
from d2p.model.networks import Model
from d2p.model.world.actions import offered
from d2p.model.world.encoded_batch import EncodedBatch, by_itself
from d2p.model.world.environment import decode_state, imagine, read_problems
from d2p.model.world.latent import LatentState
from d2p.search.mcts.dreamed import judge_latents, observe_one
from d2p.search.mcts.tree import DISCOUNT
from d2p.views.by_hand import describe
from d2p.views.marking import wrong_tokens

_LONGEST_NAMED = 60


class Side(NamedTuple):
    """A state, real or dreamed."""

    state: State
    reward: float
    discount: float
    summary: np.ndarray
    policy: dict[int, float]


class DreamedStep(NamedTuple):
    """A side is None once it cannot take the action."""

    action: int
    reality: Side | None
    dream: Side | None

    @property
    def goal_is_right(self) -> bool:
        goals = [
            [by_itself(s.literal) for s in side.state.slots[:1]]
            for side in (self.reality, self.dream)
            if side
        ]
        return len(goals) == 2 and goals[0] == goals[1]

    @property
    def token_error(self) -> float:
        """The share of the state's tokens that the dream has wrong."""
        if not (self.reality and self.dream):
            return 1.0
        return wrong_tokens(
            *[[slot.literal for slot in side.state.slots] for side in (self.reality, self.dream)]
        )

    @property
    def mask_error(self) -> float:
        """Of the actions that either side allows, the share that only one does."""
        if not (self.reality and self.dream):
            return 1.0
        real, dreamed = set(self.reality.state.legal), set(self.dream.state.legal)
        return len(real ^ dreamed) / max(len(real | dreamed), 1)

    @property
    def distance(self) -> float | None:
        """Between the two summaries, as a share of the real one's length."""
        if not (self.reality and self.dream):
            return None
        return float(
            np.linalg.norm(self.dream.summary - self.reality.summary) / np.linalg.norm(self.reality.summary)
        )

    @property
    def departs(self) -> bool:
        if not (self.reality and self.dream):
            return True
        real, dreamed = self.reality.state, self.dream.state
        return (real.slots, real.proved) != (dreamed.slots, dreamed.proved) or self.mask_error > 0

    def departure(self, matrix: Matrix, notation: Notation) -> str:
        """The action of a step that `departs`, and what the dream has wrong about it."""

        def named(action: int) -> str:
            rule, source, text = describe(matrix, action, notation)
            return f"the {rule} with {source} ({clipped(text, _LONGEST_NAMED)})"

        if self.reality is None:
            return f"it takes {named(self.action)}, which is not legal"
        if self.dream is None:
            return f"it cannot take {named(self.action)}"
        real, dreamed = self.reality.state, self.dream.state
        if dreamed.slots != real.slots:
            return f"it is wrong about the state after {named(self.action)}"
        if dreamed.proved != real.proved:
            return f"it is wrong about whether {named(self.action)} ends the proof"
        wrong = sorted(set(real.legal) ^ set(dreamed.legal))
        slip = "forbids {}, which is legal" if wrong[0] in real.legal else "allows {}, which is not legal"
        others = f", and is wrong about {len(wrong) - 1} more" * (len(wrong) > 1)
        return f"after {named(self.action)}, it {slip.format(named(wrong[0]))}{others}"


class Dream:
    """Starts from the state after the actions `start`."""

    def __init__(self, encoded: EncodedBatch, start: Sequence[int] = ()) -> None:
        self._encoded, self._kernel = encoded, Kernel(encoded.matrices[0])
        self._kernel.go_to(start)
        self._latent = observe_one(encoded, self._kernel.state())
        self.origin = self._real_side(self._kernel.state())
        self.steps: list[DreamedStep] = []
        self.outgrew_model = False

    @property
    def last(self) -> DreamedStep:
        return self.steps[-1] if self.steps else DreamedStep(-1, self.origin, self.origin)

    @property
    def first_departure(self) -> int | None:
        """Counted from 1."""
        return next((number for number, step in enumerate(self.steps, 1) if step.departs), None)

    def follow(self, actions: Sequence[int]) -> None:
        """Ends early at a real state that is too large for the model."""
        for action in actions:
            if self.outgrew_model:
                return
            self._step(action)

    def follow_policy(self, horizon: int) -> None:
        """The actor chooses from the dreamed state alone, and reality follows for as long as it can."""
        while (
            len(self.steps) < horizon
            and (dream := self.last.dream)
            and dream.policy
            and not self.outgrew_model
        ):
            self._step(max(dream.policy, key=dream.policy.__getitem__))

    def _step(self, action: int) -> None:
        self._encoded.budget.check_time()
        reality = dream = None
        if self.last.reality and self._kernel.try_step(action):
            try:
                reality = self._real_side(self._kernel.state())
            except LimitExceeded:
                self.outgrew_model = True
                return
        if self.last.dream and action in offered(self._encoded, self._latent):
            imagined = imagine(self._encoded, [(self._latent, action)])
            self._latent = imagined.states[0]
            slots = tuple(decode_state(self._encoded, self._latent))
            state = State(slots, tuple(imagined.legal[0]), imagined.proved[0], ())
            dream = self._side(state, self._latent, float(imagined.rewards[0]), float(imagined.continues[0]))
        self.steps.append(DreamedStep(action, reality, dream))

    def _real_side(self, state: State) -> Side:
        return self._side(
            state, observe_one(self._encoded, state), float(state.proved), float(bool(state.legal))
        )

    def _side(self, state: State, latent: LatentState, reward: float, continues: float) -> Side:
        policy = judge_latents(self._encoded, [latent], [state.legal])[0][0]
        return Side(state, reward, DISCOUNT * continues, latent.vectors[0].numpy(), policy)


def dream_beside_reality(model: Model, matrix: Matrix, actions: Sequence[int]) -> list[DreamedStep]:
    dream = Dream(read_problems(model, [matrix]))
    dream.follow(actions)
    return dream.steps
