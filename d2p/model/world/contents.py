"""The wide part of a slot's latent, from which its literal is read back.

    encode  a strided convolution over the literal's token latents gives CELLS Gaussian vectors
    decode  the slot's whole latent gives a query at each place, and the nearest symbol is the token

Its size is fixed, and the cells past a literal's end are noise. So the decoder is told neither the
literal's length nor its tree nor its variables.
"""

import numpy as np
import torch
from torch import Tensor, nn

from d2p.model.config import ModelConfig
from d2p.model.world.distributions import Gaussian
from d2p.model.world.layers import Packing, floats, mlp, one_hot, take
from d2p.model.world.shapes import CODE_WIDTH

CELLS, STRIDE = 24, 4
PLACES = CELLS * STRIDE
_KNOWN_CELLS = 4  # The decoder tells the first few apart.
_QUERY_WIDTH = 16


def cells_of(tokens: Packing) -> Packing:
    """The cells that literals of these lengths reach into."""
    return Packing(-(-tokens.lengths.clip(max=PLACES) // STRIDE))


class ContentEncoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.direct = nn.Linear(STRIDE * config.latent, 2 * config.latent)
        self.mix = mlp(STRIDE * config.latent, 2 * config.width, 2 * config.latent, start_at_zero=True)

    def forward(self, latents: Tensor, tokens: Packing) -> Gaussian:
        """latents: [tokens, latent]. The result has a row for each of `cells_of(tokens)`."""
        cells = cells_of(tokens)
        places = STRIDE * cells.position[:, None] + np.arange(STRIDE)
        is_filled = places < tokens.lengths[cells.owner, None]
        rows = take(latents, (tokens.starts[cells.owner, None] + places * is_filled).ravel())
        windows = (rows * floats(is_filled.ravel(), rows)[:, None]).reshape(len(places), -1)
        return Gaussian.of(self.direct(windows) + self.mix(windows))


class ContentDecoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        inputs, outputs = 2 * config.latent + _KNOWN_CELLS, STRIDE * (_QUERY_WIDTH + 1)
        self.direct = nn.Linear(inputs, outputs)
        self.mix = mlp(inputs, 2 * config.width, outputs, start_at_zero=True)
        self.code = nn.Linear(CODE_WIDTH, _QUERY_WIDTH, bias=False)
        self.meaning = nn.Linear(config.structure_width, _QUERY_WIDTH)

    def queries(self, vectors: Tensor, contents: Tensor, cells: Packing) -> Tensor:
        """vectors: [slots, latent]; contents: [cells, latent]; returns [STRIDE · cells, query + 1]."""
        known = floats(one_hot(cells.position, _KNOWN_CELLS), contents)
        rows = torch.cat([contents, take(vectors, cells.owner), known], 1)
        queries: Tensor = self.direct(rows) + self.mix(rows)
        return queries.reshape(-1, _QUERY_WIDTH + 1)

    def forward(self, queries: Tensor, symbols: Tensor, variables: Tensor) -> tuple[Tensor, Tensor]:
        """As `Decoder`, but by distance: that needs fewer dimensions than a dot product does."""
        named = self.meaning(symbols[:, :-CODE_WIDTH]) + self.code(symbols[:, -CODE_WIDTH:])
        keys = torch.cat([named, self.code(variables)])
        return 2 * queries[:, 1:] @ keys.T - keys.square().sum(1), queries[:, 0]
