"""What sets one saturation apart from another."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from d2p.engines.clause_set import ClauseSet
from d2p.engines.records import Ints
from d2p.engines.saturation.literal_selection import EITHER_SIGN, MOST_SPECIFIC, UNLESS_ONE_MAXIMAL
from d2p.logic.terms import Origin


@dataclass(frozen=True)
class Queue:
    """How often it is picked from, and how it prices a clause. A symbol costs 1."""

    picks: int
    variable: float = 1.0
    goal_symbol: float = 1.0
    goal_term: float = 0.0  # For a whole ground term of the goal; 0 prices it by its symbols.
    larger_side: float = 1.0  # A factor, as are `positive` and `not_from_goal`.
    positive: float = 1.0
    literal: float = 0.0
    depth: float = 0.0
    not_from_goal: float = 1.0


@dataclass(frozen=True)
class SaturationParameters:
    queues: tuple[Queue, Queue] = (Queue(5), Queue(0))
    age_picks: int = 1
    learned_share: float = 0.6  # Of the picks, from the model's queue, if it has set prices.
    plain_part: float = 0.0  # How much of its price on the first queue is added to a clause's learned one.
    splits: bool = False
    uses_lpo: bool = False
    precedence: Literal["rarest", "arity", "unary", "goal last", "commonest"] = "rarest"  # What is greatest.
    weights: Literal["even", "arity", "rarity"] = "even"  # Of KBO.
    selection: int = UNLESS_ONE_MAXIMAL
    preference: int = MOST_SPECIFIC
    inputs_first: bool = True  # All input clauses are made active before any other is picked.
    set_of_support: bool = False  # Every inference has a premise that comes from the goal.
    is_careful: bool = False  # It forgoes the simplifications that could lose completeness.
    longest: int = 400  # Cells of a derived clause.
    most_inferences: float = math.inf

    @property
    def is_complete(self) -> bool:
        return self.is_careful and not (self.set_of_support or self.splits) and self.selection != EITHER_SIGN


def goal_symbols(clause_set: ClauseSet) -> np.ndarray:
    tokens = clause_set.code.cells["token"][clause_set.from_conjecture[clause_set.cell_clauses]]
    return np.bincount(tokens[tokens >= 0], minlength=len(clause_set.arities)) > 0


def ordering_of(
    clause_set: ClauseSet, are_input: np.ndarray, parameters: SaturationParameters
) -> tuple[Ints, Ints]:
    """Each symbol's precedence and weight. Predicates are above functions, and those above constants."""
    tokens, arities = clause_set.code.cells["token"][are_input[clause_set.cell_clauses]], clause_set.arities
    counts = np.bincount(tokens[tokens >= 0], minlength=len(arities))
    are_predicates = np.array([symbol.is_predicate for symbol in clause_set.signature.symbols])
    are_skolem = np.array(clause_set.signature.origins) == Origin.SKOLEM
    keys = {
        "rarest": [arities, -counts],
        "commonest": [arities, counts],
        "arity": [-counts, arities],
        "unary": [-counts, arities, arities == 1],
        "goal last": [-counts, ~are_skolem, ~goal_symbols(clause_set)],
    }[parameters.precedence]
    order = np.lexsort([*keys, arities > 0, are_predicates])
    precedence = np.argsort(order).astype(np.int32)
    rarity = 1 + np.unique(-counts, return_inverse=True)[1]
    weights = {"even": np.ones_like(arities), "arity": 1 + arities, "rarity": np.where(arities, rarity, 1)}
    chosen = weights[parameters.weights].astype(np.int32)
    functions = order[~are_predicates[order]]
    if len(functions) and arities[functions[-1]] == 1:
        chosen[functions[-1]] = 0  # Only the greatest may weigh nothing. It orients i(x·y) = i(y)·i(x).
    return precedence, chosen
