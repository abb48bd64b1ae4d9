"""The latent environment: the dynamics and the heads, with no encoder and no calculus."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from d2p.budget import UNLIMITED, Budget
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Slot, State, Stepper
from d2p.logic.terms import Literal, renumber_literals
from d2p.model.graph.matrix_graph import Graph
from d2p.model.networks import Model
from d2p.model.world.actions import Move, offered
from d2p.model.world.decoding import decode
from d2p.model.world.dynamics import doubted, dream_step
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.heads import Assessment, Verdicts, assess
from d2p.model.world.latent import LatentState
from d2p.model.world.layers import floats

Recall = dict[Literal, Verdicts]


class Dreamed(NamedTuple):
    states: list[LatentState]
    legal: list[list[int]]
    proved: list[bool]
    rewards: Tensor
    continues: Tensor  # The chance that the episode has not ended.
    truncated: list[bool]  # The state has outgrown the model, and so offers no action.


@torch.no_grad()
def imagine(encoded: EncodedBatch, moves: Sequence[Move], recall: Recall | None = None) -> Dreamed:
    """A search of one problem meets the same goals again and again; `recall` spares their masks."""
    prediction = dream_step(encoded, moves)
    states, recalled = prediction.states, None
    if recall is not None:
        goals = iter(decode(encoded, 0, [state.slots[0] for state in states if state.slots]))
        recalled = [recall.setdefault(next(goals), {}) if state.slots else {} for state in states]
    heads = assess(encoded, states, recalled=recalled)
    doubts = doubted(encoded, prediction)
    outcomes = zip(heads.legal(states), prediction.truncated, doubts, strict=True)
    legal = [[] if cut or doubt else mask for mask, cut, doubt in outcomes]
    rewards = _rewards(heads, states, doubts)
    continues = (1 - floats(doubts, rewards)) * (1 - heads.ends.sigmoid())
    return Dreamed(states, legal, (rewards > 0.5).tolist(), rewards, continues, prediction.truncated)


@torch.no_grad()
def glimpse(encoded: EncodedBatch, moves: Sequence[Move]) -> Dreamed:
    """As `imagine`, less its dearest part: `legal` has every offered action, for `connect` to judge later."""
    prediction = dream_step(encoded, moves)
    states, doubts = prediction.states, doubted(encoded, prediction)
    heads = assess(encoded, states, [[]] * len(states))
    endings = zip(prediction.truncated, doubts, (heads.irregular > 0).tolist(), strict=True)
    offers = [[] if any(ends) else offered(encoded, s) for s, ends in zip(states, endings, strict=True)]
    rewards = _rewards(heads, states, doubts)
    continues = floats([bool(actions) for actions in offers], rewards)
    return Dreamed(states, offers, (rewards > 0.5).tolist(), rewards, continues, prediction.truncated)


def _rewards(heads: Assessment, states: Sequence[LatentState], doubts: Sequence[bool]) -> Tensor:
    may_be_proof = [not state.slots and not doubt for state, doubt in zip(states, doubts, strict=True)]
    return heads.reward.sigmoid() * floats(may_be_proof, heads.reward)


@torch.no_grad()
def read_problems(
    model: Model,
    matrices: Sequence[Matrix],
    budget: Budget = UNLIMITED,
    graphs: Sequence[Graph] | None = None,
) -> EncodedBatch:
    """An encoded batch with every action embedded."""
    encoded = EncodedBatch(model, matrices, graphs, budget=budget)
    encoded.embed_clauses()
    return encoded


@torch.no_grad()
def first_states(encoded: EncodedBatch, problems: Sequence[int]) -> list[tuple[LatentState, list[int]]]:
    """Each problem's state before the start step, and its start steps."""
    states = encoded.observe(problems, [State((), (), False, ())] * len(problems)) if problems else []
    return [(state, offered(encoded, state)) for state in states]


def first_state(encoded: EncodedBatch) -> tuple[LatentState, list[int]]:
    return first_states(encoded, [0])[0]


def decode_state(encoded: EncodedBatch, state: LatentState) -> list[Slot]:
    return decode_states(encoded, state.problem, [state])[0]


def decode_states(encoded: EncodedBatch, problem: int, states: Sequence[LatentState]) -> list[list[Slot]]:
    """The states of an episode share most of their latents, and each is read once."""
    distinct = {slot.tokens: slot for state in states for slot in state.slots}
    read = dict(zip(distinct, decode(encoded, problem, list(distinct.values())), strict=True))
    return [_with_shared_variables(state, read) for state in states]


def _with_shared_variables(state: LatentState, read: Mapping[int, Literal]) -> list[Slot]:
    """Symbols are read from the latents; which variables the slots share, from their shapes."""
    literals = []
    for slot in state.slots:
        positive, atom = read[slot.tokens]
        names = list(dict.fromkeys(token for token in slot.shape if token < 0))
        # A variable that the shape lacks is a slip of the decoder, and is shared with nothing.
        names += [-(1 << 40) - slot.tokens - place for place in range(len(atom))]
        literals.append(Literal(positive, tuple([t if t >= 0 else names[~t] for t in atom])))
    shared = renumber_literals(literals)
    return [Slot(*slot[:3], literal) for slot, literal in zip(state.slots, shared, strict=True)]


class DreamStepper(Stepper):
    """Steps like the real engines, but what it says is only what the model believes."""

    def __init__(self, model: Model, matrix: Matrix) -> None:
        super().__init__(matrix)
        self.encoded = read_problems(model, [matrix])
        self._history = [(*first_state(self.encoded), False)]

    @property
    def latent(self) -> LatentState:
        return self._history[-1][0]

    @property
    def proved(self) -> bool:
        return self._history[-1][2]

    def legal_actions(self) -> list[int]:
        return self._history[-1][1]

    def try_step(self, action: int) -> bool:
        return action in self.legal_actions() and self.force(action)

    def force(self, action: int) -> bool:
        """Dreams the action even if the model believes it illegal. It must be statically possible."""
        if action not in offered(self.encoded, self.latent):
            return False
        dreamed = imagine(self.encoded, [(self.latent, action)])
        self._history.append((dreamed.states[0], dreamed.legal[0], dreamed.proved[0]))
        self.actions.append(action)
        return True

    def rewind(self, steps: int) -> None:
        del self.actions[steps:], self._history[steps + 1 :]

    def state(self) -> State:
        slots = decode_state(self.encoded, self.latent)
        return State(tuple(slots), tuple(self.legal_actions()), self.proved, ())
