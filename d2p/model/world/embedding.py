"""The vectors of real states, of any problems, as arrays."""

from collections.abc import Iterator, Sequence

import numpy as np

from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, State
from d2p.errors import LimitExceeded
from d2p.model.networks import Model
from d2p.model.world.decoding import summarise
from d2p.model.world.encoded_batch import EncodedBatch, fits

_STATES_AT_ONCE = 32


def embeddings(
    model: Model, states: Sequence[tuple[Matrix, State]]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each state, its summary [latent], and its open goals' [goals, summary]."""
    if not all(fits(state) for _, state in states):
        raise LimitExceeded("this state is too large for the model")
    for first in range(0, len(states), _STATES_AT_ONCE):
        matrices, batch = zip(*states[first : first + _STATES_AT_ONCE], strict=True)
        distinct = list(dict.fromkeys(matrices))
        encoded = EncodedBatch(model, distinct)
        for latent in encoded.observe(list(map(distinct.index, matrices)), batch):
            goals = summarise(encoded, [slot for slot in latent.slots if slot.role == Role.GOAL])
            yield latent.vectors[0].numpy(), goals.numpy()
