"""Loads or compiles a planner's code ahead of time, so that no problem's clock pays for it."""

from dataclasses import replace

from d2p.budget import Budget
from d2p.engines.interface import Refuted, Setup
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import parse
from d2p.search.registry import PLANNERS
from d2p.search.schedule import scheduled

_PROBLEM = "fof(warm_up, conjecture, (p & q) | (p & ~q) | (~p & q) | (~p & ~q))."
_warm: set[tuple[str, bool, bool]] = set()


def warm_up(planner: str = "unguided", setup: Setup = Setup()) -> None:  # noqa: B008
    """Has it search a small problem. The members of `auto` each do, since the first would end the search."""
    if (kind := (planner, setup.settings is None, setup.records)) in _warm:
        return
    matrix = Matrix(clausal_form(parse(_PROBLEM)))
    members = [name for name, entry in PLANNERS.items() if entry.in_auto]
    for name in members if planner == "auto" else [planner]:
        budget = Budget(inferences=10_000)  # The model finder grounds nothing in its first 3,000.
        strategies = PLANNERS[name].strategies(matrix, replace(setup, workers=1), budget)
        if isinstance(outcome := scheduled(strategies, budget).finish(budget), Refuted):
            outcome.checked(matrix)
    _warm.add(kind)
