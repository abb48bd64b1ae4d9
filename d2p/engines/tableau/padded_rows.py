"""A Gymnasium space of any number of rows, which a vector environment pads with zeros to a fixed number.

Shared memory, which `AsyncVectorEnv` uses by default, takes no space whose size varies.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import utils


class PaddedRows(spaces.Sequence):
    def __init__(self, row: spaces.Box, most: int) -> None:
        super().__init__(row, stack=True)
        self.most, self.padded = most, utils.batch_space(row, most)

    def pad(self, rows: np.ndarray) -> np.ndarray:
        return np.pad(rows[: self.most], ((0, max(0, self.most - len(rows))), (0, 0)))


def _as_padded(function: Any) -> None:
    function.register(PaddedRows, lambda space, *rest, **named: function(space.padded, *rest, **named))


for _function in (
    utils.batch_space,
    utils.create_empty_array,
    utils.create_shared_memory,
    utils.read_from_shared_memory,
):
    _as_padded(_function)


@utils.concatenate.register
def _concatenate(space: PaddedRows, items: Iterable[np.ndarray], out: Any) -> Any:
    return utils.concatenate(space.padded, list(map(space.pad, items)), out)


@utils.write_to_shared_memory.register
def _write(space: PaddedRows, index: int, rows: np.ndarray, shared_memory: Any) -> None:
    utils.write_to_shared_memory(space.padded, index, space.pad(rows), shared_memory)
