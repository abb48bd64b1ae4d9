"""Loads or compiles the kernel ahead of time, so that no problem's clock pays for it."""

from functools import cache

from d2p.budget import Budget
from d2p.calculus.episodes import checked_proof
from d2p.calculus.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import parse
from d2p.model.copy_pricer import plain_copy_prices
from d2p.model.graph import by_kind, graph_of, sparse_product
from d2p.search.ground.search import Pace, PathSearch
from d2p.search.priced import unguided_search


@cache
def warm_up() -> Matrix:
    matrix = Matrix(clausal_form(parse("fof(warm_up, conjecture, p => p).")))
    checked_proof(matrix, unguided_search(matrix, Budget()).actions or [])
    return matrix


@cache
def warm_up_guided() -> None:
    """The models' compiled parts, and path search."""
    matrix = warm_up()
    graph = graph_of(matrix)
    sparse_product(*by_kind([graph])[1][0], graph.features)
    PathSearch(matrix, plain_copy_prices(matrix), Pace()).finish(Budget())
