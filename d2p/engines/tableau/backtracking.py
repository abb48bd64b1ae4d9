"""One round of depth-first search, under a bound on the summed price along each path.

It runs in resumable slices, since compiled code sees neither the clock nor Ctrl-C.
"""

import math
from typing import NamedTuple

import numpy as np

from d2p.engines.clause_set import Code
from d2p.engines.prices import BASE_PRICE
from d2p.engines.records import NONE, Floats, Ints, Records, record
from d2p.engines.tableau.layout import ROOT, Store
from d2p.engines.tableau.rules import (
    advance,
    choose_start,
    first_reducible,
    has_room,
    is_regular,
    return_to,
    try_extension,
    try_lemma,
    try_reduction,
)
from d2p.engines.tableau.shortcuts import closed_alike_before, failed_before, remember_failure
from d2p.system.compiled import compiled, inlined

# What a closed goal keeps for backtracking: every choice, only its own alternatives, or none.
NO_CUT, SUBPROOF_CUT, FULL_CUT = range(3)
PROVED, EXHAUSTED, PAUSED, NEEDS_ROOM = range(4)

# An inference, for a trace. `price` is what it adds to the cost of its goal's path.
INFERENCE = record("node", "parent", "rule", "partner", price=np.float32, bound=np.float32)

_FAILED = -1.0
_MOST_CLOSURES = 6
LEAST_CHANCE = 1e-3


class Choices(NamedTuple):
    """Start clauses and connections in the order they are tried: cheapest first.

    An infinite price rules a choice out. A connection that fails to unify hands its chance to the
    later ones, which makes them cheaper.
    """

    starts: Ints
    start_prices: Floats
    targets: Ints
    prices: Floats
    chances: Floats
    are_free: np.ndarray = np.zeros(0, bool)  # With `as_leancop`: the connections that the bound spares.


class Pruning(NamedTuple):
    cut: int = NO_CUT
    # Those of shortcuts.py, and a limit on how often one goal is closed.
    shortcuts: bool = False
    # The bound does not apply to ground clauses, and a goal is proved again even where that cannot help.
    as_leancop: bool = False


@inlined
def _next_start(store: Store, choices: Choices, bound: float) -> float:
    root = store.nodes[ROOT]
    if root.next_connection == len(choices.starts):
        return _FAILED
    price = choices.start_prices[root.next_connection]
    if price > bound:
        store.registers[0].hit_bound = True
        return _FAILED
    choose_start(store, choices.starts[root.next_connection])
    root.next_connection += 1
    return float(price)


@inlined
def _next_extension(code: Code, store: Store, choices: Choices, pruning: Pruning, bound: float) -> float:
    registers = store.registers[0]
    goal = store.nodes[registers.top]
    is_past_bound = False
    for index in range(goal.next_connection, code.literals[goal.literal].end):
        if is_past_bound and not choices.are_free[index]:
            continue
        target, price = choices.targets[index], float(choices.prices[index])
        if goal.chance_left < 1:
            price = max(BASE_PRICE, price + math.log(max(goal.chance_left, LEAST_CHANCE)))
        too_dear = goal.cost + price > bound
        if too_dear and pruning.as_leancop:
            too_dear = not choices.are_free[index]
            if too_dear and registers.hit_bound:
                is_past_bound = True
                continue
        elif too_dear and (registers.hit_bound or price == math.inf):
            break
        if not try_extension(code, store, target):
            goal.chance_left -= choices.chances[index]
        elif too_dear:
            registers.hit_bound = True
            return_to(store, registers.top)
        else:
            goal.next_connection = index + 1
            return float(goal.cost + price)
    return _FAILED


@inlined
def _next_inference(
    code: Code, store: Store, choices: Choices, pruning: Pruning, failures: Records, bound: float
) -> float:
    """Applies the current goal's next alternative. Returns its children's cost, or _FAILED."""
    registers = store.registers[0]
    goal = store.nodes[registers.top]
    literal = code.literals[goal.literal]
    if registers.fresh:
        goal.closures, goal.solutions, goal.chance_left = 0, 0, 1.0
        if not is_regular(code, store):
            return _FAILED
        goal.next_path, goal.next_connection = ROOT, literal.end
        if try_lemma(code, store):
            return 0.0  # A lemma binds nothing, so no other way to close this goal can do better.
        goal.next_path = first_reducible(code, store)
        if not (pruning.shortcuts and failed_before(code, store, failures, bound - goal.cost)):
            goal.next_connection = literal.begin
    elif pruning.shortcuts and goal.closures >= _MOST_CLOSURES:
        return _FAILED
    while goal.next_path != ROOT:
        ancestor = goal.next_path
        goal.next_path = store.nodes[ancestor].parent
        if try_reduction(code, store, ancestor):
            return 0.0
    cost = _next_extension(code, store, choices, pruning, bound)
    if cost == _FAILED and pruning.shortcuts:
        remember_failure(store, failures, bound - goal.cost)
    return cost


@inlined
def _after_closing(code: Code, store: Store, pruning: Pruning, last: int, closed: int) -> None:
    """The rule at node `last` has closed every goal from there up to `closed`."""
    registers, nodes = store.registers[0], store.nodes
    new, node = nodes[registers.top], last
    new.cost = nodes[closed].cost
    while node >= closed:
        nodes[node].closures += 1
        node = nodes[node].parent
    if pruning.cut == FULL_CUT or (new.undisturbed and not pruning.as_leancop):
        # A proof that bound nothing outside itself is the most general: cutting loses nothing.
        new.back = nodes[closed].back
    elif pruning.shortcuts and closed_alike_before(code, store, closed):
        registers.fresh = False
        return_to(store, last)
    else:
        new.back = closed if pruning.cut == SUBPROOF_CUT else last


@inlined
def _note(store: Store, entry: Records, cost: float, bound: float) -> None:
    entry.node, entry.bound = store.registers[0].top, bound
    goal = store.nodes[entry.node]
    entry.parent, entry.rule, entry.partner, entry.price = (
        goal.parent,
        goal.rule,
        goal.partner,
        max(0, cost - goal.cost),
    )


@inlined
def _explore(
    code: Code,
    store: Store,
    choices: Choices,
    pruning: Pruning,
    failures: Records,
    bound: float,
    quota: int,
    most_work: int,
    log: Records,
) -> int:
    registers, nodes = store.registers[0], store.nodes
    registers.work = registers.inferences = 0
    while registers.inferences < quota and registers.work < most_work:
        if not has_room(store):
            return NEEDS_ROOM
        current = registers.top
        if current == ROOT:
            cost = _next_start(store, choices, bound)
        else:
            cost = _next_inference(code, store, choices, pruning, failures, bound)
        registers.fresh = cost != _FAILED
        if cost == _FAILED:
            if current == ROOT:
                return EXHAUSTED
            return_to(store, nodes[current].back)
            continue
        if len(log):
            _note(store, log[registers.inferences], cost, bound)
        closed = advance(code, store)
        if registers.proved:
            return PROVED
        if closed == NONE:
            nodes[registers.top].cost, nodes[registers.top].back = cost, current
        else:
            _after_closing(code, store, pruning, current, closed)
    return PAUSED


@compiled
def explore(
    code: Code,
    store: Store,
    choices: Choices,
    pruning: Pruning,
    failures: Records,
    bound: float,
    quota: int,
    most_work: int,
    log: Records,
) -> int:
    """Goes on with the round for at most `quota` inferences, counted in the store's registers.

    A `log` is empty, or has room for them all.
    """
    return _explore(code, store, choices, pruning, failures, bound, quota, most_work, log)
