"""The head that divides `auto`'s time: a strategy's share is its chance of being the one that decides.

    chance of a strategy  ∝  its usual weight × exp(the problem's features · (its vector + its planner's))

Betting in proportion to those chances gives the least mean logarithm of the time, as in Kelly's rule.
It reads a few counts, since it must answer before any graph network has been paid for.
"""

import zlib
from collections.abc import Iterable, Mapping
from types import ModuleType

import numpy as np

from d2p.engines.records import Floats
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.terms import EQUALITY, Origin
from d2p.model.graph.network import Array

FEATURES = 24
_ROWS = 509  # A name's row is its checksum, so that a new strategy needs no new format.
# These parts of the time go by the usual weights. Long searches need more variety than training sees.
_USUAL_AMONG_PLANNERS, _USUAL_WITHIN_A_PLANNER = 0.15, 0.4
_LEAST_CHANCE = 1e-30


def share_head_shapes() -> dict[str, tuple[int, ...]]:
    return {"bias": (_ROWS * FEATURES,)}  # As a bias, it starts at zero and learns by Adam.


def planner_of(strategy: str) -> str:
    return strategy.partition(" / ")[0]


def rows_of(strategies: Iterable[str]) -> np.ndarray:
    """[strategies, 2]: its own, and its planner's."""
    keys = [(f"{name}.", planner_of(name)) for name in strategies]
    return np.array([[zlib.crc32(key.encode()) % _ROWS for key in pair] for pair in keys])


def problem_features(matrix: Matrix) -> Floats:
    """Of its own clauses, without the axioms of equality. Each is near 0 on average, and of a size near 1."""
    (cells, literals, clauses), signature = matrix.code, matrix.signature
    are_own = np.array([not clause.theory for clause in matrix.form.clauses], bool)
    if not (own_literals := literals[are_own[literals["clause"]]]).size:
        return np.eye(FEATURES, dtype=np.float32)[0]
    tokens, keys = cells["token"][are_own[matrix.cell_clauses]], own_literals["key"]
    lengths, variables = (clauses["stop"] - clauses["first"])[are_own], clauses["variables"][are_own]
    positives = np.bincount(literals["clause"], literals["key"] & 1, len(clauses))[are_own]
    symbols = np.unique(tokens[tokens >= 0])
    are_predicates = np.array([symbol.is_predicate for symbol in signature.symbols])[symbols]
    are_equations, are_goals = keys >> 1 == EQUALITY, matrix.from_conjecture[are_own]
    sizes = {
        "clauses": (len(lengths), 80),
        "symbols": (len(symbols), 25),
        "predicates": (are_predicates.sum(), 5),
        "goal clauses": (1 + are_goals.sum(), 4),
    }
    means = {
        "literals in a clause": (lengths.mean(), 2.5),
        "symbols in a literal": (len(tokens) / len(keys), 5),
        "variables in a clause": (1 + variables.mean(), 3),
        "arity": (1 + matrix.arities[symbols].mean(), 2.3),
    }
    parts = [
        lengths == 1,
        positives <= 1,
        variables == 0,
        are_equations,
        keys & 1 == 1,
        tokens < 0,
        np.array(signature.origins)[symbols] == Origin.SKOLEM,
        matrix.arities[symbols] == 0,
    ]
    kinds = [
        (positives <= 1).all(),
        are_equations.all(),
        not are_equations.any(),
        not matrix.arities[symbols[~are_predicates]].any(),
        not are_goals.any(),
        variables[are_goals].any(),
        (are_equations.mean() > 0.5) and (lengths == 1).mean() > 0.5,
    ]
    features = [1.0, *[np.log(size / usual) / 2 for size, usual in sizes.values()]]
    features += [1.5 * np.log(mean / usual) for mean, usual in means.values()]
    features += [3 * (part.mean() - 0.4) for part in parts] + [kind - 0.15 for kind in kinds]
    return np.array(features, np.float32).clip(-3, 3)


class ShareHead:
    def __init__(self, weights: Mapping[str, Array], library: ModuleType = np, *_: object) -> None:
        self._vectors, self._library = weights["bias"].reshape(_ROWS, FEATURES), library

    def scores(self, features: Floats, weights: Mapping[str, float]) -> Array:
        """[strategies]: the logarithms of their chances, but for a constant."""
        usual = np.log(np.array(list(weights.values()), np.float32))
        given, usual = (self._library.asarray(x, device=self._vectors.device) for x in (features, usual))
        return usual + self._vectors[rows_of(weights)].sum(1) @ given

    def shares(self, matrix: Matrix, weights: Mapping[str, float]) -> dict[str, float]:
        """They have the same sum as the usual weights. Needs numpy weights."""
        scores, usual = self.scores(problem_features(matrix), weights), np.array(list(weights.values()))
        chances = np.exp(scores.astype(float) - scores.max()).clip(_LEAST_CHANCE)
        planners = np.unique(list(map(planner_of, weights)), return_inverse=True)[1]
        own_chances, own_usual = (np.bincount(planners, each)[planners] for each in (chances, usual))
        among = _mixed(own_usual / usual.sum(), own_chances / chances.sum(), _USUAL_AMONG_PLANNERS)
        within = _mixed(usual / own_usual, chances / own_chances, _USUAL_WITHIN_A_PLANNER)
        return dict(zip(weights, (usual.sum() * among * within).tolist(), strict=True))


def _mixed(usual: np.ndarray, learned: np.ndarray, usual_part: float) -> np.ndarray:
    return usual_part * usual + (1 - usual_part) * learned


def random_shares(weights: Mapping[str, float], rng: np.random.Generator) -> dict[str, float]:
    """For training. By the learned shares, a strategy that fell behind would never be seen to win."""
    planners = {planner: rng.standard_normal() for planner in dict.fromkeys(map(planner_of, weights))}
    drawn = {n: w**0.5 * np.exp(planners[planner_of(n)] + rng.standard_normal()) for n, w in weights.items()}
    return {name: float(share * sum(weights.values()) / sum(drawn.values())) for name, share in drawn.items()}
