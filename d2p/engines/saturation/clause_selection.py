"""The passive clauses: priced once, and picked in turn by age and from queues, the cheapest first.

On a plain queue, a clause's price sums its symbols' prices.
A term of the goal may count as one symbol, which steers toward it.
"""

from d2p.engines.hash_consing import MIXER, bucket, mixed
from d2p.engines.records import NONE, Records
from d2p.engines.saturation.guards import is_live
from d2p.engines.saturation.learned_prices import learned_price, lineage_of
from d2p.engines.saturation.state import (
    BY_AGE,
    COPY,
    GOAL_TERMS,
    LEARNED,
    MAX_PASSIVE,
    NEW,
    POSITIVE,
    QUEUES,
    Saturation,
)
from d2p.logic.terms import EQUALITY
from d2p.system.compiled import inlined, subroutine

STEPS_PER_UNIT, _DEAREST = 64, 1 << 30  # A heap's key is a price in steps, then an age.


@subroutine
def digest_subterms(s: Saturation) -> None:
    """Of the new clause. A term with a variable gets 0."""
    for cell in range(s.new_end - 1, NEW - 1, -1):
        digest, argument, is_ground = s.cells[cell].token + 1, cell + 1, s.cells[cell].token >= 0
        while argument < s.cells[cell].end:
            digest, is_ground = (
                mixed(digest, s.digests[argument - NEW]),
                is_ground and s.digests[argument - NEW] != 0,
            )
            argument = s.cells[argument].end
        s.digests[cell - NEW] = (digest ^ digest >> 31) * MIXER | 1 if is_ground else 0


@subroutine
def note_goal_terms(s: Saturation) -> None:
    """Those of the new clause."""
    digest_subterms(s)
    for cell in range(NEW + 1, s.new_end):
        if s.digests[cell - NEW] and s.cells[cell].end > cell + 1:
            s.goal_terms[bucket(s.digests[cell - NEW], GOAL_TERMS)] = s.digests[cell - NEW]


@inlined
def _weight(s: Saturation, number: int, top: int) -> float:
    queue, weight, cell = s.queues[number], 0.0, top
    while cell < s.cells[top].end:
        token, digest = s.cells[cell].token, s.digests[cell - NEW] if queue.goal_term else 0
        if digest and s.goal_terms[bucket(digest, GOAL_TERMS)] == digest:
            weight, cell = weight + queue.goal_term, s.cells[cell].end
        else:
            weight, cell = (
                weight + (s.symbols[token].prices[number] if token >= 0 else queue.variable),
                cell + 1,
            )
    return weight


@inlined
def plain_price(s: Saturation, number: int, depth: int, is_from_goal: bool) -> float:
    queue, price, literal = s.queues[number], 0.0, NEW
    while literal < s.new_end:
        if s.cells[literal + 1].token == EQUALITY:
            left, right = _weight(s, number, literal + 2), _weight(s, number, s.cells[literal + 2].end)
        else:
            left, right = _weight(s, number, literal + 1), 0.0
        weight = queue.larger_side * max(left, right) + min(left, right)
        price += queue.literal + weight * (queue.positive if s.cells[literal].token == POSITIVE else 1)
        literal = s.cells[literal].end
    return (price + queue.depth * depth) * (1 if is_from_goal else queue.not_from_goal)


@inlined
def _push(s: Saturation, number: int, key: int) -> None:
    first, place = number * MAX_PASSIVE, s.queues[number].size
    s.queues[number].size += 1
    while place and s.heaps[first + (place - 1 >> 1)] > key:
        s.heaps[first + place], place = s.heaps[first + (place - 1 >> 1)], place - 1 >> 1
    s.heaps[first + place] = key


@inlined
def _pop(s: Saturation, number: int) -> int:
    s.queues[number].size -= 1
    first, size, place = number * MAX_PASSIVE, s.queues[number].size, 0
    least, key = s.heaps[first], s.heaps[first + size]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and s.heaps[first + child + 1] < s.heaps[first + child]
        if key <= s.heaps[first + child]:
            break
        s.heaps[first + place], place = s.heaps[first + child], child
    s.heaps[first + place] = key
    s.work += 30
    return int(least & 0xFFFFFFFF)


@subroutine
def add_passive(s: Saturation, inference: Records) -> None:
    """Its conclusion is the new clause. Once half the room is used, only cheap ones stay."""
    if s.queues[0].goal_term or s.queues[1].goal_term:
        digest_subterms(s)
    s.work += 3 * (s.new_end - NEW) + 10
    depth, is_from_goal = lineage_of(s, inference)
    price = plain_price(s, 0, depth, is_from_goal)
    is_too_long = s.new_end - NEW > s.longest and inference.rule != COPY
    if (
        is_too_long
        or s.passive_used == MAX_PASSIVE
        or (2 * s.passive_used > MAX_PASSIVE and price > s.dearest_picked)
    ):
        s.is_incomplete = True
        return
    s.passive[s.passive_used] = inference
    s.passive[s.passive_used].price = price
    for number in range(QUEUES):
        if s.queues[number].picks:
            if number:
                price = (
                    learned_price(s, inference) + s.plain_part * s.passive[s.passive_used].price
                    if number == LEARNED
                    else plain_price(s, number, depth, is_from_goal)
                )
            _push(
                s, number, int(max(min(price * STEPS_PER_UNIT, _DEAREST), -_DEAREST)) << 32 | s.passive_used
            )
    s.passive_used += 1


@subroutine
def pick(s: Saturation) -> int:
    """A passive clause, or NONE. Only a clause that is kept moves the turn on."""
    turn = s.kept * 7919 % (s.age_picks + s.queues[0].picks + s.queues[1].picks + s.queues[LEARNED].picks)
    if turn < s.age_picks:
        while s.oldest < s.passive_used and not is_live(s, s.passive[s.oldest]):
            s.oldest, s.work = s.oldest + 1, s.work + 2
        s.picked_from, s.picked_key = BY_AGE, s.oldest
        return int(s.oldest) if s.oldest < s.passive_used else NONE
    number, turn = 0, turn - s.age_picks
    while turn >= s.queues[number].picks:
        number, turn = number + 1, turn - s.queues[number].picks
    while s.queues[number].size:
        s.picked_from, s.picked_key = number, s.heaps[number * MAX_PASSIVE]
        picked = _pop(s, number)
        if is_live(s, s.passive[picked]):
            s.dearest_picked = max(s.dearest_picked, s.passive[picked].price * (number == 0))
            return picked
    return NONE
