"""Training examples for the head of saturation: which of the clauses that it kept are in the proof."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import spsolve_triangular
from torch import Tensor

from d2p.engines.interface import Trace
from d2p.engines.records import NONE, Floats, Ints
from d2p.model.graph.clause_head import ClauseHead
from d2p.model.graph.instance_head import instance_inputs
from d2p.model.graph.matrix_graph import Graph
from d2p.model.world.layers import floats, take
from d2p.training.selection_examples import Sample, sample_of


class ClauseExample(NamedTuple):
    """How much of each of the head's vectors each sampled clause has."""

    graph: Graph
    symbol_rows: Ints  # Those that occur, of `ClausePrices.symbols`,
    clause_rows: Ints  # and of `ClausePrices.clauses`.
    amounts: Floats  # [clauses, those symbols + those input clauses + features]
    sample: Sample


def example_of(trace: Trace, least_needless: int, rng: np.random.Generator) -> ClauseExample | None:
    (inputs, features, (owners, symbols)), premises = trace.details, trace.premises
    assert premises is not None
    are_derived, count = premises[:, 0] != NONE, len(premises)
    if (sample := sample_of(are_derived, trace.in_result, least_needless, rng)) is None:
        return None
    graph, plain = instance_inputs(trace.matrix)
    bags = coo_array((np.ones(len(owners), np.float32), (owners, symbols)), (count, symbols.max() + 1))
    bags = bags.tocsr()[sample.are_kept]
    symbol_rows = np.unique(bags.indices)
    # A clause's vector is half of each premise's, so the inputs' shares solve one triangular system.
    derived = np.flatnonzero(are_derived)
    halves = coo_array(
        (np.full(2 * len(derived), 0.5), (derived.repeat(2), premises[derived].ravel())), (count, count)
    )
    sources = np.intersect1d(premises, np.flatnonzero(inputs < len(plain.clauses)))
    system, unit = (eye_array(count) - halves).tocsr(), eye_array(count, format="csc")[:, sources].toarray()
    shares = spsolve_triangular(system, unit, unit_diagonal=True)[sample.are_kept]
    are_felt = shares.any(0)
    amounts = np.hstack([bags[:, symbol_rows].toarray(), shares[:, are_felt], features[sample.are_kept]])
    return ClauseExample(graph, symbol_rows, inputs[sources[are_felt]], amounts.astype(np.float32), sample)


def costs_of(head: ClauseHead, examples: Sequence[ClauseExample]) -> list[Tensor]:
    costs = []
    for example, prices in zip(examples, head.prices([example.graph for example in examples]), strict=True):
        symbols, clauses, features, output = map(torch.as_tensor, prices)
        vectors = torch.cat(
            [take(symbols, example.symbol_rows), take(clauses, example.clause_rows), features]
        )
        costs.append((floats(example.amounts, vectors) @ vectors).relu() @ output)
    return costs


def loss_of(head: ClauseHead, examples: Sequence[ClauseExample]) -> Tensor:
    pairs = zip(examples, costs_of(head, examples), strict=True)
    return torch.stack([example.sample.loss(costs) for example, costs in pairs]).mean()
