"""The goals, actions and states met in one problem, and what a model makes of each."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch

from d2p.budget import UNLIMITED, Budget
from d2p.engines.tableau.episodes import states_along
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.logic.terms import Literal
from d2p.measure.samples import Episode, sample_episodes
from d2p.model.networks import Model
from d2p.model.world.actions import embed_actions
from d2p.model.world.behaviour import value_logits
from d2p.model.world.decoding import decode, decode_state_latent, decode_summaries, state_latent, summarise
from d2p.model.world.encoded_batch import EncodedBatch, by_itself, fits
from d2p.model.world.environment import decode_states, first_state, read_problems
from d2p.model.world.latent import summaries_of
from d2p.views.marking import wrong_tokens

KINDS = ("goals", "actions", "states")
OUTCOMES = {"proof": "on a proof", "failed": "in a failed attempt", "random": "in random play"}
_MOST_READ_BACK = 100  # About so many literals, since each is decoded at every place of its wide latent.
_MOST_ACTIONS, _MOST_LITERALS = 300, 4_000  # Of one episode. A state costs the square of its literals.


class Item(NamedTuple):
    """A goal, an ordered clause with its entry first, or a state's slots."""

    literals: tuple[Literal, ...]
    decoded: tuple[Literal, ...]  # From its token latents.
    from_summary: Literal | None  # Only a goal has a summary that can be decoded.
    line: tuple[int, ...]  # The actions up to where it was first met.
    depth: int
    value: float  # The critic's, of the state in which it was met, or to which the action led.
    outcome: str
    from_state: tuple[Literal, ...] = ()  # Of a sample of states: as decoded from the state's latent alone.

    @property
    def error(self) -> float:
        """The share of wrong tokens; for a goal, by the harder way, from its summary."""
        return wrong_tokens(self.literals, [self.from_summary] if self.from_summary else self.decoded)


class Embedded(NamedTuple):
    items: list[Item]
    vectors: np.ndarray  # [items, width]
    walks: list[list[int]]  # For each episode, its items in order.


@dataclass(frozen=True, eq=False)
class Survey:
    matrix: Matrix
    episodes: list[Episode]
    embedded: dict[str, Embedded]  # By kind.


class _Visit(NamedTuple):
    line: tuple[int, ...]
    state: State
    episode: int


def episode_along(matrix: Matrix, line: Sequence[int]) -> Episode:
    states = states_along(matrix, line[:_MOST_ACTIONS], keep=fits)
    kernel = Kernel(matrix)
    kernel.go_to(line)
    return Episode("proof" if kernel.proved else "failed", list(line), states)


@torch.no_grad()
def survey(
    model: Model,
    matrix: Matrix,
    episodes: Sequence[Episode] = (),
    samples: bool = True,
    budget: Budget = UNLIMITED,
) -> Survey:
    """Embeds `episodes` and, with `samples`, a proof, the policy's failed attempts and random play."""
    encoded, rng = read_problems(model, [matrix], budget), np.random.default_rng(0)
    episodes = [*episodes, *(sample_episodes(model, encoded, rng) if samples else ())]
    episodes = list(map(_shortened, episodes))
    visits = [
        _Visit(tuple(episode.actions[:done]), state, number)
        for number, episode in enumerate(episodes)
        for done, state in enumerate(episode.states)
    ]
    latents = encoded.observe([0] * len(visits), [visit.state for visit in visits])
    critic = value_logits(encoded.world.behaviour, latents).sigmoid().tolist()
    values = [
        v if visit.state.legal else float(visit.state.proved) for visit, v in zip(visits, critic, strict=True)
    ]

    def gather(keys: Sequence[object]) -> tuple[list[int], list[list[int]]]:
        """One visit for each distinct key, from a proof if there is one; and each episode's walk."""
        chosen: dict[object, int] = {}
        for index in sorted(range(len(keys)), key=lambda i: episodes[visits[i].episode].kind != "proof"):
            if keys[index] is not None:
                chosen.setdefault(keys[index], index)
        numbers, walks = {key: n for n, key in enumerate(chosen)}, [list[int]() for _ in episodes]
        for key, visit in zip(keys, visits, strict=True):
            walks[visit.episode] += [] if key is None else [numbers[key]]
        return list(chosen.values()), walks

    def item(
        index: int, real: Sequence[Literal], decoded: Sequence[Literal], summary: Literal | None = None
    ) -> Item:
        budget.check_time()
        line, state, episode = visits[index]
        depth, outcome = state.slots[0].depth if state.slots else 0, OUTCOMES[episodes[episode].kind]
        return Item(tuple(real), tuple(decoded), summary, line, depth, values[index], outcome)

    goals = [by_itself(visit.state.slots[0].literal) if visit.state.slots else None for visit in visits]
    met, walks = gather(goals)
    real = [goal for index in met if (goal := goals[index])]
    pooled, decoded, from_summaries = embed_goals(encoded, real)
    versions = zip(met, real, decoded, from_summaries, strict=True)
    embedded = {"goals": Embedded([item(i, [a], [b], c) for i, a, b, c in versions], pooled, walks)}

    met, walks = gather(
        [v.line[-1] if v.line and 0 <= v.line[-1] < matrix.first_reduction else None for v in visits]
    )
    actions, start = [visits[index].line[-1] for index in met], first_state(encoded)[0]
    vectors = embed_actions(encoded, [(start, a) for a in actions]).numpy() if met else pooled[:0]
    items = [
        item(index, *_ordered_clause(encoded, action)) for index, action in zip(met, actions, strict=True)
    ]
    embedded["actions"] = Embedded(items, vectors, walks)

    met, walks = gather([visit.state.slots or None for visit in visits])
    items = [
        item(i, [slot.literal for slot in visits[i].state.slots], [slot.literal for slot in slots])
        for i, slots in zip(met, decode_states(encoded, 0, [latents[i] for i in met]), strict=True)
    ]
    for place in range(0, len(met), 1 + sum(len(one.literals) for one in items) // _MOST_READ_BACK):
        read = decode_state_latent(encoded, 0, state_latent(encoded, latents[met[place]]))
        items[place] = items[place]._replace(from_state=tuple(read))
    embedded["states"] = Embedded(items, summaries_of(latents).numpy()[met], walks)
    return Survey(matrix, episodes, embedded)


@torch.no_grad()
def embed_goals(
    encoded: EncodedBatch, goals: Sequence[Literal]
) -> tuple[np.ndarray, list[Literal], list[Literal]]:
    """Their pooled embeddings [goals, width], and what their latents and their summaries decode to."""
    if not goals:
        return encoded.memory.pooled.all[:0].numpy(), [], []
    slots = encoded.encode([0] * len(goals), list(goals)).slots
    from_summaries = decode_summaries(encoded, 0, summarise(encoded, slots))
    return encoded.memory.pooled_of(slots).numpy(), decode(encoded, 0, slots), from_summaries


def _shortened(episode: Episode) -> Episode:
    totals = list(accumulate(len(state.slots) for state in episode.states[: _MOST_ACTIONS + 1]))
    return episode._replace(states=episode.states[: bisect_right(totals, _MOST_LITERALS)])


def _ordered_clause(encoded: EncodedBatch, action: int) -> tuple[list[Literal], list[Literal]]:
    """The real literals and the decoded ones."""
    matrix = encoded.matrices[0]
    order, slots = matrix.entry_first(action), encoded.clauses[0, matrix.clause_of(action)]
    decoded = decode(encoded, 0, slots, as_clause=True) if slots else []
    return [matrix.literals[literal] for literal in order], [
        decoded[literal - min(order)] for literal in order
    ]
