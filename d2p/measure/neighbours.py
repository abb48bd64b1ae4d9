"""What a latent space is good for: do a goal's neighbours, in other problems' proofs, close as it does?"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import MultiLabelBinarizer

from d2p.engines.tableau.matrix import Matrix
from d2p.logic.terms import Literal

_NEIGHBOURS, _MOST_NEW_GOALS = 5, 3
_MOST_GOALS = 4_000  # Every pair is compared.


class ClosedGoal(NamedTuple):
    problem: int
    vector: np.ndarray
    head: str  # The sign and the predicate's name.
    symbols: set[str]
    closing: str


def closed_goal(problem: int, matrix: Matrix, goal: Literal, vector: np.ndarray, action: int) -> ClosedGoal:
    names = [matrix.signature.symbols[token].name for token in goal.atom if token >= 0]
    return ClosedGoal(problem, vector, f"{goal.positive} {names[0]}", set(names), _closing(matrix, action))


def _closing(matrix: Matrix, action: int) -> str:
    """A reduction, an axiom of equality by its name, or else how many goals the extension opens."""
    if action >= matrix.first_reduction:
        return "reduction"
    clause = matrix.form.clauses[matrix.clause_of(action)]
    return clause.theory or str(min(len(clause.literals) - 1, _MOST_NEW_GOALS))


def votes_right(goals: Sequence[ClosedGoal]) -> dict[str, list[bool]]:
    """For each goal, whether most of its neighbours close alike: in the latent space, and by two baselines.

    By symbols, goals of one sign and predicate come first, and then those that share more of their names.
    """
    if len({goal.problem for goal in goals[:_MOST_GOALS]}) < 2:
        return {}
    problems, vectors, heads, symbols, closings = zip(*goals[:_MOST_GOALS], strict=True)
    names = MultiLabelBinarizer().fit_transform(symbols).astype(bool)
    distances = {
        "closing_by_neighbours": pairwise_distances(np.array(vectors)),
        "closing_guess_by_symbols": pairwise_distances(names, metric="jaccard") + _differ(heads),
    }
    right, foreign = {}, _differ(problems)
    for name, table in distances.items():
        orders = zip(np.argsort(table, kind="stable"), foreign, strict=True)
        votes = [_commonest([closings[n] for n in order[may[order]][:_NEIGHBOURS]]) for order, may in orders]
        right[name] = [vote == closing for vote, closing in zip(votes, closings, strict=True)]
    commonest = _commonest(closings)
    return right | {"closing_guess": [closing == commonest for closing in closings]}


def _differ(values: Sequence[object]) -> np.ndarray:
    return np.asarray(np.array(values)[:, None] != np.array(values))


def _commonest(values: Sequence[str]) -> str:
    """Of those that tie, the first."""
    return Counter(values).most_common(1)[0][0]
