"""What a clause can match: the partial model's literals and terms, one row for all that are congruent.

Equality has a true row t = t for each class's representative, which is of its earliest generation,
and a false row each way round for s ≠ t.
"""

from typing import NamedTuple

import numpy as np

from d2p.engines.equality_axioms import EqualityAxioms
from d2p.engines.hash_consing import bucket, find_slot, mixed, table_size
from d2p.engines.instantiation.congruence import prefer, representative, seen_by
from d2p.engines.instantiation.term_bank import TermBank, argument
from d2p.engines.records import NONE, Ints, Records, record
from d2p.logic.terms import EQUALITY
from d2p.system.compiled import compiled, inlined

# `key` is twice the head, plus 1 for a positive literal. `value` is a term's representative.
ROW = record("key", "head", "first", "arity", "value", "origin", generation=np.float32)
LINK = record("row", "next")
CHAIN = record("link", "length")

SAME = 2 * EQUALITY + 1
WHOLE, VALUE = -2, -1  # Rows are chained by key, by key and value, and by key and each argument.


class Index(NamedTuple):
    """Row 0 and link 0 stand for none. Chains run from the earliest generation, and may hold strangers."""

    rows: Records
    terms: Ints  # The rows' arguments,
    seen: Ints  # and the same as their heads see them.
    table: Ints
    chains: Records
    links: Records


@inlined
def chain_of(index: Index, key: int, place: int, term: int) -> int:
    return bucket(mixed(mixed(key, place), term), len(index.chains))


@inlined
def slot_of(index: Index, head: int, arity: int) -> int:
    """Where the row with this head belongs, whose arguments are the first of `seen`."""
    return find_slot(index.table, len(index.table), index.rows, index.seen, head, 0, arity)


@compiled
def index_model(bank: TermBank, axioms: EqualityAxioms, model: Ints, widest: int) -> Index:
    nodes, generations, room = bank.nodes, np.empty(len(model), np.float32), widest
    for place, number in enumerate(model):
        generations[place] = nodes[number].generation
        room += nodes[number].arity + 2
    most = 2 * len(model) + 1
    index = Index(
        np.empty(most, ROW),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.zeros(table_size(most), np.int32),
        np.zeros(table_size(len(model) + room), CHAIN),
        np.empty(room + 2 * most, LINK),
    )
    rows, terms, seen, count, first = index.rows, index.terms, index.seen, 1, widest
    order = np.argsort(generations, kind="mergesort")
    for position in order:
        prefer(bank, model[position])
    for position in order:
        number = model[position]
        node = nodes[number]
        is_equation = node.head == EQUALITY
        for is_extra in (False, True):
            key, arity = 2 * node.head + (node.positive if node.variable else 0), node.arity
            if key == SAME or (is_extra and node.variable and not is_equation):
                break
            for place in range(arity):
                terms[place] = argument(bank, number, arity - 1 - place if is_extra else place)
            if is_extra and not node.variable:
                key, arity, terms[0], terms[1] = SAME, 2, number, number
            for place in range(arity):
                seen[place] = seen_by(bank, axioms, key >> 1, terms[place])
            slot = slot_of(index, key >> 1, arity)
            if not index.table[slot]:
                index.table[slot], row = count, rows[count]
                row.key, row.first, row.arity, row.origin, row.generation = (
                    key,
                    first,
                    arity,
                    node.origin,
                    node.generation,
                )
                row.head, row.value = key >> 1, representative(bank, number)
                for place in range(arity):
                    terms[first + place], seen[first + place] = terms[place], seen[place]
                count, first = count + 1, first + arity
    links = 1
    for number in range(count - 1, 0, -1):
        row = rows[number]
        for place in range(WHOLE, row.arity):
            term = NONE if place == WHOLE else row.value if place == VALUE else seen[row.first + place]
            chain = index.chains[chain_of(index, row.key, place, term)]
            index.links[links].row, index.links[links].next = number, chain.link
            chain.link, chain.length, links = links, chain.length + 1, links + 1
    return index
