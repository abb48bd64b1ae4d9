"""The two indexes of active clauses.

A perfect discrimination tree holds the unit clauses, and finds those that match a term or a literal.
A fingerprint index holds all subterms, and finds those that may unify with a term, or be its instances.
"""

from d2p.engines.saturation.ordering import greater
from d2p.engines.saturation.state import SPARE, Saturation
from d2p.engines.saturation.terms import bind_match, lay_out_match, undo_matches
from d2p.system.compiled import inlined, subroutine

# An occurrence's flags.
OPEN = 1  # Inferences may work on it.
POSITIVE_SIDE = 2  # It is a whole side of a positive equation.


@subroutine
def _below(s: Saturation, node: int, first: int, stop: int) -> int:
    """The node that those cells lead to, which is made if it is new."""
    for cell in range(first, stop):
        child = s.nodes[node].child
        while child and s.nodes[child].token != s.cells[cell].token:
            child, s.work = s.nodes[child].sibling, s.work + 1
        if not child:
            child, s.nodes_used = s.nodes_used, s.nodes_used + 1
            s.nodes[child].token, s.nodes[child].sibling = s.cells[cell].token, s.nodes[node].child
            s.nodes[node].child = child
        node = child
    return node


@subroutine
def index_unit(
    s: Saturation, clause: int, tree: int, top: int, swaps: bool, right: int, is_oriented: bool
) -> None:
    """The term or atom at `top` is the key. With `swaps`, an equation's sides change places."""
    symbol, end = s.symbols[s.cells[top].token], s.cells[top].end
    if not symbol.roots[tree]:
        symbol.roots[tree], s.nodes_used = s.nodes_used, s.nodes_used + 1
    middle = s.cells[top + 1].end if swaps else top + 1
    leaf = s.nodes[_below(s, _below(s, symbol.roots[tree], middle, end), top + 1, middle)]
    unit = s.units[s.units_used]
    unit.clause, unit.left, unit.right, unit.is_oriented, unit.next = (
        clause,
        top,
        right,
        is_oriented,
        leaf.child,
    )
    leaf.child, s.units_used = s.units_used, s.units_used + 1


@subroutine
def may_rewrite(s: Saturation, top: int, right: int, is_oriented: bool, is_protected: bool) -> bool:
    """For an equation whose left side has just matched `top`.

    A whole side of a positive equation is protected: completeness lets only a more general term rewrite it.
    """
    for place in range(s.matches if is_protected else 0):
        is_protected &= s.cells[s.matched[s.match_trail[place]]].token < 0
    spare = SPARE
    return not is_protected and (is_oriented or (lay_out_match(s, right, spare) and greater(s, top, spare)))


@subroutine
def matching_unit(s: Saturation, node: int, top: int, is_protected: bool) -> int:
    """An active unit under that root that matches the term or atom and may be used, or 0. Its match stays."""
    cell, end, height, child, work = top + 1, s.cells[top].end, 0, s.nodes[node].child, 0
    undo_matches(s, 0)
    while True:
        while child and cell == end:
            unit = s.units[child]
            is_active = s.clauses[unit.clause].is_active
            if is_active and may_rewrite(s, top, unit.right, unit.is_oriented != 0, is_protected):
                s.work += work
                return int(child)
            child, work = unit.next, work + 1
        matches, token = s.matches, 0
        while child:
            token, work = s.nodes[child].token, work + 1
            if token == s.cells[cell].token if token >= 0 else bind_match(s, ~token, cell):
                break
            child = s.nodes[child].sibling
        if child:
            if s.nodes[child].sibling:
                frame, height = s.frames[height], height + 1
                frame.first, frame.second, frame.third = s.nodes[child].sibling, cell, matches
            cell, child = cell + 1 if token >= 0 else s.cells[cell].end, s.nodes[child].child
        elif height:
            height -= 1
            child, cell = s.frames[height].first, s.frames[height].second
            undo_matches(s, s.frames[height].third)
        else:
            s.work += work
            return 0


@inlined
def _argument(s: Saturation, cell: int, place: int) -> int:
    """A variable stands for all below it, and 0 for a position that is not there."""
    if cell == 0 or s.cells[cell].token < 0:
        return cell
    argument = cell + 1
    while place and argument < s.cells[cell].end:
        argument, place = s.cells[argument].end, place - 1
    return argument if argument < s.cells[cell].end else 0


@subroutine
def fingerprint(s: Saturation, top: int) -> tuple[int, int]:
    """A byte for each of eight positions: all ones unless a variable is at it or above; and what is there."""
    first, second = _argument(s, top, 0), _argument(s, top, 1)
    inner, outer = _argument(s, first, 0), _argument(s, second, 1)
    left, right, deepest = _argument(s, first, 1), _argument(s, second, 0), _argument(s, inner, 0)
    known = symbols = 0
    for cell in (first, second, _argument(s, top, 2), inner, outer, left, right, deepest):
        token = s.cells[cell].token if cell else 0
        known = known << 8 | (255 if token >= 0 else 0)
        symbols = symbols << 8 | (token % 255 + 1 if cell else 0)
    return known, symbols


@subroutine
def index_occurrence(s: Saturation, following: int, clause: int, cell: int, flags: int) -> int:
    """Returns the new head of the list."""
    occurrence = s.occurrences[s.occurrences_used]
    occurrence.clause, occurrence.cell, occurrence.flags, occurrence.next = clause, cell, flags, following
    occurrence.known, occurrence.symbols = fingerprint(s, cell)
    s.occurrences_used += 1
    return int(s.occurrences_used - 1)


@subroutine
def next_compatible(s: Saturation, number: int, known: int, symbols: int, flags: int) -> int:
    """From this one of its list on, an active occurrence with those flags that may unify, or 0."""
    work = 0
    while number:
        occurrence = s.occurrences[number]
        is_clash = (occurrence.symbols ^ symbols) & occurrence.known & known
        if not is_clash and occurrence.flags & flags == flags and s.clauses[occurrence.clause].is_active:
            break
        number, work = occurrence.next, work + 1
    s.work += work
    return number
