"""The given-clause loop, in DISCOUNT's form: only active clauses simplify.

repeat:  pick a passive clause, and simplify it; if it is empty, the clauses are refuted
         unless it is redundant, simplify the active clauses by it, and make it one of them
         price its inferences with them, which become passive
"""

from d2p.engines.records import NONE, Records
from d2p.engines.saturation.activation import activate, store
from d2p.engines.saturation.clause_selection import add_passive, note_goal_terms, pick
from d2p.engines.saturation.guards import as_copy, freeze, holds, is_live
from d2p.engines.saturation.inferences import conclude
from d2p.engines.saturation.learned_prices import describe, inherit_vector, lineage_of
from d2p.engines.saturation.picks import note_pick
from d2p.engines.saturation.simplification import simplify
from d2p.engines.saturation.splitting import add_component, split
from d2p.engines.saturation.state import (
    AT_ONCE,
    COPY,
    MAX_CELLS,
    MAX_CLAUSE_CELLS,
    MAX_CLAUSES,
    MAX_LOG,
    MAX_SPLIT_ATOMS,
    NEW,
    TAKEN,
    URGENT,
    Saturation,
)
from d2p.engines.saturation.subsumption import survives_subsumption
from d2p.system.compiled import compiled, subroutine

PAUSED, EMPTY_CLAUSE, SATURATED, FULL = range(4)


@subroutine
def _derive(s: Saturation, inference: Records) -> bool:
    """Makes the conclusion again, this time with its derivation. False if it is redundant."""
    log, s.is_logging = s.log_used, True
    is_kept = conclude(s, inference) and simplify(s) and survives_subsumption(s, s.clauses_used)
    freeze(s, inference)
    s.is_logging, s.log_used = False, s.log_used if is_kept else log
    s.selected, s.subsumed = s.selected + 1, s.subsumed + (not is_kept)
    return is_kept


@subroutine
def _keep(s: Saturation, inference: Records, log: int) -> int:
    """Stores the new clause. Returns its number."""
    depth, is_from_goal = lineage_of(s, inference)
    is_goal = inference.rule == COPY and s.clauses[inference.clause].is_goal
    if is_goal:
        note_goal_terms(s)
    is_split = s.splits != 0 and split(s, is_from_goal)
    if s.records:
        note_pick(s, inference)
    describe(s, inference)
    inherit_vector(s, inference)
    clause, own = s.clauses_used, s.clauses[s.clauses_used]
    store(s, clause)
    own.depth, own.is_from_goal, own.is_goal, own.price = depth, is_from_goal, is_goal, inference.price
    own.parent, own.other_parent, own.log, own.log_end = inference.clause, inference.other, log, s.log_used
    if is_split and own.literals:
        add_component(s, clause)
    s.clauses_used, s.kept = clause + 1, s.kept + 1
    return int(clause)


@subroutine
def _price_next(s: Saturation, inference: Records) -> bool:
    """Of the inferences that the last given clause proposed. Returns whether it gives the empty clause."""
    s.pending_done += 1
    if (s.splits and not is_live(s, inference)) or not conclude(s, inference):
        return False
    s.generated += 1
    if not simplify(s):
        freeze(s, inference)
        return False
    if s.new_end > NEW:
        add_passive(s, inference)
    return bool(s.new_end == NEW)


@subroutine
def _choose(s: Saturation) -> bool:
    """Puts the inference of the next given clause in `scratch`. False if there is none."""
    s.pending_done = s.pending_used = 0
    s.picked_from = URGENT
    while s.urgent_used:
        s.urgent_used -= 1
        as_copy(s.scratch[0], s.urgent[s.urgent_used])
        if is_live(s, s.scratch[0]):
            return True
    picked = pick(s)
    if picked != NONE:
        s.scratch[0] = s.passive[picked]
        s.passive[picked].rule = TAKEN
    return bool(picked != NONE)


@subroutine
def _is_full(s: Saturation) -> bool:
    room = MAX_CELLS - max(s.cells_used, s.nodes_used, s.occurrences_used)
    has_numbers = s.clauses_used + 2 * MAX_SPLIT_ATOMS + 2 < MAX_CLAUSES
    return bool(room < 4 * MAX_CLAUSE_CELLS or not has_numbers or s.log_used == MAX_LOG)


@compiled
def saturate(states: Records, work: int) -> int:
    """Goes on for about that much work. An empty clause is the last one stored."""
    s = states[0]
    s.work, given = 0, s.scratch[0]
    while s.work < work:
        if s.pending_done < s.pending_used:
            s.scratch[0] = s.unpriced[s.pending_done]
            if not _price_next(s, given):
                continue
            s.picked_from = AT_ONCE
        elif not _choose(s):
            return SATURATED
        log = s.log_used
        if _derive(s, given):
            clause = _keep(s, given, log)
            if _is_full(s):
                return FULL
            if not s.clauses[clause].literals:
                return EMPTY_CLAUSE
            if holds(s, s.guards[clause]):
                activate(s, clause)
    return PAUSED
