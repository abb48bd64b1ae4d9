"""What the heads make of latent states: the action mask, the reward and the discount."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from d2p.model.world.actions import Move, lowest_variable, offered, parts_of, renamed
from d2p.model.world.comparer import Pair
from d2p.model.world.dynamics import compare, repeat_pairs
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.latent import LatentState, summaries_of
from d2p.model.world.layers import MASKED, Packing, floats

_SURELY_NOT = -12.0

Verdicts = dict[int, float]  # By action, the logit that it connects.


class Assessment(NamedTuple):
    """Logits. `connects` has one for each action offered to a goal, end to end."""

    offers: Sequence[Sequence[int]]
    connects: Tensor
    irregular: Tensor
    reward: Tensor
    ends: Tensor

    def masks(self, states: Sequence[LatentState]) -> list[list[int]]:
        """The actions believed legal."""
        connects, masks = iter((self.connects > 0).tolist()), []
        for state, offers, irregular in zip(states, self.offers, (self.irregular > 0).tolist(), strict=True):
            legal = [action for action in offers if not state.slots or next(connects)]
            masks.append([] if irregular else legal)
        return masks

    def legal(self, states: Sequence[LatentState]) -> list[list[int]]:
        """The masks, emptied where the episode is believed to end."""
        ended = (self.ends > 0).tolist()
        return [[] if ends else mask for mask, ends in zip(self.masks(states), ended, strict=True)]


def origin_logits(encoded: EncodedBatch, states: Sequence[LatentState]) -> Tensor:
    """[states, the batch's literals]: where in the matrix each current goal comes from."""
    queries = encoded.world.heads.origin(torch.stack([state.vectors[1] for state in states]))
    foreign = np.array([state.problem for state in states])[:, None] != encoded.literal_packing.owner
    logits: Tensor = queries @ encoded.literal_vectors.T + floats(MASKED * foreign, queries)
    return logits


def assess(
    encoded: EncodedBatch,
    states: Sequence[LatentState],
    offers: Sequence[Sequence[int]] | None = None,
    recalled: Sequence[Verdicts] | None = None,
) -> Assessment:
    """`offers` narrows the actions that are judged; by default, all that are statically possible.

    `recalled` has each goal's earlier verdicts on extensions. They are reused, and added to.
    """
    offers = [offered(encoded, state) for state in states] if offers is None else offers
    working = [actions if state.slots else [] for state, actions in zip(states, offers, strict=True)]
    asked = (
        working
        if recalled is None
        else [[a for a in w if a not in known] for w, known in zip(working, recalled, strict=True)]
    )
    repetitions = [repeat_pairs(encoded, state.problem, state.slots) for state in states]
    pairs = [pair for both in zip(states, asked, strict=True) for pair in _connection_pairs(encoded, *both)]
    repeated, summaries = [pair for group in repetitions for pair in group], summaries_of(states)
    if torch.is_grad_enabled():  # No loss reaches the repeats, and they are most of the pairs.
        connects = compare(encoded, pairs)[0]
        with torch.no_grad():
            repeats = compare(encoded, repeated)[1]
    else:
        connects, identical = compare(encoded, pairs + repeated)
        connects, repeats = connects[: len(pairs)], identical[len(pairs) :]
    if recalled is not None:
        fresh = iter(connects.tolist())
        verdicts = [known | {a: next(fresh) for a in new} for new, known in zip(asked, recalled, strict=True)]
        for state, known, found in zip(states, recalled, verdicts, strict=True):
            known |= {
                a: logit for a, logit in found.items() if a < encoded.matrices[state.problem].first_reduction
            }
        connects = floats(
            [found[a] for found, w in zip(verdicts, working, strict=True) for a in w], summaries
        )
    possible = Packing([len(group) for group in working]).max(connects[:, None], _SURELY_NOT)
    irregular = Packing([len(group) for group in repetitions]).max(repeats[:, None], _SURELY_NOT)
    evidence = 4 * torch.tanh(torch.cat([possible, irregular], 1).detach() / 4)
    heads = encoded.world.heads
    reward, ends = heads.reward(summaries), heads.discount(torch.cat([summaries, evidence], 1))
    return Assessment(offers, connects, irregular[:, 0], reward[:, 0], ends[:, 0])


def connect(encoded: EncodedBatch, moves: Sequence[Move]) -> list[bool]:
    """Whether each of these offered actions is believed to connect. A start always does."""
    pairs = [
        pair for state, action in moves if state.slots for pair in _connection_pairs(encoded, state, [action])
    ]
    verdicts = iter((compare(encoded, pairs)[0] > 0).tolist())
    return [not state.slots or next(verdicts) for state, _ in moves]


def _connection_pairs(encoded: EncodedBatch, state: LatentState, actions: Sequence[int]) -> list[Pair]:
    lowest, first_reduction = lowest_variable(state), encoded.matrices[state.problem].first_reduction
    return [
        (state.slots[0], partner if action >= first_reduction else renamed(partner, lowest))
        for action in actions
        if (partner := parts_of(encoded, state, action)[0]) is not None
    ]
