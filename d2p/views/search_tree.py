"""An MCTS tree as it stood after any number of simulations, with its rare branches folded."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from d2p.engines.tableau.episodes import checked_proof, states_along
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.errors import InputError, ProofRejected
from d2p.model.world.environment import decode_state
from d2p.search.mcts.dreamed import DreamSimulator
from d2p.search.mcts.tree import DISCOUNT, Leaf, Node, TreeSearch
from d2p.views.by_hand import TOO_LARGE

_MOST_OPENED = 40


class Branch(NamedTuple):
    """An action from a node. `node` is None while no simulation has tried it."""

    action: int
    node: int | None
    prior: float
    visits: int
    value: float | None
    bonus: float  # The term of the selection rule that favours the untried.


class TreeView:
    """Nodes are numbered by the simulation that added them; the root is 0."""

    def __init__(self, search: TreeSearch, simulations: int | None = None, has_model: bool = True) -> None:
        self.search, self.excess = search, TOO_LARGE if has_model else "too large to write out"
        self.nodes: list[Node] = search.history[: None if simulations is None else simulations + 1]
        self.leaves: list[Leaf] = [node.leaf for node in self.nodes if node.leaf]
        self._numbers = {node: number for number, node in enumerate(self.nodes)}
        self.parents = [-1 if node.parent is None else self._numbers[node.parent] for node in self.nodes]
        self.visits, totals = [1] * len(self.nodes), [leaf.worth for leaf in self.leaves]
        self.children: list[list[int]] = [[] for _ in self.nodes]
        for number in range(len(self.nodes) - 1, 0, -1):
            parent = self.parents[number]
            self.visits[parent] += self.visits[number]
            totals[parent] += DISCOUNT * totals[number]
            self.children[parent].append(number)
        self.values = [total / visits for total, visits in zip(totals, self.visits, strict=True)]
        self.proof = self._proof()

    def line_to(self, number: int) -> list[int]:
        """The nodes from the root to this one."""
        return [self._numbers[node] for node in self.nodes[number].lineage()][::-1]

    def best_line(self) -> list[int]:
        """The proof, or else the most visited line."""
        number = self.proof or 0
        while self.proof is None and self.children[number]:
            number = max(self.children[number], key=self.visits.__getitem__)
        return self.line_to(number)

    def unfolded(self, most: int, opened: Iterable[int] = ()) -> list[int]:
        """The `most` visited nodes, the best line, and the `opened` nodes with their children."""
        # A parent has more visits than its child, so the most visited nodes form a tree.
        shown = set(sorted(range(len(self.nodes)), key=self.visits.__getitem__, reverse=True)[:most])
        shown.update(self.best_line())
        for number in opened:
            if number < len(self.nodes):
                children = sorted(self.children[number], key=self.visits.__getitem__)
                shown.update(self.line_to(number), children[-_MOST_OPENED:])
        return sorted(shown)

    def branches(self, number: int) -> list[Branch]:
        """The most visited first."""
        tried = {self.nodes[child].action: child for child in self.children[number]}
        branches = []
        for action, prior in self.leaves[number].priors.items():
            child = tried.get(action)
            visits, value = (0, None) if child is None else (self.visits[child], self.values[child])
            bonus = self.search.bonus(prior, visits, self.visits[number])
            branches.append(Branch(action, child, prior, visits, value, bonus))
        return sorted(branches, key=lambda branch: (-branch.visits, -branch.prior))

    def state(self, number: int, matrix: Matrix) -> State | None:
        """In a dream, what the latent decodes to. None if it is too large to write out."""
        leaf, world = self.leaves[number], self.search.world
        if isinstance(world, DreamSimulator):
            return State(tuple(decode_state(world.encoded, leaf.state)), tuple(leaf.priors), leaf.proved, ())
        return next(iter(states_along(matrix, leaf.state, len(leaf.state))), None)

    def ending(self, number: int, matrix: Matrix, start: Sequence[int] = ()) -> str:
        """It is a proof once the checker agrees, and a false proof if only a dream thinks so."""
        if not (leaf := self.leaves[number]).proved:
            return "" if leaf.priors else self.excess if leaf.too_large else "dead end"
        try:
            checked_proof(matrix, [*start, *self.nodes[number].actions()])
        except InputError, ProofRejected:
            return "false proof"
        return "proof"

    def _proof(self) -> int | None:
        """The node of the proof that the real calculus confirmed, if it was there by then."""
        if self.search.proof is None:
            return None
        number: int | None = 0
        for action in self.search.proof:
            number = next((c for c in self.children[number or 0] if self.nodes[c].action == action), None)
            if number is None:
                break
        return number
