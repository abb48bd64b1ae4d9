"""A search at one moment, summarised so that it is about as large at any length."""

from typing import Any, NamedTuple

import numpy as np

from d2p.engines.interface import GaveUp
from d2p.views.timeline import Lane, Timeline, group_of
from d2p.views.trace_rows import TraceRows
from d2p.views.watched_search import WatchedSearch

_COLUMNS, _PAGE = 240, 15


class Cursor(NamedTuple):
    """Where the reader is: at a row, or else at a moment, or else at the end as it moves."""

    strategy: str = ""
    row: int | None = None
    moment: int | None = None
    only_needed: bool = False


def usual_strategy(search: WatchedSearch, timeline: Timeline) -> str:
    """The one that decided, or else the one that has had most."""
    outcome = timeline.lanes[timeline.last].outcome
    return (
        timeline.last if search.result and outcome and not isinstance(outcome, GaveUp) else timeline.busiest
    )


def search_scene(search: WatchedSearch, cursor: Cursor, tptp: bool = False) -> dict[str, Any] | None:
    """As JSON: the timeline, and a strategy's derivation around the cursor. None until one has begun."""
    if (timeline := search.timeline()) is None:
        return None
    if cursor.strategy not in timeline.lanes:
        kept = Cursor() if cursor.strategy else cursor  # A row of another strategy means nothing here.
        cursor = kept._replace(strategy=usual_strategy(search, timeline))
    lane, total, trace = timeline.lanes[cursor.strategy], timeline.inferences, search.trace(cursor.strategy)
    scene = {
        "inferences": total,
        "readings": timeline.readings,
        "lanes": [
            {"name": name, "group": group_of(name), "spans": one.spans(total, _COLUMNS)}
            for name, one in timeline.lanes.items()
        ],
        "strategy": cursor.strategy,
        "moment": total if cursor.moment is None else min(cursor.moment, total),
        "derivation": None,
    }
    if trace and (rows := TraceRows(trace, tptp)).chosen:
        row = _row_at(rows, lane, cursor, total)
        if cursor.row is not None and trace.moments is not None:
            scene["moment"] = lane.moment_of(trace.moments[row] + 1)
        scene["derivation"] = _derivation(rows, row, cursor.only_needed and len(rows.needed) > 0)
    elif not search.is_running:
        scene["absence"] = "This strategy made no choice." if trace else "This strategy keeps no trace."
    return scene


def _row_at(rows: TraceRows, lane: Lane, cursor: Cursor, total: int) -> int:
    """The last one made by then; before the first choice, the row before it. A proof opens at its end."""
    first, last, moments = rows.chosen[0], rows.chosen[-1], rows.trace.moments
    if cursor.row is not None:
        return min(max(cursor.row, first), last)
    if cursor.moment is None and len(rows.needed):
        return int(rows.needed[-1])
    if cursor.moment is None or cursor.moment >= total or moments is None:
        return last
    return max(first, int(np.searchsorted(moments, lane.spent_by(cursor.moment)))) - 1


def _derivation(rows: TraceRows, row: int, only_needed: bool) -> dict[str, Any]:
    listed = rows.needed if only_needed else np.arange(rows.chosen.start, rows.chosen.stop)
    page = int(np.searchsorted(listed, row)) // _PAGE
    first, stop = max(0, page - 1) * _PAGE, (page + 2) * _PAGE
    prices = rows.trace.prices
    return {
        "first": rows.chosen.start,
        "count": len(rows.chosen),
        "row": row,
        "rows": [told._asdict() for told in rows.told(listed[first:stop].tolist())],
        "earlier": first,
        "later": max(0, len(listed) - stop),
        "needed": rows.needed.tolist(),
        "needed_prices": prices[rows.needed].tolist(),
        "only_needed": only_needed,
        "bands": rows.price_bands(_COLUMNS) if prices.any() else [],
        "account": _account(rows, row) if row in rows.chosen else None,
        "omission": rows.trace.omission,
    }


def _account(rows: TraceRows, row: int) -> dict[str, Any]:
    account = rows.account(row)
    return account._asdict() | {
        "own": rows.told([row])[0]._asdict(),
        "parents": [told._asdict() for told in account.parents],
        "passed_over": [told._asdict() for told in account.passed_over],
    }
