"""The structure encoder in torch, and prices that gradients flow through."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from d2p.engines.tableau.matrix import Matrix
from d2p.model.graph.connection_head import ChoiceRows, ChoiceVectors, StructureEncoder
from d2p.model.graph.matrix_graph import Edges, sparse_product
from d2p.model.graph.network import GraphNetwork

START = -1  # Stands for the goal of the first action.


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, edges: Edges, dense: Tensor) -> Tensor:
        context.transposed = Edges(edges.columns, edges.rows, edges.weights, len(dense))
        return _product(edges, dense)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, _product(context.transposed, gradients[0])


def _product(edges: Edges, dense: Tensor) -> Tensor:
    if dense.is_cpu:  # Several times faster there than gathering and scattering.
        return torch.from_numpy(sparse_product(*edges, dense.detach().contiguous().numpy()))
    rows, columns, weights = (torch.as_tensor(part, device=dense.device) for part in edges[:3])
    result = dense.new_zeros(edges.size, dense.shape[1])
    return result.index_add_(0, rows, dense[columns] * weights[:, None])


class GraphWeights[Network: GraphNetwork](nn.ParameterDict):
    def __init__(self, network: type[Network], shapes: dict[str, tuple[int, ...]]) -> None:
        super().__init__()
        self._network: type[Network] = network
        for name, shape in shapes.items():
            gain = 0.0 if name.endswith("bias") else 0.3 if name.endswith(("out", "key")) else 1.0
            self[name] = nn.Parameter(torch.randn(shape) * gain * max(shape[0], 16) ** -0.5)

    def encoder(self) -> Network:
        return self._network(dict(self.items()), torch, _SparseProduct.apply)

    def numpy_encoder(self) -> Network:
        return self._network({name: w.detach().cpu().numpy() for name, w in self.items()})


def choice_log_probabilities(
    encoder: StructureEncoder,
    offers: ChoiceVectors,
    matrices: Sequence[Matrix],
    choices: Sequence[tuple[int, int, int]],
) -> Tensor:
    """log p of each (problem, the goal's literal or START, action) among that goal's choices."""
    literal_starts = np.cumsum([0, *[matrix.first_start for matrix in matrices]])
    clause_starts = literal_starts[-1] + np.cumsum([0, *[len(m.form.clauses) for m in matrices]])
    places: dict[tuple[int, int], dict[int, int]] = {}
    queries, keys, picked, count = [], [], [], 0
    for problem, goal, action in choices:
        matrix = matrices[problem]
        if (problem, goal) not in places:
            if goal == START:
                actions = matrix.start_clauses + matrix.first_start
                queries.append(literal_starts[-1])
                keys.append(matrix.start_clauses + clause_starts[problem])
            else:
                targets = matrix.targets[matrix.connections_of(goal)]
                actions = np.append(targets, matrix.first_reduction)
                queries.append(literal_starts[problem] + goal)
                keys.append(np.append(targets + literal_starts[problem], clause_starts[-1]))
            places[problem, goal] = {a: i for i, a in enumerate(actions.tolist(), count)}
            count += len(actions)
        picked.append(places[problem, goal][min(action, matrix.first_reduction)])
    groups = np.repeat(np.arange(len(keys)), [len(group) for group in keys])
    offered = ChoiceRows(groups, np.array(queries)[groups], np.concatenate(keys))
    log_probabilities: Tensor = encoder.log_probabilities(offers, offered)
    return log_probabilities[np.array(picked)]
