"""The selected instances, told from the term bank and from the features that each paid for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from d2p.engines.commentary import MOST_RIVALS, Account, Choice, Commentary, Rival
from d2p.engines.instantiation.term_bank import SOMETHING, TermBank
from d2p.engines.prices import InstancePrices, positive
from d2p.engines.records import NONE, Floats, Ints
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.notation import MOST_TOKENS, Notation
from d2p.logic.terms import Literal

_LOOKED_AHEAD = 300  # Rows, for those that a round passed over.


class Round(NamedTuple):
    """Its candidates, a row each."""

    nodes: Ints  # NONE for one that had been selected before.
    clauses: Ints
    costs: Floats
    of_clauses: Floats  # With `of_cells`, as `features_of` gives them.
    of_cells: Ints
    known: int  # The nodes that the bank had before.
    moment: int


class InstanceCommentary(Commentary):
    def __init__(
        self, matrix: Matrix, bank: TermBank, prices: InstancePrices, rounds: Sequence[Round]
    ) -> None:
        self._matrix, self._bank, self._prices, self._rounds = matrix, bank, prices, rounds
        self._sizes = [np.count_nonzero(one.nodes != NONE) for one in rounds]
        self._ends = np.cumsum(self._sizes)
        nodes, clauses, costs = map(np.concatenate, zip(*[one[:3] for one in rounds], strict=True))
        self.nodes, self.clauses, self.costs = (column[nodes != NONE] for column in (nodes, clauses, costs))
        self.moments = np.repeat([one.moment for one in rounds], self._sizes)

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        return [self._choice(row) for row in rows]

    def account(self, row: int, notation: Notation) -> Account:
        number = self._round_of(row)
        own, end = self._rounds[number], int(self._ends[number])
        rank = 1 + np.count_nonzero(own.costs < self.costs[row])
        reason = (
            "Each round takes the cheapest instances that the SAT solver's model does not satisfy. "
            f"This is number {rank:,} of {len(own.costs):,}, which cost up to {own.costs.max():.3g}."
        )
        later = range(end, min(end + _LOOKED_AHEAD, len(self.nodes)))
        possible = [other for other in later if max(self._terms_of(other), default=0) < own.known]
        rivals = [
            Rival(self._choice(other), float(self.costs[other]), "dearer or satisfied then", other)
            for other in sorted(possible, key=lambda other: self.costs[other])[:MOST_RIVALS]
        ]
        place = int(np.flatnonzero(own.nodes == self.nodes[row])[0])
        return Account(reason, list(self._parts(own, place, notation)), rivals)

    def _round_of(self, row: int) -> int:
        return int(np.searchsorted(self._ends, row, "right"))

    def _choice(self, row: int) -> Choice:
        """Its parents are the first instances, of earlier rounds, that have one of its literals negated."""
        origins, atoms = self._matrix.literals_of(self.clauses[row]), self._arguments(self.nodes[row])
        signs, number = [self._matrix.literals[origin].positive for origin in origins], self._round_of(row)
        literals, parents = [], []
        for sign, atom in zip(signs, atoms, strict=True):
            literals.append(Literal(sign, tuple(islice(self._tokens(atom), MOST_TOKENS + 1))))
            if (parent := self._first_rows[atom, int(not sign)]) < self._ends[number] - self._sizes[number]:
                parents.append(int(parent))
        return Choice("instance", tuple(literals), tuple(dict.fromkeys(parents)))

    @cached_property
    def _first_rows(self) -> Ints:
        """[nodes, 2]: the first row that has each atom, negated and not."""
        instances, (_, literals, clauses) = self._bank.nodes[self.nodes], self._matrix.code
        rows = np.repeat(np.arange(len(instances)), instances["arity"])
        places = np.arange(len(rows)) - (np.cumsum(instances["arity"]) - instances["arity"])[rows]
        atoms = self._bank.arguments[instances["first"][rows] + places]
        signs = literals["key"][clauses["first"][self.clauses][rows] + places] & 1
        first = np.full(2 * self.nodes.max(), len(instances), np.int32)
        np.minimum.at(first, 2 * atoms + signs, rows.astype(np.int32))
        return first.reshape(-1, 2)

    def _arguments(self, node: int) -> list[int]:
        first = self._bank.nodes["first"][node]
        return self._bank.arguments[first : first + self._bank.nodes["arity"][node]].tolist()

    def _tokens(self, node: int) -> Iterator[int]:
        """The constant of no clause becomes a variable."""
        waiting = [node]
        while waiting:
            node = waiting.pop()
            yield ~0 if node == SOMETHING else int(self._bank.nodes["head"][node])
            waiting += self._arguments(node)[::-1]

    def _terms_of(self, row: int) -> Iterator[int]:
        """Those that the variables of its clause stand for."""
        waiting = self._arguments(self.nodes[row])[::-1]
        for origin in self._matrix.literals_of(self.clauses[row]):
            for token in self._matrix.literals[origin].atom:
                if token < 0:
                    yield waiting.pop()
                else:
                    waiting += self._arguments(waiting.pop())[::-1]

    def _parts(self, own: Round, place: int, notation: Notation) -> Iterator[tuple[str, float]]:
        matrix, prices, cells = self._matrix, self._prices, self._matrix.code.cells
        names = "its clause", "being built on other instances", "its clause's earlier instances"
        yield from zip(
            names, (prices.clauses[own.clauses[place]] * own.of_clauses[place]).tolist(), strict=True
        )
        tops = {int(matrix.code.literals["cell"][n]): n for n in matrix.literals_of(own.clauses[place])}
        for _, cell, origin in own.of_cells[own.of_cells[:, 0] == place].tolist():
            term = tuple(cells["token"][cell : cells["end"][cell]].tolist())
            text = notation.literal(matrix.literals[tops[cell]]) if cell in tops else notation.term(term)
            if origin == NONE:
                yield f"{text} is {'enumerated' if term[0] < 0 else 'new'}", float(prices.cells[cell])
            else:
                source = notation.origin(matrix.form.clauses[matrix.cell_clauses[origin]])
                yield f"{text} matches {source}", float(positive(prices.queries[cell] @ prices.keys[origin]))
