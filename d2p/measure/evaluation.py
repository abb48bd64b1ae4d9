"""One planner over a set of problems."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from d2p.calculus.matrix import Matrix
from d2p.errors import D2PError
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import load
from d2p.output import summary
from d2p.prover import Result, attempt, new_budget
from d2p.search.names import MAX_SIMULATIONS
from d2p.search.planners import make_planner

PROVED = ("Theorem", "Unsatisfiable", "ContradictoryAxioms")
_planner = cache(make_planner)


class Conditions(NamedTuple):
    planner: str = "auto"
    model: str | None = None
    settings: str | None = None
    simulations: int = MAX_SIMULATIONS
    time: float | None = None
    inferences: int | None = None


def evaluate(problems: dict[str, Path], conditions: Conditions, workers: int = 1) -> Iterator[dict[str, Any]]:
    """One record a problem, in the set's order. Bad conditions are refused before the first."""
    _planner.cache_clear()
    _planner(*conditions[:4])
    attempt_one = partial(_record, conditions)
    return (
        map(attempt_one, problems.items()) if workers == 1 else _in_parallel(attempt_one, problems, workers)
    )


def _in_parallel(
    attempt_one: "partial[dict[str, Any]]", problems: dict[str, Path], workers: int
) -> Iterator[dict[str, Any]]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            yield from pool.map(attempt_one, problems.items())
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _record(conditions: Conditions, problem: tuple[str, Path]) -> dict[str, Any]:
    name, file = problem
    planner = _planner(*conditions[:4])
    budget = new_budget(conditions.time, conditions.inferences)
    try:
        result = attempt(name, partial(load, file), planner, budget)
    except D2PError as error:
        failure = Result(name, error.status, planner.name, budget.inferences, budget.seconds)
        return summary(failure) | {"message": str(error)}
    return summary(result) | ({"steps": len(result.proof.steps)} if result.proof else {})


def sample_of(problems: dict[str, Path], count: int | None, seed: int = 0) -> dict[str, Path]:
    """A seeded sample. A larger one begins with the smaller."""
    names = list(problems)
    Random(seed).shuffle(names)
    return {name: problems[name] for name in names[:count]}


def matrices_of(problems: dict[str, Path]) -> Iterator[Matrix]:
    return (Matrix(clausal_form(load(file))) for file in problems.values())
