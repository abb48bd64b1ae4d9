"""What a search that found no verdict has reached."""

from typing import NamedTuple

import numpy as np

from d2p.budget import UNLIMITED, Budget
from d2p.engines.interface import GaveUp, Refuted, Satisfied
from d2p.engines.records import NONE
from d2p.views.timeline import Lane
from d2p.views.trace_rows import TraceRows
from d2p.views.watched_search import WatchedSearch

MOST_LEMMAS = 12


class Standing(NamedTuple):
    strategy: str
    share: float  # Of the inferences.
    counters: dict[str, float]
    ending: str  # Why it stopped by itself. Empty if it was still searching.


class FoundLemma(NamedTuple):
    text: str
    strategy: str
    row: int
    steps: int  # The rows of its derivation.
    assumes_goal: bool  # It rests on the negated conjecture. Otherwise it follows from the axioms.


class Aftermath(NamedTuple):
    standings: list[Standing]  # The busiest first.
    established: list[str]  # Sentences, such as which domain sizes are ruled out.
    lemmas: list[FoundLemma]  # The best first. The checker has not seen them.


def aftermath_of(search: WatchedSearch, tptp: bool = False, budget: Budget = UNLIMITED) -> Aftermath:
    timeline, standings, established = search.timeline(), [], dict[str, None]()
    candidates: list[tuple[float, str, int, TraceRows]] = []
    for name, lane in timeline.lanes.items() if timeline else ():
        assert timeline is not None
        budget.check_time()
        standings.append(
            Standing(name, lane.inferences / max(1, timeline.inferences), lane.counters, _ending(lane))
        )
        if trace := search.trace(name):
            established[trace.established] = None
            if (merits := (rows := TraceRows(trace, tptp)).commentary.merits()) is not None:
                best = np.argsort(-merits, kind="stable")[:MOST_LEMMAS].tolist()
                candidates += [(float(merits[row]), name, row, rows) for row in best if merits[row] > 0]
    lemmas: dict[str, FoundLemma] = {}
    for _, name, row, rows in sorted(candidates, key=lambda candidate: -candidate[0]):
        if len(lemmas) < MOST_LEMMAS and (text := rows.told([row])[0].text) not in lemmas:
            lemmas[text] = FoundLemma(text, name, row, *_lineage(rows, row, budget))
    standings.sort(key=lambda standing: -standing.share)
    return Aftermath(standings, list(filter(None, established)), list(lemmas.values()))


def _ending(lane: Lane) -> str:
    match lane.outcome:
        case GaveUp(reason):
            return reason
        case Refuted():
            return "it found a refutation"
        case Satisfied():
            return "its clauses are satisfiable"
    return ""


def _lineage(rows: TraceRows, row: int, budget: Budget) -> tuple[int, bool]:
    """How many chosen rows it rests on, itself included, and whether one is of the negated conjecture."""
    seen, newest = {row}, {row}
    while newest:
        budget.check_time()
        newest = {
            parent for choice in rows.commentary.choices(sorted(newest)) for parent in choice.parents
        } - seen
        seen |= newest
    clauses = rows.trace.clauses[list(seen)]
    assumes_goal = rows.trace.matrix.from_conjecture[clauses[clauses != NONE]].any()
    return sum(one in rows.chosen for one in seen), bool(assumes_goal)
