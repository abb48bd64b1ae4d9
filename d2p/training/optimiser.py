"""Muon for hidden matrices, Adam for the rest, and a running average of the weights.

    matrix:  m ← βm + g,   W ← W − rate · orthogonalised(g + βm)

torch's own Muon works in bfloat16, which most CPUs only emulate.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn

_MOMENTUM, _SQUARES = 0.9, 0.99
_LARGEST_GRADIENT = 5.0
_SMALLEST_MATRIX = 16
_WARM_UP_STEPS = 20
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """matrices: [count, rows, columns]. Pushes every singular value toward 1."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if is_tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if is_tall else x


class Optimiser:
    def __init__(self, parameters: dict[str, nn.Parameter], rate: float, decay: float) -> None:
        self._parameters, self._rate, self._decay = parameters, rate, decay
        self.state = {"steps": torch.zeros(())}
        for name, parameter in parameters.items():
            self.state[f"momentum.{name}"] = torch.zeros_like(parameter)
            if not _is_matrix(parameter):
                self.state[f"squares.{name}"] = torch.zeros_like(parameter)

    def clip(self) -> bool:
        """Limits the gradients' size. Returns whether they are finite."""
        return bool(nn.utils.clip_grad_norm_(self._parameters.values(), _LARGEST_GRADIENT).isfinite())

    def clear(self) -> None:
        for parameter in self._parameters.values():
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        """Applies the parameters' gradients, and clears them."""
        steps = float(self.state["steps"].add_(1))
        rate = self._rate * min(1.0, steps / _WARM_UP_STEPS)
        by_shape: dict[torch.Size, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        for name, parameter in self._parameters.items():
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                continue
            momentum = self.state[f"momentum.{name}"].lerp_(gradient, 1 - _MOMENTUM)
            if _is_matrix(parameter):
                by_shape[parameter.shape].append((parameter, gradient.lerp(momentum, _MOMENTUM)))
            else:
                squares = self.state[f"squares.{name}"].lerp_(gradient.square(), 1 - _SQUARES)
                scale = (squares / (1 - _SQUARES**steps)).sqrt_().add_(1e-8)
                parameter.addcdiv_(momentum, scale, value=-rate)
        for shape, pairs in by_shape.items():
            directions = _orthogonalised(torch.stack([direction for _, direction in pairs]))
            for (matrix, _), direction in zip(pairs, directions, strict=True):
                # Scaled to the size of Adam's steps, so that one rate serves both.
                matrix.mul_(1 - rate * self._decay).add_(direction, alpha=-rate * 0.2 * max(shape) ** 0.5)


def _is_matrix(parameter: Tensor) -> bool:
    return parameter.ndim == 2 and min(parameter.shape) >= _SMALLEST_MATRIX


@torch.no_grad()
def follow(slow: nn.Module, fast: nn.Module, share: float) -> None:
    """Moves `slow`'s weights a share of the way to `fast`'s."""
    for mine, theirs in zip(slow.parameters(), fast.parameters(), strict=True):
        mine.lerp_(theirs, share)
