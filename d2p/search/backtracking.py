"""One round of depth-first search, under a bound on the summed price along each path.

It runs in resumable slices, since compiled code sees neither the clock nor Ctrl-C.
"""

from typing import NamedTuple

from d2p.calculus.layout import NONE, ROOT, Code, Floats, Ints, Store
from d2p.calculus.rules import (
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
from d2p.compiled import compiled, inlined

# What a closed goal keeps for backtracking: every choice, only its own alternatives, or none.
NO_CUT, SUBPROOF_CUT, FULL_CUT = range(3)
PROVED, EXHAUSTED, PAUSED, NEEDS_ROOM = range(4)

_FAILED = -1.0
_WORK_PER_SLICE = 1_000_000


class Menu(NamedTuple):
    """Start clauses and connections in the order they are tried: cheapest first.

    An infinite price rules a choice out. With `as_leancop`, the bound does not apply to ground
    clauses, and a goal is proved again even where that cannot help.
    """

    starts: Ints
    start_prices: Floats
    targets: Ints
    prices: Floats
    as_leancop: bool


@inlined
def _next_start(store: Store, menu: Menu, bound: float) -> float:
    root = store.nodes[ROOT]
    if root.next_connection == len(menu.starts):
        return _FAILED
    price = menu.start_prices[root.next_connection]
    if price > bound:
        store.registers[0].hit_bound = True
        return _FAILED
    choose_start(store, menu.starts[root.next_connection])
    root.next_connection += 1
    return float(price)


@inlined
def _next_inference(code: Code, store: Store, menu: Menu, bound: float) -> float:
    """Applies the current goal's next alternative. Returns its children's cost, or _FAILED."""
    registers = store.registers[0]
    goal = store.nodes[registers.top]
    literal = code.literals[goal.literal]
    if registers.fresh:
        if not is_regular(code, store):
            return _FAILED
        if try_lemma(code, store):
            # A lemma binds nothing, so no other way to close this goal can do better.
            goal.next_path, goal.next_connection = ROOT, literal.end
            return 0.0
        goal.next_path, goal.next_connection = first_reducible(code, store), literal.begin
    while goal.next_path != ROOT:
        ancestor = goal.next_path
        goal.next_path = store.nodes[ancestor].parent
        if try_reduction(code, store, ancestor):
            return 0.0
    for index in range(goal.next_connection, literal.end):
        target, cost = menu.targets[index], goal.cost + menu.prices[index]
        too_dear = cost > bound
        if too_dear and menu.as_leancop:
            too_dear = code.clauses[code.literals[target].clause].variables > 0
            if too_dear and registers.hit_bound:
                continue
        elif too_dear and (registers.hit_bound or cost == float("inf")):
            break
        if try_extension(code, store, target):
            if not too_dear:
                goal.next_connection = index + 1
                return float(cost)
            registers.hit_bound = True
            return_to(store, registers.top)
    return _FAILED


@inlined
def _explore(code: Code, store: Store, menu: Menu, cut: int, bound: float, quota: int) -> int:
    registers, nodes = store.registers[0], store.nodes
    registers.work = registers.inferences = 0
    while registers.inferences < quota and registers.work < _WORK_PER_SLICE:
        if not has_room(store):
            return NEEDS_ROOM
        current = registers.top
        if current == ROOT:
            cost = _next_start(store, menu, bound)
        else:
            cost = _next_inference(code, store, menu, bound)
        registers.fresh = cost != _FAILED
        if cost == _FAILED:
            if current == ROOT:
                return EXHAUSTED
            return_to(store, nodes[current].back)
            continue
        closed = advance(code, store)
        if registers.proved:
            return PROVED
        new = nodes[registers.top]
        new.cost = cost if closed == NONE else nodes[closed].cost
        if closed == NONE:
            new.back = current
        elif cut == FULL_CUT or (new.undisturbed and not menu.as_leancop):
            # A proof that bound nothing outside itself is the most general: cutting loses nothing.
            new.back = nodes[closed].back
        else:
            new.back = closed if cut == SUBPROOF_CUT else current
    return PAUSED


@compiled
def explore(code: Code, store: Store, menu: Menu, cut: int, bound: float, quota: int) -> int:
    """Goes on with the round for at most `quota` inferences, counted in the store's registers."""
    return _explore(code, store, menu, cut, bound, quota)
