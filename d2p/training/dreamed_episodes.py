"""Whole episodes in the latent environment, many in step.

Judging every offered action would be most of a step's cost. So each dreamer ranks the actions by its
policy, and the comparer judges them in that order until one connects. Dreamers share a state while they
agree.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from d2p.engines.tableau.state import Role
from d2p.model.networks import Behaviour
from d2p.model.world.actions import parts_of
from d2p.model.world.behaviour import value_logits
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.environment import glimpse
from d2p.model.world.heads import connect
from d2p.model.world.latent import LatentState
from d2p.model.world.layers import MASKED, floats, take
from d2p.training.config import DreamConfig, TrainConfig
from d2p.training.replaying import Line

_JUDGED_IN_TURN = (1, 4, None)

# For states and the actions offered to each, log-probabilities [states, most actions].
Policy = Callable[[Sequence[LatentState], Sequence[Sequence[int]]], Tensor]


class DreamPosition(NamedTuple):
    state: LatentState
    offers: Sequence[int]
    line: Line  # From the problem's start.
    origins: Line = ()  # Of the goals that the dreamed part of the line worked on.


class DreamedProof(NamedTuple):
    end: DreamPosition
    step: int
    dreamers: np.ndarray


class Dreams(NamedTuple):
    """B dreams of up to T steps, which come to N steps in all."""

    rewards: Tensor  # [T, B]
    discounts: Tensor  # [T, B]
    values: Tensor  # [T + 1, B], by the slow critic
    places: tuple[np.ndarray, np.ndarray]  # Each step's time and dream.
    policies: Tensor  # [N, most actions] log-probabilities
    picks: Tensor  # [N]
    logits: Tensor  # [N], the critic's
    proofs: list[DreamedProof]


def dream_episodes(
    encoded: EncodedBatch,
    starts: Sequence[DreamPosition],
    policy: Policy,
    critics: tuple[Behaviour, Behaviour],
    config: TrainConfig,
    rng: np.random.Generator,
) -> Dreams | None:
    """`critics` are the one that learns and its slow copy. None if no dream has a first step.

    A dream has failed once it has more goals than steps left.
    """
    dream, (critic, slow) = config.dream, critics
    positions, where = list(starts), np.repeat(np.arange(len(starts)), dream.rollouts)
    rewards, discounts, values = encoded.symbols.new_zeros(3, dream.horizon + 1, len(where))
    dreamers, steps, proofs = np.arange(len(where)), [], []
    for step in range(dream.horizon):
        states = [position.state for position in positions]
        logits = policy(states, [position.offers for position in positions]).float() / dream.temperature
        scores = _scores(logits.detach().cpu().numpy()[where], dream, rng)
        picks, refused = _first_legal(encoded, positions, where, scores)
        if step:
            discounts[step - 1, dreamers[picks < 0]] = 0
        dreamers, where, picks = dreamers[picks >= 0], where[picks >= 0], picks[picks >= 0]
        if not len(dreamers):
            break
        policies = take((logits + floats(MASKED * refused, logits)).log_softmax(1), where)
        beliefs = take(value_logits(critic, states), where)
        steps.append((np.full_like(dreamers, step), dreamers, picks, policies, beliefs))

        goals = [
            _goals_after(encoded, positions[place], pick) for place, pick in zip(where, picks, strict=True)
        ]
        if not (can_finish := np.array(goals) < dream.horizon - step).any():
            break
        dreamers, where, picks = dreamers[can_finish], where[can_finish], picks[can_finish]
        branches, where = np.unique(np.column_stack([where, picks]), axis=0, return_inverse=True)
        moves = [(positions[place], positions[place].offers[pick]) for place, pick in branches]
        dreamed = glimpse(encoded, [(position.state, action) for position, action in moves])
        positions = [
            position_after(*move, *at)
            for move, at in zip(moves, zip(dreamed.states, dreamed.legal, strict=True), strict=True)
        ]
        proofs += [
            DreamedProof(positions[i], step, dreamers[where == i]) for i in np.flatnonzero(dreamed.proved)
        ]

        goes = np.array([bool(position.offers) for position in positions])
        rewards[step, dreamers] = take(dreamed.rewards.float(), where)
        discounts[step, dreamers] = floats(config.discount * goes[where], discounts)
        values[step + 1, dreamers] = take(value_logits(slow, dreamed.states).float().sigmoid(), where)
        positions = [position for position, kept in zip(positions, goes, strict=True) if kept]
        dreamers, where = dreamers[goes[where]], (goes.cumsum() - 1)[where[goes[where]]]
        if not positions:
            break
    if not steps:
        return None

    times, owners, chosen, all_policies, all_beliefs = zip(*steps, strict=True)
    widest = max(own.shape[1] for own in all_policies)
    return Dreams(
        rewards[:-1],
        discounts[:-1],
        values,
        (np.concatenate(times), np.concatenate(owners)),
        torch.cat([pad(own, (0, widest - own.shape[1]), value=MASKED) for own in all_policies]),
        torch.as_tensor(np.concatenate(chosen), device=values.device),
        torch.cat(all_beliefs).float(),
        proofs,
    )


def position_after(
    before: DreamPosition, action: int, state: LatentState, offers: Sequence[int]
) -> DreamPosition:
    origins = (*before.origins, *[slot.origin for slot in before.state.slots[:1]])
    return DreamPosition(state, offers, (*before.line, action), origins)


def _goals_after(encoded: EncodedBatch, position: DreamPosition, pick: int) -> int:
    new = parts_of(encoded, position.state, position.offers[pick])[1]
    return sum(slot.role == Role.GOAL for slot in position.state.slots[1:]) + len(new)


def _scores(logits: np.ndarray, config: DreamConfig, rng: np.random.Generator) -> np.ndarray:
    """The best legal score is a sample of the actor's policy, or Q-learning's ε-greedy choice."""
    noise = rng.gumbel(size=logits.shape)
    if config.behaviour == "actor_critic":
        return np.asarray(logits + noise)
    return np.where(rng.random((len(logits), 1)) < config.epsilon, noise, logits)


@torch.no_grad()
def _first_legal(
    encoded: EncodedBatch, positions: Sequence[DreamPosition], where: np.ndarray, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each dreamer's pick, or -1 at a dead end; and the offers found illegal, [positions, most actions]."""
    offered = np.arange(scores.shape[1]) < np.array([len(position.offers) for position in positions])[:, None]
    legal, refused, dreamers = np.zeros_like(offered), ~offered, np.arange(len(where))
    for count in _JUDGED_IN_TURN:
        ranking = np.argsort(np.where(refused[where], np.inf, -scores), axis=1)
        waiting = ~legal[where, ranking[:, 0]]
        asked = np.zeros_like(offered)
        asked[where[waiting, None], ranking[waiting, :count]] = True
        places, picks = np.argwhere(asked & ~legal & ~refused).T.tolist()
        moves = [
            (positions[p].state, positions[p].offers[pick]) for p, pick in zip(places, picks, strict=True)
        ]
        legal[places, picks] = connect(encoded, moves)
        refused[places, picks] = ~legal[places, picks]
    best = np.where(legal[where], scores, -np.inf).argmax(1)
    return np.where(legal[where][dreamers, best], best, -1), refused
