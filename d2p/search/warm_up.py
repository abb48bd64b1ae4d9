"""Loads or compiles the kernel ahead of time, so that no problem's clock pays for it."""

from functools import cache

from d2p.budget import Budget
from d2p.calculus.episodes import checked_proof
from d2p.calculus.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import parse
from d2p.search.priced import unguided_search


@cache
def warm_up() -> Matrix:
    matrix = Matrix(clausal_form(parse("fof(warm_up, conjecture, p => p).")))
    checked_proof(matrix, unguided_search(matrix, Budget()).actions or [])
    return matrix
