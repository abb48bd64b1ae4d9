"""The scheduler in torch."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from d2p.model.scheduler.course import REPORT_WIDTH, Course, Lineup
from d2p.model.scheduler.network import (
    BEHAVIOUR_LAYERS,
    CLASSES,
    GROUPS,
    HIDDEN,
    TABLES,
    WIDTH,
    WORLD_LAYERS,
    SchedulerNetwork,
)
from d2p.model.world.state_space import StateSpace

_STARTING_AT_ZERO = ("progress", "context", "endings", "actor_out", "critic_out")
_FEATURE_NOISE = 0.15  # So that it learns kinds of problem, and not each problem by heart.


def _linear_layers(sizes: Mapping[str, tuple[int, int]]) -> nn.ModuleDict:
    layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})
    for name in filter(layers.__contains__, _STARTING_AT_ZERO):
        for weight in layers[name].parameters():
            nn.init.zeros_(weight)
    return layers


class SchedulerWeights(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tables = nn.ParameterDict({name: torch.zeros(shape) for name, shape in TABLES.items()})
        self.world, self.behaviour = _linear_layers(WORLD_LAYERS), _linear_layers(BEHAVIOUR_LAYERS)
        self.recurrent = StateSpace(HIDDEN, WIDTH, REPORT_WIDTH, GROUPS, CLASSES)

    def network(self) -> SchedulerNetwork:
        return SchedulerNetwork(dict(self.named_parameters()), torch)

    def numpy_network(self) -> SchedulerNetwork:
        return SchedulerNetwork({name: w.detach().cpu().numpy() for name, w in self.named_parameters()})

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.tables["names"].device)

    def lineups(self, courses: Sequence[Course], noisy: bool) -> tuple[Lineup, Tensor]:
        """Padded to the most strategies, and which of those are there."""
        counts = np.array([len(course.strategies) for course in courses])
        features, *parts = zip(
            *[Lineup.of(course.features, course.strategies) for course in courses], strict=True
        )
        are_there = np.arange(counts.max()) < counts[:, None]
        places = np.where(are_there, are_there.cumsum().reshape(are_there.shape) - 1, 0)
        arrays = np.stack(features), *[np.concatenate(part)[places] for part in parts]
        lineups = Lineup(*map(self.tensor, arrays))
        if noisy:  # The first feature is a constant.
            lineups.features[:, 1:] += _FEATURE_NOISE * torch.randn_like(lineups.features[:, 1:])
        return lineups, self.tensor(are_there)
