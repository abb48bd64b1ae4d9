"""The inferences of a tableau search, each told by stepping the kernel to the tableau that it was made in."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from d2p.engines.commentary import MOST_RIVALS, Account, Choice, Commentary, Rival
from d2p.engines.records import NONE, Ints, Records
from d2p.engines.tableau.backtracking import Choices
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.layout import EXTENSION, LEMMA, REDUCTION, ROOT, START
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import LimitExceeded
from d2p.logic.notation import Notation
from d2p.logic.terms import Literal
from d2p.proof.tableau import RULES

_MOST_TOKENS = 4096
_MOST_STEPS = 2_500  # Stepping to a larger tableau would keep the reader waiting.


class History:
    """Of `INFERENCE` records. One stays in the tableau until its node, or an earlier, is worked again."""

    def __init__(self, log: Records) -> None:
        self.log = log

    def latest(self, nodes: Any, rows: Any) -> Any:
        """The last row that worked on each node, up to each of those rows."""
        return (
            self._keys[np.searchsorted(self._keys, nodes * self._stride + rows, "right") - 1] % self._stride
        )

    def tableau_at(self, row: int) -> Ints:
        """The rows of its steps, by node."""
        return self.latest(np.arange(self.log["node"][row] + 1), row)

    @property
    def _stride(self) -> np.int64:
        return np.int64(len(self.log))

    @cached_property
    def _keys(self) -> np.ndarray:
        return np.sort(self.log["node"] * self._stride + np.arange(len(self.log)))


class TableauCommentary(Commentary):
    def __init__(self, matrix: Matrix, choices: Choices, history: History, actions: Ints) -> None:
        self._matrix, self._choices, self._history, self._actions = matrix, choices, history, actions

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        kernel, told = Kernel(self._matrix), []
        for row in rows:
            if self._history.log["node"][row] > _MOST_STEPS:
                told.append(self._from_the_log(row))
                continue
            kernel.go_to(self._line(steps := self._history.tableau_at(row)))
            told.append(choice_at(kernel, len(steps) - 1, steps))
        return told

    def account(self, row: int, notation: Notation) -> Account:
        log, kernel = self._history.log, Kernel(self._matrix)
        node, rule, price, bound = log[["node", "rule", "price", "bound"]][row].item()
        if node > _MOST_STEPS:
            reason = (
                f"The tableau has {node:,} steps here, too many to replay for its bindings and its options."
            )
            return Account(reason, [("this step", price)])
        kernel.go_to(self._line((steps := self._history.tableau_at(row))[:-1]))
        goal = "" if rule == START else notation.literal(_goal(kernel, node))
        if rule == LEMMA:
            return Account(
                f"The goal {goal} has been closed before. That costs nothing, and nothing else is tried."
            )
        if rule == REDUCTION:
            reason = f"The goal {goal} contradicts its own path. That costs nothing, so it is tried first."
            options = self._options(kernel, node)[:MOST_RIVALS]
            return Account(reason, (), [self._rival(*option, "not tried yet") for option in options])
        options, total = self._options(kernel, node), price
        place = [action for action, _ in options].index(self._actions[row])
        while node != ROOT:
            node = log["parent"][steps[node]]
            total += log["price"][steps[node]]
        kind = "start clauses" if rule == START else f"clauses that connect with the goal {goal}"
        reason = (
            f"The {kind} are tried cheapest first, and this is number {place + 1:,} of {len(options):,}. "
            f"With it the path costs {total:.3g}, and this round's bound is {bound:g}."
        )
        listed = options[place][1]
        parts = [("starting with this clause" if rule == START else "this connection", listed)]
        parts += [("cheaper ones did not unify", price - listed)] * (abs(price - listed) > 1e-3)
        earlier, later = options[:place][-MOST_RIVALS // 2 :], options[place + 1 :]
        rivals = [self._rival(*option, "came first, and failed") for option in earlier]
        rivals += [self._rival(*option, "not tried yet") for option in later[: MOST_RIVALS - len(earlier)]]
        return Account(reason, parts, rivals)

    def _from_the_log(self, row: int) -> Choice:
        parent, rule, partner = self._history.log[["parent", "rule", "partner"]][row].item()
        literals = self._entered(partner) if rule == EXTENSION else None
        return Choice(RULES[rule], literals, (int(self._history.latest(parent, row)),), "a goal is closed")

    def _entered(self, action: int) -> tuple[Literal, ...]:
        return tuple(self._matrix.literals[literal] for literal in self._matrix.entry_first(action))

    def _line(self, steps: Ints) -> list[int]:
        """The kernel applies lemmas by itself."""
        return [action for action in self._actions[steps].tolist() if action != NONE]

    def _options(self, kernel: Kernel, node: int) -> list[tuple[int, float]]:
        """The starts or extensions that apply to the current goal, with their prices, as they are tried."""
        choices, legal = self._choices, set(kernel.legal_actions())
        actions, prices = choices.starts + self._matrix.first_start, choices.start_prices
        if node != ROOT:
            span = self._matrix.connections_of(kernel.node(node).literal)
            actions, prices = choices.targets[span], choices.prices[span]
        options = zip(actions.tolist(), prices.tolist(), strict=True)
        return [(action, price) for action, price in options if action in legal and price < np.inf]

    def _rival(self, action: int, price: float, remark: str) -> Rival:
        rule = START if action >= self._matrix.first_start else EXTENSION
        return Rival(
            Choice(RULES[rule], self._entered(action)), price, remark, NONE, self._matrix.clause_of(action)
        )


def choice_at(kernel: Kernel, node: int, rows: Sequence[int] | Ints) -> Choice:
    """The clause that a step of the kernel's adds, or the goal that it closes. `rows` are by node."""
    _, parent, rule, partner, offset = kernel.node(node)
    if rule in (START, EXTENSION):
        origins = kernel.matrix.entry_first(partner + kernel.matrix.first_start * (rule == START))
        parents = () if rule == START else (int(rows[parent]),)
        return Choice(RULES[rule], _instances(kernel, origins, offset), parents)
    other = partner if rule == LEMMA else kernel.node(partner).parent
    return Choice(RULES[rule], (_goal(kernel, node),), tuple({int(rows[n]): 0 for n in (parent, other)}))


def _goal(kernel: Kernel, node: int) -> Literal:
    goal = kernel.node(node)
    return _instances(kernel, [goal.literal], kernel.node(goal.parent).offset)[0]


def _instances(kernel: Kernel, origins: list[int], offset: int) -> tuple[Literal, ...]:
    """Instances can be exponentially long. Then the literals stand as the clause has them."""
    try:
        return tuple(kernel.instances(origins, [offset] * len(origins), _MOST_TOKENS))
    except LimitExceeded:
        return tuple(kernel.matrix.literals[origin] for origin in origins)
