"""DreamerV2's recurrent state-space model. It serves both steps of the calculus and turns of `auto`.

recurrent model       hₜ = GRU(hₜ₋₁, zₜ₋₁, aₜ₋₁)
representation model  zₜ ~ q(z | hₜ, xₜ)
transition predictor  ẑₜ ~ p(z | hₜ)
"""

import torch
from torch import Tensor, nn

from d2p.model.world.distributions import CLASSES, GROUPS, Categorical, codebook
from d2p.model.world.layers import mlp


class StateSpace(nn.Module):
    """z is `groups` categoricals. `codes` reads a draw of it as a vector of h's width."""

    def __init__(
        self, hidden: int, action: int, evidence: int, groups: int = GROUPS, classes: int = CLASSES
    ) -> None:
        super().__init__()
        self._classes = classes
        self.codes = codebook(hidden, groups, classes)
        self.cell = nn.GRUCell(hidden + action, hidden)
        self.prior = mlp(hidden, hidden, groups * classes)
        self.posterior = mlp(hidden + evidence, hidden, groups * classes)

    def advance(self, hidden: Tensor, codes: Tensor, actions: Tensor) -> Tensor:
        """hidden, codes, and the result: [states, hidden]; actions: [states, action]."""
        following: Tensor = self.cell(torch.cat([codes, actions], 1), hidden)
        return following

    def expected(self, hidden: Tensor) -> Categorical:
        return Categorical.of(self.prior(hidden), self._classes)

    def inferred(self, hidden: Tensor, evidence: Tensor) -> Categorical:
        return Categorical.of(self.posterior(torch.cat([hidden, evidence], 1)), self._classes)
