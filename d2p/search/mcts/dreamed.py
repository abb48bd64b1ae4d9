"""The actor and the critic at work: judging real states, and the latent world for MCTS."""

from collections.abc import Sequence

import torch

from d2p.budget import Budget
from d2p.engines.interface import Judge, Judgement
from d2p.engines.tableau.state import State, Stepper
from d2p.errors import LimitExceeded
from d2p.model.world.behaviour import options_of, value_logits
from d2p.model.world.encoded_batch import EncodedBatch, fits
from d2p.model.world.environment import Recall, imagine
from d2p.model.world.latent import LatentState
from d2p.search.mcts.tree import Leaf


@torch.no_grad()
def judge_latents(
    encoded: EncodedBatch,
    states: Sequence[LatentState],
    legal: Sequence[Sequence[int]],
    corrected: bool = True,
) -> list[Judgement]:
    if not any(legal):
        return [({}, 0.0) for _ in states]
    behaviour = encoded.world.behaviour
    policies = options_of(encoded, states, legal).policy(behaviour, corrected).exp().tolist()
    values = value_logits(behaviour, states).sigmoid().tolist()
    return [
        (dict(zip(actions, policy, strict=False)), value if actions else 0.0)
        for actions, policy, value in zip(legal, policies, values, strict=True)
    ]


@torch.no_grad()
def judge_real(
    encoded: EncodedBatch, problems: Sequence[int], states: Sequence[State], corrected: bool = True
) -> list[Judgement]:
    """A state that is over, or too large for the model, gets no priors."""
    judgements: list[Judgement] = [({}, 0.0) for _ in states]
    if live := [index for index, state in enumerate(states) if state.legal and fits(state)]:
        latents = encoded.observe([problems[i] for i in live], [states[i] for i in live])
        legal = [states[index].legal for index in live]
        for index, judgement in zip(live, judge_latents(encoded, latents, legal, corrected), strict=True):
            judgements[index] = judgement
    return judgements


@torch.no_grad()
def observe_one(encoded: EncodedBatch, state: State) -> LatentState:
    """For an encoded batch of one problem."""
    if not fits(state):
        raise LimitExceeded("this state is too large for the model")
    return encoded.observe([0], [state])[0]


def single_judge(encoded: EncodedBatch, corrected: bool = True) -> Judge:
    """For an encoded batch of one problem."""
    return lambda states: judge_real(encoded, [0] * len(states), states, corrected)


class DreamSimulator:
    """Every step is dreamed. The stepper only replays what the dream takes for a proof."""

    def __init__(
        self, encoded: EncodedBatch, stepper: Stepper, budget: Budget, start: Sequence[int] = ()
    ) -> None:
        self.encoded, self._stepper, self._budget, self._start = encoded, stepper, budget, start
        self._recall: Recall = {}

    def root(self) -> Leaf:
        self._stepper.go_to(self._start)
        real = self._stepper.state()
        state = observe_one(self.encoded, real)
        return Leaf(state, *judge_latents(self.encoded, [state], [real.legal])[0], real.proved)

    def step(self, moves: Sequence[tuple[LatentState, int]]) -> list[Leaf]:
        dreamed = imagine(self.encoded, moves, self._recall)
        judgements = judge_latents(self.encoded, dreamed.states, dreamed.legal)
        return [
            Leaf(state, *judgement, proved, truncated)
            for state, judgement, proved, truncated in zip(
                dreamed.states, judgements, dreamed.proved, dreamed.truncated, strict=True
            )
        ]

    def real_steps(self, actions: list[int]) -> tuple[int, bool]:
        stepper = self._stepper
        stepper.go_to(self._start)
        before = stepper.inferences
        for action in actions:
            if not stepper.try_step(action):
                break
        self._budget.inferences += stepper.inferences - before
        return len(stepper.actions) - len(self._start), stepper.proved
