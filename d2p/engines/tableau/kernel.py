"""The kernel: the compiled rules, one action at a time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from d2p.engines.records import NONE
from d2p.engines.tableau import stepping
from d2p.engines.tableau.layout import EXTENSION, ROOT, START, doubled, new_store
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, Slot, State, Stepper
from d2p.errors import LimitExceeded
from d2p.logic.terms import Literal
from d2p.proof.lemmas import Proof
from d2p.proof.tableau import RULES, Position, Step

MAX_TABLEAU_TOKENS = 1 << 24
_ROLES = tuple(Role)
_NODE_FIELDS = ["literal", "parent", "rule", "partner", "variables"]


class TableauNode(NamedTuple):
    """A goal, and the rule that worked on it. A copy of a clause has its variable n at `offset` + n."""

    literal: int
    parent: int
    rule: int
    partner: int
    offset: int


class Kernel(Stepper):
    def __init__(self, matrix: Matrix) -> None:
        super().__init__(matrix)
        self._code = matrix.code
        self.store = new_store(matrix.code)
        self._acted_on: list[int] = []
        self._tokens = np.empty(4096, np.int32)

    @property
    def proved(self) -> bool:
        return bool(self.store.registers[0]["proved"])

    @property
    def size(self) -> int:
        """The tableau's steps, lemmas too. Unless it is closed, the next node is the current goal."""
        return int(self.store.registers[0]["top"]) + self.proved

    def node(self, number: int) -> TableauNode:
        return TableauNode(*self.store.nodes[_NODE_FIELDS][number].item())

    def bound_by(self, node: int) -> dict[int, tuple[int, int]]:
        """The variables that a step bound, each to the term at a cell and an offset."""
        first, stop = self.store.nodes["trail"][node : node + 2]
        variables = self.store.trail[first:stop]
        values = self.store.bindings[["cell", "offset"]][variables].tolist()
        return dict(zip(variables.tolist(), values, strict=True))

    def legal_actions(self) -> list[int]:
        if not self.actions:
            return (self.matrix.start_clauses + self.matrix.first_start).tolist()
        registers = self.store.registers[0]
        if not registers["fresh"]:
            return []
        if registers["variables"] + registers["widest"] > len(self.store.bindings):
            self.store = doubled(self._code, self.store)
        return stepping.legal_connections(self._code, self.store, self.matrix.targets).tolist()

    def try_step(self, action: int) -> bool:
        registers = self.store.registers[0]
        if self.actions:
            if not (registers["fresh"] and abs(action) < 2**31):
                return False
        elif action - self.matrix.first_start not in self.matrix.start_clauses:
            return False
        node, action = int(registers["top"]), int(action)
        while (done := stepping.apply_action(self._code, self.store, action)) == stepping.NEEDS_ROOM:
            self.store = doubled(self._code, self.store)
        if done == stepping.ILLEGAL:
            return False
        self.inferences += int(self.store.registers[0]["inferences"])
        self._acted_on.append(node)
        self.actions.append(action)
        return True

    def rewind(self, steps: int) -> None:
        if steps < len(self.actions):
            stepping.take_back(self.store, self._acted_on[steps])
            del self.actions[steps:], self._acted_on[steps:]

    def state(self) -> State:
        slots: list[Slot] = []
        if self.actions and not self.proved:
            roles, levels, origins, offsets = zip(*stepping.live_slots(self._code, self.store), strict=True)
            literals = self.instances(origins, offsets)
            slots = [
                Slot(_ROLES[role], levels[-1] - level, origin, literal)
                for role, level, origin, literal in zip(roles, levels, origins, literals, strict=True)
            ]
        connected: tuple[int, ...] = ()
        if len(self.actions) > 1:
            node = self.store.nodes[self._acted_on[-1]]
            connected = self.instances([node["literal"]], [node["offset"]])[0].atom
        return State(tuple(slots), tuple(self.legal_actions()), self.proved, connected)

    def tableau(self) -> Proof:
        """The steps so far, under the current substitution. Finished or not, it is not checked."""
        matrix = self.matrix
        nodes = self.store.nodes[: self.size][_NODE_FIELDS].tolist()
        clauses = {
            node: partner if rule == START else matrix.clause_of(partner)
            for node, (_, _, rule, partner, _) in enumerate(nodes)
            if rule in (START, EXTENSION)
        }
        spans = {node: matrix.literals_of(clause) for node, clause in clauses.items()}
        origins = [literal for span in spans.values() for literal in span]
        offsets = [nodes[node][-1] for node, span in spans.items() for _ in span]
        instances = iter(self.instances(origins, offsets))

        def position(node: int) -> Position:
            literal, parent, *_ = nodes[node]
            return Position(parent, literal - spans[parent].start)

        steps = []
        for node, (_, _, rule, partner, _) in enumerate(nodes):
            goal = None if node == ROOT else position(node)
            if node in clauses:
                literals = tuple([next(instances) for _ in spans[node]])
                entry = NONE if rule == START else partner - spans[node].start
                steps.append(Step(RULES[rule], goal, clauses[node], literals, entry))
            else:
                steps.append(Step(RULES[rule], goal, partner=position(partner)))
        return Proof.of_tableau(matrix.form, steps)

    def instances(
        self, origins: Sequence[int], offsets: Sequence[int], most_tokens: int = 0
    ) -> list[Literal]:
        """Of literals of the matrix, each in the copy at its offset, under the current substitution."""
        most = most_tokens or MAX_TABLEAU_TOKENS
        wanted = np.array(origins, np.int32), np.array(offsets, np.int32)
        while True:
            ends = stepping.spell_out(self._code, self.store, *wanted, self._tokens).tolist()
            if len(ends) == len(origins):
                break
            if len(self._tokens) >= most:
                raise LimitExceeded(f"the tableau is larger than {most:,} symbols")
            self._tokens = np.empty(8 * len(self._tokens), np.int32)
        tokens = self._tokens[: ends[-1] if ends else 0].tolist()
        return [
            Literal(self.matrix.literals[origin].positive, tuple(tokens[begin:end]))
            for origin, (begin, end) in zip(origins, pairwise([0, *ends]), strict=True)
        ]
