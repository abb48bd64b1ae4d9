"""Priced search in the latent environment, on many problems in step.

An episode ends at its first dead end, so it finds only the short proofs that its policy already favours,
and those teach little. A search backs up. As in the real one, lines go in the order of their dearest
path, but each is dreamed only once.
"""

import math
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np
import torch

from d2p.engines.prices import BASE_PRICE
from d2p.engines.tableau.backtracking import LEAST_CHANCE
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.environment import glimpse
from d2p.model.world.heads import connect
from d2p.training.dreamed_episodes import DreamPosition, Policy, position_after

_OFFERS_JUDGED = 10
_BOUND_STEP = 2.0


class _Branch(NamedTuple):
    """The first three fields order them: depth first under each bound, and the cheapest action first."""

    bound: int
    lateness: int
    price: float
    action: int
    position: DreamPosition
    path_costs: tuple[float, ...]  # The summed price down to each depth, with this action's.


class _Frontier:
    def __init__(self) -> None:
        self.branches, self._seen, self._arrivals = list[_Branch](), set[object](), count()

    def is_new(self, position: DreamPosition) -> bool:
        """A goal that is closed again, leaving the very same latents to the rest, is not followed up."""
        key = tuple([(slot.role, slot.origin, slot.tokens) for slot in position.state.slots])
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def add(self, position: DreamPosition, reached_by: _Branch | None, prices: dict[int, float]) -> None:
        above = reached_by.path_costs[: position.state.slots[0].depth + 1] if reached_by else ()
        lateness = -next(self._arrivals)
        for action, price in prices.items():
            cost = price + (above[-1] if above else 0)
            bound = max(math.ceil(cost / _BOUND_STEP), reached_by.bound if reached_by else 0)
            heappush(self.branches, _Branch(bound, lateness, price, action, position, (*above, cost)))


@torch.no_grad()
def dream_searches(
    encoded: EncodedBatch, starts: Sequence[DreamPosition], policy: Policy, steps: int
) -> list[DreamPosition]:
    """The end of a dreamed proof, for each problem that has one within so many steps."""
    frontiers, ends = {start.state.problem: _Frontier() for start in starts}, []
    fresh: dict[int, tuple[DreamPosition, _Branch | None]] = {s.state.problem: (s, None) for s in starts}
    for _ in range(steps):
        positions = [position for position, _ in fresh.values()]
        for problem, prices in zip(fresh, _legal_prices(encoded, positions, policy), strict=True):
            frontiers[problem].add(*fresh[problem], prices)
        taken = [heappop(frontier.branches) for frontier in frontiers.values() if frontier.branches]
        if not taken:
            break
        dreamed, fresh = glimpse(encoded, [(branch.position.state, branch.action) for branch in taken]), {}
        for branch, state, offers, is_proof in zip(taken, *dreamed[:3], strict=True):
            position = position_after(branch.position, branch.action, state, offers)
            if is_proof:
                ends.append(position)
                del frontiers[state.problem]
            elif offers and frontiers[state.problem].is_new(position):
                fresh[state.problem] = position, branch
    return ends


def _legal_prices(
    encoded: EncodedBatch, positions: Sequence[DreamPosition], policy: Policy
) -> list[dict[int, float]]:
    """Of each position's likeliest offers. One that does not connect hands its chance to the later ones."""
    if not positions:
        return []
    logits = policy([position.state for position in positions], [position.offers for position in positions])
    chances = logits.float().exp().cpu().numpy()
    rankings = [
        np.argsort(-own[: len(position.offers)])[:_OFFERS_JUDGED].tolist()
        for position, own in zip(positions, chances, strict=True)
    ]
    moves = [
        (position.state, position.offers[pick])
        for position, ranking in zip(positions, rankings, strict=True)
        for pick in ranking
    ]
    verdicts, all_prices = iter(connect(encoded, moves)), []
    for position, own, ranking in zip(positions, chances.tolist(), rankings, strict=True):
        prices, left = {}, 1.0
        for pick in ranking:
            if next(verdicts):
                prices[position.offers[pick]] = BASE_PRICE - math.log(
                    max(own[pick], 1e-9) / max(left, LEAST_CHANCE)
                )
            else:
                left -= own[pick]
        all_prices.append(prices)
    return all_prices
