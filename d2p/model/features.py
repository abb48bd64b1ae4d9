"""A few counts that describe a problem. They are at hand before any graph network has been paid for."""

import numpy as np

from d2p.engines.records import Floats
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.terms import EQUALITY, Origin

FEATURES = 24


def problem_features(matrix: Matrix) -> Floats:
    """Of its own clauses, without the axioms of equality. Each is near 0 on average, and of a size near 1."""
    (cells, literals, clauses), signature = matrix.code, matrix.signature
    are_own = np.array([not clause.theory for clause in matrix.form.clauses], bool)
    if not (own_literals := literals[are_own[literals["clause"]]]).size:
        return np.eye(FEATURES, dtype=np.float32)[0]
    tokens, keys = cells["token"][are_own[matrix.cell_clauses]], own_literals["key"]
    lengths, variables = (clauses["stop"] - clauses["first"])[are_own], clauses["variables"][are_own]
    positives = np.bincount(literals["clause"], literals["key"] & 1, len(clauses))[are_own]
    symbols = np.flatnonzero(np.bincount(tokens[tokens >= 0]))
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
