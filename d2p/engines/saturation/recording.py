"""The trace of a saturation: each clause that was kept, with all that the model prices it by."""

from functools import partial
from typing import NamedTuple

import numpy as np

from d2p.engines.interface import Trace
from d2p.engines.records import NONE, Floats, Ints, Records
from d2p.engines.saturation.commentary import SaturationCommentary
from d2p.engines.saturation.learned_prices import symbol_row
from d2p.engines.saturation.lemmas import Derivation
from d2p.engines.saturation.state import NEGATIVE, WORK_PER_INFERENCE, Saturation
from d2p.engines.tableau.matrix import Matrix


class KeptClauses(NamedTuple):
    """A row each. The input clauses come first, and a split literal has no premise."""

    inputs: Ints  # Their numbers in the matrix.
    features: Floats  # [rows, CLAUSE_FEATURES]
    symbols: Ints  # [2, occurrences]: a row, and a row of `ClausePrices.symbols`.


def trace_of(state: Saturation, matrix: Matrix, inputs: Ints, derivation: Derivation) -> Trace:
    """Its `details` are `KeptClauses`. Prices are the model's if it has a queue, and otherwise weights."""
    clauses, picks = (state[name][: state["clauses_used"]] for name in ("clauses", "picks"))
    rows = np.arange(len(clauses), dtype=np.int32)
    premises = np.stack([clauses["parent"], clauses["other_parent"]], 1)
    premises[: len(inputs)] = NONE
    return Trace(
        matrix,
        rows,
        np.append(inputs, np.full(len(rows) - len(inputs), NONE)).astype(np.int32),
        picks["price"].copy(),
        np.isin(rows, list(derivation.premises)),
        partial(_kept_clauses, state, inputs, clauses),
        derivation.literals_of,
        premises,
        np.maximum.accumulate(picks["work"]) // WORK_PER_INFERENCE,
        SaturationCommentary(state, matrix, len(inputs), derivation),
    )


def _kept_clauses(state: Saturation, inputs: Ints, clauses: Records) -> KeptClauses:
    sizes = clauses["end"] - clauses["first"]
    tokens = state["cells"]["token"][
        np.arange(sizes.sum()) + np.repeat(clauses["end"] - np.cumsum(sizes), sizes)
    ]
    are_signs = tokens >= NEGATIVE
    signs = tokens[are_signs][np.cumsum(are_signs) - 1]
    rows = np.repeat(np.arange(len(clauses)), sizes)
    symbols = np.stack([rows, symbol_row.py_func(tokens, signs)])[:, ~are_signs]  # type: ignore[attr-defined]
    return KeptClauses(inputs, state["features"][: len(clauses)].copy(), symbols.astype(np.int32))
