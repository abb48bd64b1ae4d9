"""The model finder gives all sorts one size, and a reader wants only the elements that matter."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from d2p.budget import Budget
from d2p.errors import OutOfTime
from d2p.logic.interpretation import Interpretation, is_countermodel
from d2p.logic.problem import Problem
from d2p.logic.terms import Term

_FEW_ELEMENTS, _FEW_FORMULAS = 40, 100  # So few that each element can be tried.


def with_own_domains(world: Interpretation, problem: Problem, budget: Budget) -> Interpretation:
    """Of a countermodel. An element goes only if the typed formulas, worked out again, do not miss it."""
    if not problem.signature.sorts:
        return world
    world = world.by_sort()
    with suppress(OutOfTime):
        while smaller := next(
            (w for w in _smaller(world, problem) if is_countermodel(w, problem, budget)), None
        ):
            world = smaller
    return world


def _smaller(world: Interpretation, problem: Problem) -> Iterator[Interpretation]:
    """Without all copies, or else without one element."""
    if needed := _without_copies(world):
        yield world.restricted(needed)
    if sum(world.sizes.values()) <= _FEW_ELEMENTS and len(problem.statements) <= _FEW_FORMULAS:
        for sort, element in _unnamed(world):
            if others := [other for other in range(world.sizes[sort]) if other != element]:
                yield world.restricted({sort: others})


def _unnamed(world: Interpretation) -> list[tuple[str, int]]:
    """The elements that are no constant's value."""
    types = {symbol: world.signature.type_of(symbol) for symbol in world.own_symbols()}
    named = {(own[0], world.values.get((symbol,), 0)) for symbol, own in types.items() if len(own) == 1}
    elements = [(sort, element) for sort, size in world.sizes.items() for element in range(size)]
    return [element for element in elements if element not in named]


def _without_copies(world: Interpretation) -> dict[str, list[int]]:
    """Of the sorts with some. A copy is no function's value, and no table tells it from the one before."""
    entries, values = defaultdict[tuple[str, int], set[Term]](set), set[tuple[str, int]]()
    for key, value in world.values.items():
        *arguments, result = world.signature.type_of(key[0])
        values.add((result, value))
        for place, sort in enumerate(arguments, 1):
            entries[sort, key[place]].add((place, value, *key[:place], *key[place + 1 :]))
    kept = {
        sort: [
            e for e in range(size) if not e or (sort, e) in values or entries[sort, e] != entries[sort, e - 1]
        ]
        for sort, size in world.sizes.items()
    }
    return {sort: elements for sort, elements in kept.items() if len(elements) < world.sizes[sort]}
