"""A transformer over a state's slots. One is the state VAE's encoder; another ends each dreamed step."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from d2p.engines.tableau.state import Role
from d2p.model.config import ModelConfig
from d2p.model.world.contents import ContentEncoder
from d2p.model.world.latent import LatentSlot
from d2p.model.world.layers import Packing, Transformer, floats, one_hot, same, take

_SUMMARY = len(Role)
_FEATURES = 4 + 6 + 4 + 5
_RELATIONS = 4


class SlotTransformer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.content = nn.Linear(config.width + config.structure_width, config.width)
        self.setting = nn.Linear(_FEATURES + config.structure_width, config.width)
        self.layers = Transformer(config.width, config.state_layers, _RELATIONS, 2 * config.latent)

    def forward(
        self,
        states: Sequence[Sequence[LatentSlot]],
        started: Sequence[bool],
        contents: Tensor,
        problems: Tensor,
        extra: Tensor | None = None,
    ) -> tuple[Tensor, Packing]:
        """contents: [slots, pooled embedding + structure]; problems: [states, structure].

        The result, and `extra`, have a row for each state's summary, followed by one for each slot.
        """
        packing = Packing([1 + len(slots) for slots in states])
        role, level, rank, variables, source = np.array(_describe(states), np.int64).T
        owner, is_summary = packing.owner, role == _SUMMARY
        counts = [np.bincount(owner, role == counted)[owner] for counted in Role]
        sizes = [*np.log1p([*counts, np.bitwise_count(variables)]), np.asarray(started)[owner]]
        features = np.column_stack([one_hot(role, 4), one_hot(level, 6), one_hot(rank, 4), *sizes])

        contents = nn.functional.pad(self.content(contents), (0, 0, 1, 0))
        setting = torch.cat([floats(features, contents), take(problems, owner)], 1)
        rows = take(contents, source) + self.setting(setting)

        def relate(table: np.ndarray) -> list[np.ndarray]:
            shares = (variables[table][:, :, None] & variables[table][:, None, :]) != 0
            is_goal = (role[table] == Role.GOAL)[:, None, :]
            on_path = (role[table] == Role.PATH)[:, None, :]
            on_path = on_path & (level[table][:, :, None] < level[table][:, None, :])
            return [is_goal, shares, on_path, same(level[table]) & ~is_summary[table][:, None, :]]

        rows = rows if extra is None else rows + extra
        return self.layers(rows, packing, packing.relations(relate, rows)), packing


class StateEncoder(SlotTransformer):
    """The recurrent model's latent has a fixed size, so there a slot has no cells."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.cells = ContentEncoder(config) if config.kind == "vae" else None


def _describe(states: Sequence[Sequence[LatentSlot]]) -> list[tuple[int, int, int, int, int]]:
    """Per row: role, levels above the current goal, goals before it, its variables as bits, content.

    Content 0 is empty. A summary starts from the current goal's content.
    """
    rows, source = list[tuple[int, int, int, int, int]](), 1
    for slots in states:
        bits: dict[int, int] = {}
        first, rank = len(rows), 0
        rows.append((_SUMMARY, 0, 0, 0, 0))
        for slot in slots:
            variables = 0
            for token in slot.shape:
                if token < 0:
                    variables |= bits.setdefault(token, 1 << len(bits) % 63)
            rows.append((slot.role, slots[0].depth - slot.depth, rank, variables, source))
            rank, source = rank + (slot.role == Role.GOAL), source + 1
        if slots:
            rows[first] = (_SUMMARY, *rows[first + 1][1:])
    return rows
