"""Splitting, since a clause with k variables has nᵏ instances over n elements.

C[X, Y] ∨ D[Y, Z]  ⟶  C[X, Y] ∨ ¬s(Y)  and  s(Y) ∨ D[Y, Z]       with s new
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from d2p.engines.finite_models.flattening import FlatClause, FlatLiteral, renumbered
from d2p.engines.finite_models.work import INFERENCES_PER_FLAT_LITERAL, Work


class SortedClause(NamedTuple):
    literals: FlatClause
    sorts: tuple[int, ...]  # Of its variables.


class Splitter:
    """Enters each new predicate in `symbols`, with its sorts. Equal parts of clauses share one."""

    def __init__(self, symbols: dict[int, tuple[int, ...]], new_symbols: Iterator[int]) -> None:
        self._symbols, self._new_symbols = symbols, new_symbols
        self.parts: list[SortedClause] = []
        self._names: dict[tuple[SortedClause, tuple[int, ...]], int] = {}

    def add(self, clause: SortedClause) -> Work[None]:
        """Splits off the variable with the fewest neighbours, until every variable meets every other."""
        if len(clause.sorts) < 2:
            self.parts.append(clause)
            return
        graph = _Graph(clause.literals)
        queue: list[tuple[int, int]] = []
        yield from _enqueue(graph.literals_with, graph, queue)
        while queue:
            width, number = heappop(queue)
            if ~number not in graph.literals_with or len(around := graph.around(~number)) != width:
                continue
            if width == len(graph.literals_with):
                break
            numbers: dict[int, int] = {}
            part = _sorted_clause(graph.take_out(around), clause.sorts, numbers)
            shared = tuple([variable for variable in numbers if variable in graph.literals_with])
            key = part, tuple([numbers[variable] for variable in shared])
            if key not in self._names:
                self._names[key] = name = next(self._new_symbols)
                self._symbols[name] = tuple([clause.sorts[~variable] for variable in shared])
                self.parts.append(part._replace(literals=(*part.literals, FlatLiteral(False, name, key[1]))))
            graph.add(FlatLiteral(True, self._names[key], shared))
            yield INFERENCES_PER_FLAT_LITERAL * (2 + len(part.literals))
            yield from _enqueue(shared, graph, queue)
        self.parts.append(_sorted_clause(graph.literals, clause.sorts, {}))


def _enqueue(variables: Iterable[int], graph: _Graph, queue: list[tuple[int, int]]) -> Work[None]:
    for variable in variables:
        heappush(queue, (width := len(graph.around(variable)), ~variable))
        yield INFERENCES_PER_FLAT_LITERAL // 2 + width + 2 * len(graph.literals_with[variable])


def _sorted_clause(
    literals: Iterable[FlatLiteral], sorts: tuple[int, ...], numbers: dict[int, int]
) -> SortedClause:
    return SortedClause(renumbered(literals, numbers), tuple([sorts[~variable] for variable in numbers]))


class _Graph:
    """What is left of a clause. Variables are neighbours if they share a literal."""

    def __init__(self, literals: FlatClause) -> None:
        self.literals: dict[FlatLiteral, int] = {}  # Each with its rank in the clause.
        self.literals_with = defaultdict[int, dict[FlatLiteral, set[int]]](dict)
        self._added = 0
        for literal in literals:
            self.add(literal)

    def add(self, literal: FlatLiteral) -> None:
        self.literals[literal], self._added = self._added, self._added + 1
        for variable in (variables := {place for place in literal.places if place < 0}):
            self.literals_with[variable][literal] = variables

    def around(self, variable: int) -> set[int]:
        return set[int]().union(*self.literals_with[variable].values())

    def take_out(self, variables: set[int]) -> list[FlatLiteral]:
        """The literals that have no other variables."""
        taken = set[FlatLiteral]()
        for variable in variables:
            own = self.literals_with[variable]
            for literal in [literal for literal, used in own.items() if used <= variables]:
                taken.add(literal)
                del own[literal]
            if not own:
                del self.literals_with[variable]
        return sorted(taken, key=self.literals.pop)
