"""The actor and the critic.

logit(action) = correction(state summary, embedded action) − price(action)
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from d2p.engines.tableau.matrix import Matrix
from d2p.model.graph.connection_head import ChoiceVectors, StructureEncoder
from d2p.model.graph.weights import START, choice_log_probabilities
from d2p.model.networks import Behaviour
from d2p.model.world.actions import describe_actions
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.model.world.latent import LatentState, summaries_of
from d2p.model.world.layers import MASKED, Packing, take


class Options(NamedTuple):
    """Each state's legal actions, end to end, as the actor reads them."""

    inputs: Tensor
    log_prices: Tensor
    packing: Packing

    def policy(self, behaviour: Behaviour, corrected: bool = True) -> Tensor:
        """Log-probabilities, [states, most actions]."""
        logits = self.log_prices + (behaviour.actor(self.inputs)[:, 0] if corrected else 0)
        return self.packing.padded(logits, MASKED).log_softmax(1)


def options_of(
    encoded: EncodedBatch, states: Sequence[LatentState], legal: Sequence[Sequence[int]]
) -> Options:
    """At least one state must have a legal action."""
    moves = [(state, action) for state, actions in zip(states, legal, strict=True) for action in actions]
    encoded.budget.check_time()
    packing = Packing([len(actions) for actions in legal])
    inputs = torch.cat([take(summaries_of(states), packing.owner), describe_actions(encoded, moves)], 1)
    return Options(
        inputs, _log_prices(encoded.price_head, encoded.offers, encoded.matrices, states, legal), packing
    )


def price_policy(
    head: StructureEncoder,
    offers: ChoiceVectors,
    matrices: Sequence[Matrix],
    states: Sequence[LatentState],
    legal: Sequence[Sequence[int]],
) -> Tensor:
    """As `Options.policy`, by any prices and with no correction."""
    packing = Packing([len(actions) for actions in legal])
    return packing.padded(_log_prices(head, offers, matrices, states, legal), MASKED).log_softmax(1)


def _log_prices(
    head: StructureEncoder,
    offers: ChoiceVectors,
    matrices: Sequence[Matrix],
    states: Sequence[LatentState],
    legal: Sequence[Sequence[int]],
) -> Tensor:
    goals = [(state.problem, START if state.origin is None else state.origin) for state in states]
    choices = [(*goal, action) for goal, actions in zip(goals, legal, strict=True) for action in actions]
    return choice_log_probabilities(head, offers, matrices, choices)


def value_logits(behaviour: Behaviour, states: Sequence[LatentState]) -> Tensor:
    """A value is a discounted chance of a proof, so it lies between 0 and 1."""
    logits: Tensor = behaviour.critic(summaries_of(states))
    return logits[:, 0]
