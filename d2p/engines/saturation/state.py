"""All that a saturation holds, in one record, so that compiled code passes it as one pointer.

Terms lie flat in `cells`, in prefix order. A literal is its atom after a cell for its sign, and a clause is
its literals end to end. Only active clauses are stored so. A passive one is just the inference that makes it.
"""

import mmap
from typing import Any

import numpy as np

from d2p.engines.prices import CLAUSE_FEATURES, CLAUSE_WIDTH
from d2p.engines.records import NONE, record
from d2p.engines.tableau.layout import BINDING, PENDING, REGISTERS

Saturation = Any  # One record of `_STATE`.

MAX_SYMBOLS, MAX_VARIABLES, MAX_CLAUSE_CELLS = 1 << 16, 256, 4096
MAX_CELLS, MAX_CLAUSES, MAX_PASSIVE, MAX_PENDING, MAX_LOG = 1 << 20, 1 << 16, 1 << 21, 1 << 19, 1 << 23
NEGATIVE, POSITIVE = MAX_SYMBOLS - 2, MAX_SYMBOLS - 1  # The tokens of signs. One is the other ^ 1.
QUEUES, GOAL_TERMS = 3, 1 << 12
LEARNED = QUEUES - 1  # The queue that the model prices.
BY_AGE, URGENT, AT_ONCE = range(QUEUES, QUEUES + 3)  # Where else than from a queue a clause is picked.
MAX_SPLIT_ATOMS = 256
GUARD_WORDS = 2 * MAX_SPLIT_ATOMS // 64
WORK_PER_INFERENCE = 32  # So that an inference takes about as long as in the other engines.

# Scratch cells come first: a term being rewritten, the clause being made, and terms being compared.
REWRITTEN_END = 1 + MAX_CLAUSE_CELLS
NEW = REWRITTEN_END
SPARE = NEW + MAX_CLAUSE_CELLS
FIRST_STORED = SPARE + 2 * MAX_CLAUSE_CELLS

# `ground` is always NONE, and is there for unification. `flags` are a literal's, on its sign.
_CELL = record("token", "end", "ground", "flags")
ELIGIBLE, ORIENTED = 1, 2  # For inferences; an equation whose left side is the greater.

_SYMBOL = np.dtype(
    [
        *[(name, np.int32) for name in ("arity", "weight", "precedence", "laws")],
        ("prices", np.float32, QUEUES),
        ("roots", np.int32, 3),  # Of the discrimination tree: for negative units, positive ones, and rules.
        ("occurrences", np.int32),  # The lists of the fingerprint index.
        ("equations", np.int32),
    ]
)
COMMUTATIVE, ASSOCIATIVE = 1, 2
RULES = 2

_CLAUSE = record(
    "first",
    "end",
    "literals",
    "is_active",
    "depth",
    "is_from_goal",
    "is_goal",  # A clause of the negated conjecture, perhaps simplified.
    "log",  # Where its derivation is in the log,
    "log_end",
    "parent",  # and the premises of its inference.
    "other_parent",
    "is_asserted",  # Of a component: its guard was false at the last look.
    price=np.float32,
    symbols=np.int64,  # Bloom filters for subsumption.
    heads=np.int64,
)
# A rule, two clauses, and the cell of each that it works on.
_INFERENCE = record("rule", "clause", "cell", "other", "other_cell", price=np.float32)
TAKEN, COPY, SUPERPOSITION, RESOLUTION, FACTORING, EQUALITY_RESOLUTION, EQUALITY_FACTORING = range(7)

RIVALS = 15  # The top four levels of a heap.
# How a kept clause was picked. A key is a heap's, or just the number of a passive clause.
_PICK = np.dtype(
    [
        *[(name, np.int64) for name in ("key", "work")],
        ("rival_keys", np.int64, RIVALS),
        *[(name, np.float32) for name in ("price", "weight")],
        *[(name, np.int8) for name in ("rule", "queue")],
        ("rival_rules", np.int8, RIVALS),
    ],
    align=True,
)

_TREE_NODE = record("token", "sibling", "child")  # A leaf's child is its first unit.
_UNIT = record("clause", "left", "right", "is_oriented", "next")
_OCCURRENCE = record("clause", "cell", "next", "flags", known=np.int64, symbols=np.int64)
_FRAME = record("first", "second", "third", "fourth")

_QUEUE = record(
    "picks",
    "size",
    **dict.fromkeys(
        ["variable", "goal_term", "larger_side", "positive", "literal", "depth", "not_from_goal"], np.float32
    ),
)

_COUNTERS = ("selected", "kept", "generated", "rewrites", "subsumed", "simplified_later", "split")
_NUMBERS = (
    *("uses_lpo", "selection", "preference", "is_careful", "set_of_support", "longest", "age_picks"),
    *("splits", "atoms_used", "components_used", "frozen_used", "is_conditional"),
    *(
        "cells_used",
        "clauses_used",
        "passive_used",
        "pending_used",
        "pending_done",
        "urgent_used",
        "log_used",
    ),
    *("nodes_used", "units_used", "occurrences_used", "oldest", "is_logging", "is_incomplete"),
    *("length", "variables", "naming", "replaced_at", "matches", "new_end", "unoriented", "has_ac"),
    *("records", "picked_from", "picked_key", "earlier_work"),
)
_STATE = np.dtype(
    [
        *[(name, np.int64) for name in (*_COUNTERS, *_NUMBERS, "work")],
        ("dearest_picked", np.float64),
        ("plain_part", np.float64),
        ("queues", _QUEUE, QUEUES),
        ("scratch", _INFERENCE, 2),
        # As `tableau.unification` needs them. The second premise's variables come after the first's.
        ("registers", REGISTERS, (1,)),
        ("bindings", BINDING, 2 * MAX_VARIABLES),
        ("trail", np.int32, 2 * MAX_VARIABLES),
        ("unvisited", BINDING, 2 * MAX_VARIABLES),
        ("pending", PENDING, MAX_CLAUSE_CELLS),
        ("names", np.int32, 2 * MAX_VARIABLES),  # A variable's new name, if it was named in this `naming`.
        ("named", np.int64, 2 * MAX_VARIABLES),
        ("matched", np.int32, MAX_VARIABLES),  # The cell that a variable matches, or 0.
        ("match_trail", np.int32, MAX_VARIABLES),
        ("balance", np.int32, MAX_VARIABLES),
        ("tokens", np.int32, MAX_CLAUSE_CELLS),  # An instance, `length` long.
        ("unread", np.int32, MAX_CLAUSE_CELLS),  # Of a term being rewritten.
        ("is_normal", np.int8, MAX_CLAUSE_CELLS),
        ("frames", _FRAME, MAX_CLAUSE_CELLS),
        ("comparisons", _FRAME, 2 * MAX_CLAUSE_CELLS),
        ("digests", np.int64, MAX_CLAUSE_CELLS),
        ("sums", np.int64, MAX_CLAUSE_CELLS),
        ("weights", np.float32, MAX_CLAUSE_CELLS),
        ("goal_terms", np.int64, GOAL_TERMS),
        # Splitting. A set of ground literals has the bit 2n + 1 for atom n, and 2n for its negation.
        ("guard", np.int64, GUARD_WORDS),
        ("model", np.int64, GUARD_WORDS),
        ("has_component", np.int8, 2 * MAX_SPLIT_ATOMS),
        ("atoms", np.int32, MAX_SPLIT_ATOMS),
        ("components", np.int32, MAX_CLAUSES),
        ("guards", np.int64, (MAX_CLAUSES, GUARD_WORDS)),
        ("frozen", _INFERENCE, MAX_PENDING),
        ("frozen_guards", np.int64, (MAX_PENDING, GUARD_WORDS)),
        # As `ClausePrices` has them, and each clause's own.
        ("output", np.float32, CLAUSE_WIDTH),
        ("feature_vectors", np.float32, (CLAUSE_FEATURES, CLAUSE_WIDTH)),
        ("symbol_vectors", np.float32, (2 * MAX_SYMBOLS, CLAUSE_WIDTH)),
        ("clause_vectors", np.float32, (MAX_CLAUSES, CLAUSE_WIDTH)),
        ("features", np.float32, (MAX_CLAUSES, CLAUSE_FEATURES)),
        ("symbols", _SYMBOL, MAX_SYMBOLS),
        ("cells", _CELL, MAX_CELLS),
        ("clauses", _CLAUSE, MAX_CLAUSES),
        ("picks", _PICK, MAX_CLAUSES),
        ("urgent", np.int32, 4 * MAX_CLAUSES),  # Clauses to be simplified and made active before any other.
        ("nodes", _TREE_NODE, MAX_CELLS),
        ("units", _UNIT, 4 * MAX_CLAUSES),
        ("occurrences", _OCCURRENCE, MAX_CELLS),
        ("unpriced", _INFERENCE, MAX_PENDING),
        ("passive", _INFERENCE, MAX_PASSIVE),
        ("heaps", np.int64, QUEUES * MAX_PASSIVE),
        ("log", np.int32, MAX_LOG),
    ],
    align=True,
)


def new_state() -> np.ndarray:
    """An array of one record. Memory costs nothing until it is touched, so it never grows."""
    try:
        states = np.frombuffer(mmap.mmap(-1, _STATE.itemsize, mmap.MAP_PRIVATE), _STATE)
    except OSError as error:  # Under a limit on address space.
        raise MemoryError from error
    state = states[0]
    state["bindings"]["cell"], state["registers"]["variables"] = NONE, MAX_VARIABLES
    state["symbols"]["arity"][NEGATIVE:], state["cells"]["ground"][:FIRST_STORED] = 1, NONE
    state["cells_used"] = FIRST_STORED
    state["nodes_used"] = state["units_used"] = state["occurrences_used"] = 1  # 0 ends a list.
    return states


def counters_of(state: Saturation) -> dict[str, float]:
    return {name.replace("_", " "): int(state[name]) for name in _COUNTERS}
