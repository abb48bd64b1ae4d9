"""The trace of a tableau search: each inference, also those that were taken back.

A second makes millions. So once `most_rows` are logged, it takes only glimpses: the steps of the tableau as
it then stands, ever more rarely, and at last those of the proof.
"""

import numpy as np

from d2p.engines.interface import Trace
from d2p.engines.prices import BASE_PRICE
from d2p.engines.records import NONE, Ints, Records
from d2p.engines.tableau.backtracking import INFERENCE, LEAST_CHANCE, Choices
from d2p.engines.tableau.commentary import History, TableauCommentary
from d2p.engines.tableau.layout import EXTENSION, REDUCTION, ROOT, START, Store
from d2p.engines.tableau.matrix import Matrix

_LOGGED_AT_ONCE = 1 << 14
_MOST_GLIMPSED = 20_000  # Rows.
_INFERENCES_PER_GLIMPSED_ROW = 200  # At first.


class InferenceLog:
    def __init__(self, matrix: Matrix, choices: Choices, most_rows: float) -> None:
        self._matrix, self._choices, self._most = matrix, choices, most_rows
        self._buffer, self._logged = np.empty(_LOGGED_AT_ONCE, INFERENCE), list[Records]()
        self._glimpses: list[tuple[int, Records]] = []  # Each with its moment.
        self._spent = self._glimpsed = self._last_glimpse = 0
        self._rarity = _INFERENCES_PER_GLIMPSED_ROW

    @property
    def room(self) -> Records:
        """For the next slice to write to."""
        return self._buffer[: int(max(0, min(_LOGGED_AT_ONCE, self._most - self._spent)))]

    def note_slice(self, store: Store, bound: float) -> None:
        registers, is_logged = store.registers[0], self._spent < self._most
        spent = int(registers["inferences"])
        self._spent += spent
        if is_logged:
            self._logged.append(self._buffer[:spent].copy())
        elif registers["proved"] or self._spent - self._last_glimpse > self._rarity * int(registers["top"]):
            self._glimpse(store, bound)

    def _glimpse(self, store: Store, bound: float) -> None:
        if self._glimpsed > _MOST_GLIMPSED:
            self._glimpses, self._rarity = self._glimpses[1::2], 2 * self._rarity
            self._glimpsed = sum(len(rows) for _, rows in self._glimpses)
        nodes = store.nodes[: store.registers[0]["top"] + store.registers[0]["proved"]]
        if len(nodes):
            self._glimpses.append((self._spent - 1, self._as_inferences(nodes, bound)))
            self._glimpsed, self._last_glimpse = self._glimpsed + len(nodes), self._spent

    def trace(self, is_proved: bool) -> Trace:
        """A lemma's action is NONE, and `details` are `INFERENCE` records."""
        glimpses = [rows for _, rows in self._glimpses]
        # Joining records field by field is many times slower than joining their bytes.
        parts = [part.view(np.uint8) for part in (self._buffer[:0], *self._logged, *glimpses)]
        log, matrix = np.concatenate(parts).view(INFERENCE), self._matrix
        history, rules, partners = History(log), log["rule"], log["partner"]
        selected = np.select(
            [rules == START, rules == EXTENSION], [matrix.first_start + partners, partners], NONE
        )
        selected[rules == REDUCTION] = matrix.first_reduction + _levels_up(history, rules == REDUCTION)
        clauses = np.where(rules == START, partners, NONE)
        clauses[rules == EXTENSION] = matrix.code.literals["clause"][partners[rules == EXTENSION]]
        in_proof = np.zeros(len(log), bool)
        in_proof[history.tableau_at(len(log) - 1) if is_proved else []] = True
        logged = len(log) - self._glimpsed
        glimpsed = np.repeat([moment for moment, _ in self._glimpses], list(map(len, glimpses)))
        omission = (
            f"After its first {logged:,} inferences, the rows are its tableau as it stood now and then."
        )
        return Trace(
            matrix,
            selected,
            clauses,
            log["price"],
            in_proof,
            lambda: log,
            moments=np.append(np.arange(logged), glimpsed.astype(int)),
            commentary=TableauCommentary(matrix, self._choices, history, selected),
            omission=omission * (self._spent > logged),
        )

    def _as_inferences(self, nodes: Records, bound: float) -> Records:
        """A node keeps its place among its connections, and the chance that those before it left."""
        rows, are_extended = np.zeros(len(nodes), INFERENCE), nodes["rule"] == EXTENSION
        rows["node"], rows["bound"] = np.arange(len(nodes)), bound
        for name in ("parent", "rule", "partner"):
            rows[name] = nodes[name]
        listed = self._choices.prices[nodes["next_connection"][are_extended] - 1]
        chances = nodes["chance_left"][are_extended]
        discounted = np.maximum(BASE_PRICE, listed + np.log(np.maximum(chances, LEAST_CHANCE)))
        rows["price"][are_extended] = np.where(chances < 1, discounted, listed)
        rows["price"][ROOT] = self._choices.start_prices[nodes["next_connection"][ROOT] - 1]
        return rows


def _levels_up(history: History, are_reductions: np.ndarray) -> Ints:
    """For each reduction, how far its partner is above its goal's parent."""
    log, rows = history.log, np.flatnonzero(are_reductions)
    levels, places, partners = np.zeros(len(rows), np.int32), np.arange(len(rows)), log["partner"][rows]
    while len(rows):
        is_higher = log["parent"][rows] != partners
        rows, places, partners = rows[is_higher], places[is_higher], partners[is_higher]
        rows = history.latest(log["parent"][rows], rows)
        levels[places] += 1
    return levels
