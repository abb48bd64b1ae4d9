"""For a trace: how each kept clause was picked, at what price, and what was waiting behind it."""

from d2p.engines.records import Records
from d2p.engines.saturation.clause_selection import digest_subterms, plain_price
from d2p.engines.saturation.guards import is_live
from d2p.engines.saturation.learned_prices import learned_price, lineage_of
from d2p.engines.saturation.state import BY_AGE, LEARNED, MAX_PASSIVE, QUEUES, RIVALS, TAKEN, Saturation
from d2p.system.compiled import subroutine


@subroutine
def note_pick(s: Saturation, inference: Records) -> None:
    """Of the new clause, before it is described and stored. It changes only scratch, and counts no work."""
    pick, work, queue = s.picks[s.clauses_used], s.work, s.picked_from
    pick.rule, pick.queue, pick.key, pick.work = inference.rule, queue, s.picked_key, s.earlier_work + work
    depth, is_from_goal = lineage_of(s, inference)
    digest_subterms(s)
    pick.price = pick.weight = plain_price(s, 0, depth, is_from_goal)
    if s.queues[LEARNED].picks:
        pick.price = learned_price(s, inference) + s.plain_part * pick.weight
    s.work = work
    for place in range(RIVALS):
        if queue < QUEUES and place < s.queues[queue].size:
            key = s.heaps[queue * MAX_PASSIVE + place]
        elif queue == BY_AGE and s.oldest + place < s.passive_used:
            key = s.oldest + place
        else:
            break
        rival = s.passive[key & 0xFFFFFFFF]
        pick.rival_keys[place], pick.rival_rules[place] = key, rival.rule if is_live(s, rival) else TAKEN
