"""Monte Carlo tree search. It knows a root and a step function, so real and dreamed worlds swap.

    choose  argmax Q(s, a) + bonus(P(s, a), N(s, a), N(s))

A subtree with nothing left to try is never entered again. Leaves are evaluated in batches; a visit
counts as soon as it sets out, which steers the rest of its batch elsewhere.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from d2p.budget import Budget
from d2p.search.mcts.selection import Selection, selection_rule
from d2p.search.options import MAX_SIMULATIONS

LEAVES_PER_BATCH = 8
DISCOUNT = 0.99
_SIMULATIONS_PER_LEAF = 8


class Leaf(NamedTuple):
    state: Any
    priors: dict[int, float]  # Over the legal actions.
    value: float
    proved: bool = False
    too_large: bool = False  # It has no priors because of its size, and may not be a dead end.

    @property
    def worth(self) -> float:
        """What is backed up: the value, unless the episode is over."""
        return 1.0 if self.proved else self.value if self.priors else 0.0


class Simulator(Protocol):
    def root(self) -> Leaf: ...

    def step(self, moves: Sequence[tuple[Any, int]]) -> list[Leaf]: ...

    def real_steps(self, actions: list[int]) -> tuple[int, bool]:
        """How many of the actions hold in the real calculus, and whether those make a proof."""


@dataclass(slots=True, eq=False)
class Node:
    parent: Node | None
    action: int
    prior: float
    leaf: Leaf | None = None
    children: list[Node] = field(default_factory=list)
    visits: int = 0
    evaluations: int = 0
    total: float = 0.0
    blocked: bool = False  # Nothing below can be tried just now.

    @property
    def value(self) -> float:
        return self.total / max(self.evaluations, 1)

    def lineage(self) -> Iterator[Node]:
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def actions(self) -> list[int]:
        return [node.action for node in self.lineage()][-2::-1]


class TreeSearch:
    def __init__(
        self, world: Simulator, batch: int = LEAVES_PER_BATCH, bonus: Selection | None = None
    ) -> None:
        self.world, self._batch, self.bonus = world, batch, bonus or selection_rule()
        self.history: list[Node] = []  # The root, then the node that each simulation added.
        self.root = Node(None, -1, 1.0, visits=1)
        self.simulations = 0
        self._chosen: list[tuple[Node, Node]] = []  # A batch under way, in which the time may run out.
        self.proof: list[int] | None = None
        self._settle(self.root, leaf := world.root())
        if leaf.proved:
            self._confirm(self.root)

    def run(
        self, budget: Budget, simulations: int = MAX_SIMULATIONS, past_proof: bool = False
    ) -> list[int] | None:
        """Searches until there is a proof, the tree is exhausted, or a limit is reached."""
        while (past_proof or self.proof is None) and (self._chosen or not self.root.blocked):
            budget.check_time()
            if not self._chosen:
                # A young tree has few leaves worth trying, so a full batch would be spent on bad ones.
                batch = min(self._batch, 1 + self.simulations // _SIMULATIONS_PER_LEAF)
                room = min(batch, simulations - self.simulations, budget.inferences_left)
                if room <= 0:
                    break
                self._chosen = [self._select() for _ in range(room) if not self.root.blocked]
            leaves = self.world.step([(p.leaf.state, node.action) for p, node in self._chosen if p.leaf])
            chosen, self._chosen = self._chosen, []
            self.simulations += len(chosen)
            for (_, node), leaf in zip(chosen, leaves, strict=True):
                self._settle(node, leaf)
            for _, node in chosen:
                if node.leaf and node.leaf.proved and self.proof is None:
                    self._confirm(node)
        return self.proof

    def main_line(self) -> list[int]:
        """The most visited actions from the root."""
        node = self.root
        while tried := [child for child in node.children if child.leaf]:
            node = max(tried, key=lambda child: child.visits)
        return node.actions()

    def _select(self) -> tuple[Node, Node]:
        node = parent = self.root
        while node.leaf is not None:
            total, unknown = node.visits, node.value
            node.visits += 1
            parent, best = node, -math.inf
            for child in parent.children:
                value = child.value if child.evaluations else unknown
                score = value + self.bonus(child.prior, child.visits, total)
                if score > best and not child.blocked:
                    node, best = child, score
        node.visits += 1
        self._update_blocks(node)
        return parent, node

    def _settle(self, node: Node, leaf: Leaf) -> None:
        node.leaf = leaf
        node.children = [Node(node, action, prior) for action, prior in leaf.priors.items()]
        self.history.append(node)
        value = leaf.worth
        for above in node.lineage():
            above.total, above.evaluations = above.total + value, above.evaluations + 1
            value *= DISCOUNT
        self._update_blocks(node)

    def _confirm(self, node: Node) -> None:
        actions = node.actions()
        holding, proved = self.world.real_steps(actions)
        if proved:
            self.proof = actions[:holding]
        elif holding < len(actions):
            mistake = list(node.lineage())[len(actions) - holding - 1]
            mistake.children = []
            self._update_blocks(mistake)

    @staticmethod
    def _update_blocks(node: Node) -> None:
        for above in node.lineage():
            blocked = all(child.blocked for child in above.children)
            if blocked == above.blocked and above is not node:
                return
            above.blocked = blocked
