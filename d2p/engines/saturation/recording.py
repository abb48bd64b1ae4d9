"""The trace of a saturation: each clause that was kept, with all that the model prices it by."""

from typing import NamedTuple

import numpy as np

from d2p.engines.interface import Trace
from d2p.engines.records import NONE, Floats, Ints
from d2p.engines.saturation.learned_prices import symbol_row
from d2p.engines.saturation.lemmas import Derivation
from d2p.engines.saturation.state import NEGATIVE, Saturation
from d2p.engines.tableau.matrix import Matrix


class KeptClauses(NamedTuple):
    """A row each. The input clauses come first, and a split literal has no premise."""

    inputs: Ints  # Their numbers in the matrix.
    features: Floats  # [rows, CLAUSE_FEATURES]
    symbols: Ints  # [2, occurrences]: a row, and a row of `ClausePrices.symbols`.


def trace_of(state: Saturation, matrix: Matrix, inputs: Ints, derivation: Derivation) -> Trace:
    """Its `details` are `KeptClauses`."""
    clauses = state["clauses"][: state["clauses_used"]]
    rows = np.arange(len(clauses), dtype=np.int32)
    premises = np.stack([clauses["parent"], clauses["other_parent"]], 1)
    premises[: len(inputs)] = NONE
    sizes = clauses["end"] - clauses["first"]
    tokens = state["cells"]["token"][
        np.arange(sizes.sum()) + np.repeat(clauses["end"] - np.cumsum(sizes), sizes)
    ]
    are_signs = tokens >= NEGATIVE
    signs = tokens[are_signs][np.cumsum(are_signs) - 1]
    symbols = np.stack([np.repeat(rows, sizes), symbol_row.py_func(tokens, signs)])[:, ~are_signs]  # type: ignore[attr-defined]
    details = KeptClauses(inputs, state["features"][: len(rows)].copy(), symbols.astype(np.int32))
    sources = np.append(inputs, np.full(len(rows) - len(inputs), NONE)).astype(np.int32)
    prices, in_proof = clauses["price"].copy(), np.isin(rows, list(derivation.premises))
    return Trace(matrix, rows, sources, prices, in_proof, details, derivation.literals_of, premises)
