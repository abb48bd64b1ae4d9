"""A problem's axioms, ranked before any search: by the model, and by the symbols that they share.

The model's head for saturation has learned to price low the clauses that end in a proof. Here it prices each
input clause as if it had just been derived from the goal, and an axiom ranks by its cheapest clause.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from d2p.budget import UNLIMITED
from d2p.engines.prices import CLAUSE_FEATURES, ClausePrices
from d2p.engines.records import Floats
from d2p.engines.saturation.learned_prices import symbol_row
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import Problem, Statement
from d2p.logic.selections import on_selection
from d2p.model.checkpoint import read_checkpoint
from d2p.proof.steering import axioms_of
from d2p.search.relevance import by_relevance

_MOST_READ = 1_024  # Formulas. Of more, the model reads those that rank first by symbols.


class RankedAxiom(NamedTuple):
    """Ranks count from 1."""

    statement: Statement
    by_model: int | None  # None if the model has not read it, or has no head for saturation.
    by_symbols: int | None  # None if no chain of symbols leads to it from the goal.


def ranked_axioms(problem: Problem, model: str | os.PathLike[str] | None = None) -> list[RankedAxiom]:
    """In the problem's order."""
    statements, axioms = problem.statements, axioms_of(problem)
    goals = [place for place, statement in enumerate(statements) if statement.states_the_goal]
    nearest = list(by_relevance([statement.symbols for statement in statements], goals, UNLIMITED))
    by_symbols = _ranks([statements[place].name for place in nearest], axioms)
    by_model = _ranks(_cheapest_first(_readable_part(problem, nearest), model), axioms)
    return [RankedAxiom(axiom, by_model.get(axiom.name), by_symbols.get(axiom.name)) for axiom in axioms]


def _ranks(names: Iterable[str], axioms: list[Statement]) -> dict[str, int]:
    known = {axiom.name for axiom in axioms}
    return {name: rank for rank, name in enumerate(dict.fromkeys(filter(known.__contains__, names)), 1)}


def _readable_part(problem: Problem, nearest: list[int]) -> Matrix:
    places = list(dict.fromkeys([*nearest, *range(len(problem.statements))]))[:_MOST_READ]
    while True:
        is_whole = len(places) == len(problem.statements)
        matrix = Matrix(clausal_form(problem, "standard" if is_whole else on_selection("standard", places)))
        if matrix.is_small or len(places) < 2:
            return matrix
        places = places[: len(places) // 2]


def _cheapest_first(matrix: Matrix, model: str | os.PathLike[str] | None) -> list[str]:
    """The name of each clause's formula."""
    vectors = read_checkpoint(model).policy().for_problem(matrix).clause_prices(matrix, UNLIMITED)
    if vectors is None:
        return []
    clauses = np.argsort(_prices(matrix, vectors), kind="stable").tolist()
    return [source.name for clause in clauses for source in matrix.form.clauses[clause].sources]


def _prices(matrix: Matrix, vectors: ClausePrices) -> Floats:
    cells, literals, _ = matrix.code
    signs = np.repeat(literals["key"], np.diff(literals["cell"], append=len(cells)))
    hidden = _features(matrix) @ vectors.features
    hidden[: len(vectors.clauses)] += vectors.clauses
    rows = symbol_row.py_func(cells["token"], signs)  # type: ignore[attr-defined]
    np.add.at(hidden, matrix.cell_clauses, vectors.symbols[rows])
    prices: Floats = hidden.clip(min=0) @ vectors.output
    return prices


def _features(matrix: Matrix) -> Floats:
    """In the order of saturation's `describe`, for a clause near the goal and as large as its parent."""
    _, literals, clauses = matrix.code
    lengths, variables = clauses["stop"] - clauses["first"], clauses["variables"]
    symbols = np.bincount(matrix.cell_clauses, minlength=len(clauses))
    positives, size = np.bincount(literals["clause"], literals["key"] & 1, len(clauses)), symbols + lengths
    columns = [
        1,
        *np.log1p([size, lengths, positives, variables]),
        variables == 0,
        1,
        1,
        symbols / 8,
        np.log1p(size),
    ]
    features = np.zeros((len(clauses), CLAUSE_FEATURES), np.float32)
    for place, column in enumerate(columns):
        features[:, place] = column
    return features
