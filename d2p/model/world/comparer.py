"""A transformer over two literals' latents: the learned stand-in for unification.

It says whether they would connect, whether they are identical, and, for each variable, which token
of the pair it would be bound to. It knows how the two trees lie over each other, but it can tell
symbols apart only by their latents. A small network beside it says whether two tokens differ.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from d2p.model.config import ModelConfig
from d2p.model.world.latent import LatentSlot, Memory
from d2p.model.world.layers import MASKED, Packing, RelationBias, Transformer, floats, mlp, same, take
from d2p.model.world.shapes import CODE_WIDTH, TREE_FEATURES, Trees
from d2p.system.compiled import compiled

Pair = tuple[LatentSlot, LatentSlot]
_RELATIONS = 9
_FACTS = 7
_SHARPNESS = 4.0  # A verdict rests on every token, so each must soon be sure.


class ComparerOutput(NamedTuple):
    connects: Tensor  # [pairs] logits
    identical: Tensor  # [pairs] logits
    bindings: Tensor  # [tokens, longest pair] logits, when asked for; a free variable points at itself
    packing: Packing


class Comparer(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        width = config.width
        self.identity = nn.Linear(config.latent, CODE_WIDTH, bias=False)
        self.embed = nn.Linear(2 * CODE_WIDTH + TREE_FEATURES + _FACTS, width)
        self.layers = Transformer(width, config.comparer_layers, _RELATIONS, width)
        self.verdicts = mlp(2 * width, width, 2)
        self.pointer = nn.Linear(width, 2 * CODE_WIDTH)
        self.pointer_bias = RelationBias(_RELATIONS, 1)
        self.differs = mlp(CODE_WIDTH + 1, 2 * CODE_WIDTH, 1, start_at_zero=True)

    def tokens_differ(self, latents: Tensor, rows: np.ndarray, shapes: np.ndarray) -> Tensor:
        """Logits. rows, shapes: [2, pairs], each token's row of `latents`, and its arity or variable."""
        difference = self.identity(take(latents, rows[0]) - take(latents, rows[1])).abs()
        return self._differs(
            difference * floats((shapes >= 0).all(0), latents)[:, None], shapes[0] != shapes[1]
        )

    def _differs(self, difference: Tensor, is_unlike: np.ndarray) -> Tensor:
        logits: Tensor = self.differs(torch.cat([difference, floats(is_unlike, difference)[:, None]], 1))
        return _SHARPNESS * logits[:, 0]

    def forward(self, memory: Memory, pairs: Sequence[Pair], bind: bool = False) -> ComparerOutput:
        slots = [slot for pair in pairs for slot in pair]
        trees = Trees([slot.shape for slot in slots])
        packing = Packing(trees.packing.lengths.reshape(-1, 2).sum(1))
        side = trees.packing.owner % 2
        across, mirror, first = _counterparts(packing.starts, side, trees.shape, trees.path, trees.inner_path)

        identity = self.identity(memory.tokens_of(slots))
        tokens, differences, facts = np.arange(len(side)), [], [side]
        for other in (across, mirror):
            both_symbols = floats(~trees.is_variable & ~trees.is_variable[other], identity)
            differences.append((identity - take(identity, other)).abs() * both_symbols[:, None])
            alike = (other != tokens) & (trees.shape == trees.shape[other])
            facts += [(other != tokens) & trees.is_variable[other], alike]
        facts += [across == tokens, first == tokens]
        setting = floats(np.column_stack([trees.features(), *facts]), identity)
        rows = self.embed(torch.cat([*differences, setting], 1))

        def relate(table: np.ndarray) -> list[np.ndarray]:
            variable, parent, below, _ = trees.relations(table)
            faces, one_side = across[table], same(side[table])
            # Tokens face each other across the pair; `first` names a variable by its first token.
            meets = same(first[table], first[faces])
            rivals = same(first[faces]) & (faces != table)[:, :, None]
            mirrored = same(trees.inner_path[table]) & one_side
            return [
                meets,
                variable,
                rivals,
                below,
                same(faces, table),
                parent,
                mirrored,
                one_side,
                same(table),
            ]

        relations = packing.relations(relate, rows)
        rows = self.layers(rows, packing, relations)
        verdicts = self.verdicts(torch.cat([packing.mean(rows), packing.max(rows, MASKED)], 1))
        # The predicates are known to match, and their latents also hold the signs.
        faces_symbol = ~trees.is_variable & ~trees.is_variable[across] & (trees.depth > 0)
        differs = self._differs(differences[0], trees.shape != trees.shape[across])
        verdicts = verdicts - packing.max((differs * floats(faces_symbol, differs))[:, None], 0.0)
        bindings = self._bindings(rows, packing, relations) if bind else rows[:0]
        return ComparerOutput(verdicts[:, 0], verdicts[:, 1], bindings, packing)

    def _bindings(self, rows: Tensor, packing: Packing, relations: list[Tensor]) -> Tensor:
        tables = []
        for table, related in zip(packing.to_buckets(self.pointer(rows)), relations, strict=True):
            query, key = table.chunk(2, -1)
            logits = query @ key.mT + self.pointer_bias(related)[:, 0]
            missing = int(packing.lengths.max()) - logits.shape[-1]
            tables.append(nn.functional.pad(logits, (0, missing), value=MASKED))
        return packing.from_buckets(tables)


@compiled
def _counterparts(
    starts: np.ndarray, side: np.ndarray, shape: np.ndarray, path: np.ndarray, inner_path: np.ndarray
) -> np.ndarray:
    """Per token: the one at its place in the other literal; the one at its place in a neighbouring
    argument; and the first occurrence of its variable. Each is the token itself if there is none.
    """
    found = np.empty((3, len(side)), np.int64)
    for pair, start in enumerate(starts):
        stop = starts[pair + 1] if pair + 1 < len(starts) else len(side)
        for token in range(start, stop):
            found[:, token] = token
            for other in range(stop - 1, start - 1, -1):
                if side[other] != side[token] and path[other] == path[token]:
                    found[0, token] = other
                if side[other] == side[token] and other != token and inner_path[other] == inner_path[token]:
                    found[1, token] = other
                if shape[token] < 0 and shape[other] == shape[token]:
                    found[2, token] = other
    return found
