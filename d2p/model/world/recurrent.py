"""The recurrent state-space model of a tableau, the other choice for the latent of a whole state.

z is 32 categoricals of 32 classes, and x is what the state encoder makes of a real state. The summary and
every slot's vector are read from (h, z) alone, so this latent has a fixed size. A state that is seen
with no history has h = 0.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from d2p.model.config import ModelConfig
from d2p.model.world.distributions import Categorical
from d2p.model.world.latent import Belief, LatentState, Layout
from d2p.model.world.layers import Packing, floats, mlp, one_hot, take
from d2p.model.world.state_space import StateSpace

_PLACES = 16  # Later slots share the last one.

Believed = tuple[list[LatentState], Categorical]


class Recurrent(StateSpace):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(hidden := 2 * config.width, config.width, 2 * config.latent)
        self.places = nn.Linear(_PLACES, 2 * hidden)
        self.vectors = mlp(2 * hidden, hidden, config.latent)

    def observe(self, layouts: Sequence[Layout], evidence: Tensor, noisy: bool) -> Believed:
        """evidence: [states, 2 · latent]."""
        return self._represent(
            layouts, evidence.new_zeros(len(evidence), self.cell.hidden_size), evidence, noisy
        )

    def predict(
        self, layouts: Sequence[Layout], before: Sequence[LatentState], actions: Tensor, noisy: bool
    ) -> Believed:
        """actions: [states, width]."""
        hidden, codes, _ = _stacked(before)
        hidden = self.advance(hidden, codes, actions)
        unseen = hidden.new_zeros(len(hidden), 0)
        return self._believe(layouts, hidden, self.expected(hidden), unseen, noisy)

    def correct(self, dreamed: Sequence[LatentState], seen: Sequence[LatentState], noisy: bool) -> Believed:
        """The posterior, from each dream's h and the evidence of the real state."""
        layouts = [Layout(state.problem, state.slots, state.started) for state in dreamed]
        return self._represent(layouts, _stacked(dreamed).hidden, _stacked(seen).evidence, noisy)

    def _represent(
        self, layouts: Sequence[Layout], hidden: Tensor, evidence: Tensor, noisy: bool
    ) -> Believed:
        posterior = self.inferred(hidden, evidence)
        return self._believe(layouts, hidden, posterior, evidence, noisy)

    def _believe(
        self,
        layouts: Sequence[Layout],
        hidden: Tensor,
        distribution: Categorical,
        evidence: Tensor,
        noisy: bool,
    ) -> Believed:
        codes, packing = (
            self.codes(distribution.draw(noisy)),
            Packing([1 + len(each.slots) for each in layouts]),
        )
        places = self.places(floats(one_hot(packing.position, _PLACES), hidden))
        rows = self.vectors(take(torch.cat([hidden, codes], 1), packing.owner) * (1 + places))
        parts = zip(layouts, rows.split(packing.lengths.tolist()), hidden, codes, evidence, strict=True)
        return [
            LatentState(*layout, vectors, Belief(*belief)) for layout, vectors, *belief in parts
        ], distribution


def _stacked(states: Sequence[LatentState]) -> Belief:
    return Belief(*map(torch.stack, zip(*[state.belief for state in states if state.belief], strict=True)))
