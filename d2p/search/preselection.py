"""Selections of a very large problem's formulas, to be searched before the whole is turned into clauses.

Together they get about as much work as translating the whole would take. So an easy goal never waits for
that translation, and a hard one loses no more than that again.
"""

from collections.abc import Iterator
from itertools import islice

from d2p.budget import Budget
from d2p.logic.problem import Problem
from d2p.search.premise_selection import SELECT_FROM
from d2p.search.relevance import by_relevance

PRESELECT_FROM = 3_000  # Formulas.
_SIZES = (32, 128, 512, 2_048)
_LARGEST_PART = 0.25  # Of the problem's text, and of the inferences.
_INFERENCES_PER_CHARACTER = 0.5


def preselections(problem: Problem, budget: Budget) -> Iterator[tuple[list[int], int]]:
    """Each is the places of some statements, and the inferences that their search may take."""
    statements = problem.statements
    if len(statements) < (SELECT_FROM if problem.is_over_theory else PRESELECT_FROM):
        return
    if not (goals := [place for place, statement in enumerate(statements) if statement.states_the_goal]):
        return
    characters = sum([len(statement.text) for statement in statements])
    sizes = [size for size in _SIZES if size <= _LARGEST_PART * len(statements)]
    inferences = min(_INFERENCES_PER_CHARACTER * characters, _LARGEST_PART * budget.inferences_left)
    symbols = []
    for statement in statements:
        budget.check_time()
        symbols.append(statement.symbols)
    ranking = (place for place in by_relevance(symbols, goals, budget) if not statements[place].declares)
    places = list(islice(ranking, len(goals)))
    for stage, size in enumerate(sizes):
        more = list(islice(ranking, len(goals) + size - len(places)))
        places = places + more
        if stage and not more:
            return
        if sum([len(statements[place].text) for place in places]) > _LARGEST_PART * characters:
            return
        is_last = len(places) < len(goals) + size  # Nothing else is relevant.
        yield places, int(inferences * (len(sizes) - stage if is_last else 1) / len(sizes))
