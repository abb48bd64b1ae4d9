"""What the engines share that play episodes of the connection calculus, one action at a time."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from d2p.engines.commentary import Account, Choice, Commentary
from d2p.engines.interface import Engine, Refuted, Trace
from d2p.engines.records import NONE
from d2p.engines.tableau.commentary import choice_at
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.notation import Notation


class Episodic(Engine):
    def __init__(self, matrix: Matrix, records: bool) -> None:
        self._matrix, self._records = matrix, records

    @abstractmethod
    def favourite(self) -> Sequence[int]:
        """The actions that it would stand by now."""

    def trace(self) -> Trace | None:
        """One episode: the proof, or else its favourite. These engines put no price on an action."""
        if not self._records:
            return None
        matrix, proof = self._matrix, self.outcome.actions if isinstance(self.outcome, Refuted) else None
        actions = np.array(self.favourite() if proof is None else proof, np.int32)
        clauses = np.array(
            [matrix.clause_of(a) if a < matrix.first_reduction else NONE for a in actions], np.int32
        )
        columns = actions, clauses, np.zeros(len(actions), np.float32), np.full(len(actions), bool(proof))
        omission = f"The rows are one episode: {'the proof' if proof else 'its favourite so far'}."
        return Trace(
            matrix, *columns, commentary=EpisodeCommentary(matrix, actions.tolist()), omission=omission
        )


class EpisodeCommentary(Commentary):
    def __init__(self, matrix: Matrix, actions: list[int]) -> None:
        self._matrix, self._actions = matrix, actions

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        kernel, by_node, told, wanted = Kernel(self._matrix), list[int](), {}, set(rows)
        for row, action in enumerate(self._actions[: max(rows, default=-1) + 1]):
            if not kernel.try_step(action):
                break
            node = len(by_node)
            by_node += [row] * (kernel.size - node)
            if row in wanted:
                told[row] = choice_at(kernel, node, by_node)
        return [told.get(row, Choice("dream", words="a step that the real calculus lacks")) for row in rows]

    def account(self, row: int, notation: Notation) -> Account:
        return Account("This planner puts no price on an action: it plays whole episodes.")
