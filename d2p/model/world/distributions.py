"""Distributions over latents, one for each row: the VAE's Gaussian, and DreamerV2's 32 × 32 categorical."""

import math
from typing import NamedTuple, Protocol, Self

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from d2p.model.world.layers import take

GROUPS = CLASSES = 32
CATEGORICAL_WIDTH = GROUPS * CLASSES
_LOGIT_GAIN = 4.0  # A fresh layer's logits are so flat that a draw would be all noise.


class Distribution(Protocol):
    def draw(self, noisy: bool) -> Tensor:
        """A sample that gradients flow through, or else the mode."""

    def rows(self, index: ArrayLike) -> Self: ...

    def detached(self) -> Self: ...

    def divergence(self, other: Self | None = None) -> Tensor:
        """KL(self ‖ other) per row, in nats. The default is the standard normal, or the uniform."""


class Gaussian(NamedTuple):
    mean: Tensor
    log_deviation: Tensor

    @staticmethod
    def of(parameters: Tensor) -> Gaussian:
        mean, scale = parameters.chunk(2, -1)
        return Gaussian(mean, -2.0 + 2.0 * torch.tanh(scale))

    def draw(self, noisy: bool) -> Tensor:
        if not noisy:
            return self.mean
        return self.mean + self.log_deviation.exp() * torch.randn_like(self.mean)

    def rows(self, index: ArrayLike) -> Gaussian:
        return Gaussian(take(self.mean, index), take(self.log_deviation, index))

    def detached(self) -> Gaussian:
        return Gaussian(self.mean.detach(), self.log_deviation.detach())

    def divergence(self, other: Gaussian | None = None) -> Tensor:
        mean, log_deviation = other or (0.0, torch.zeros_like(self.mean))
        squares = (2 * self.log_deviation).exp() + (self.mean - mean) ** 2
        nats = log_deviation - self.log_deviation + squares / (2 * (2 * log_deviation).exp()) - 0.5
        return nats.sum(-1)


class Categorical(NamedTuple):
    log_chances: Tensor  # [rows, groups, classes]

    @staticmethod
    def of(parameters: Tensor, classes: int = CLASSES) -> Categorical:
        return Categorical((_LOGIT_GAIN * parameters).unflatten(1, (-1, classes)).log_softmax(2))

    def draw(self, noisy: bool) -> Tensor:
        """One-hot groups end to end. The gradient passes straight through to the chances."""
        chances = self.log_chances.exp()
        if noisy:
            below = chances.detach().cumsum(2)[..., :-1] < torch.rand_like(chances[..., :1])
            classes = below.sum(2, keepdim=True)
        else:
            classes = chances.argmax(2, keepdim=True)
        return (torch.zeros_like(chances).scatter_(2, classes, 1.0) + (chances - chances.detach())).flatten(1)

    def rows(self, index: ArrayLike) -> Categorical:
        return Categorical(take(self.log_chances, index))

    def detached(self) -> Categorical:
        return Categorical(self.log_chances.detach())

    def divergence(self, other: Categorical | None = None) -> Tensor:
        others = -math.log(self.log_chances.shape[2]) if other is None else other.log_chances
        return (self.log_chances.exp() * (self.log_chances - others)).sum((1, 2))


def codebook(width: int, groups: int = GROUPS, classes: int = CLASSES) -> nn.Linear:
    """Reads a categorical draw as a vector whose entries start with unit variance."""
    layer = nn.Linear(groups * classes, width, bias=False)
    nn.init.normal_(layer.weight, std=groups**-0.5)
    return layer
