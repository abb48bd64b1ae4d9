"""The clauses that a strategy of the search chose, by price and by use in the proof."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from d2p.logic.notation import Notation, clipped
from d2p.views.clause_map import ClauseMap, map_clauses
from d2p.views.projection import nearest
from d2p.views.search_scene import Cursor, usual_strategy
from d2p.views.trace_rows import TraceRows
from explorer import models
from explorer.components import Row, show, table
from explorer.jobs import awaited
from explorer.latent.projecting import placed, projected, projection_choice
from explorer.memory import remembered
from explorer.place import here
from explorer.proof.searching import found, search_controls, watched
from explorer.proof.watching import look_at
from explorer.text import counted, facts, note, remark
from explorer.widgets import UNLABELLED, kept, synced

_USES = ("not in the proof", "in the proof")
_COLOURS: dict[str, Callable[[ClauseMap], list[Any]]] = {
    "price": lambda shown: shown.prices.tolist(),
    "use in the proof": lambda shown: [_USES[is_needed] for is_needed in shown.in_result.tolist()],
    "rule": lambda shown: shown.rules,
}
_NEIGHBOURS = 5


def search_clauses(controls: DeltaGenerator) -> None:
    if found(search_controls(), is_wanted=True) is None:
        return
    if (search := watched()) is None or (timeline := search.timeline()) is None:
        note("The search was stopped before any strategy had begun.")
        return
    asked, weights = here().notes["asked"], models.weights()
    memory: dict[str, Any] = remembered("search clauses", {"strategy": "", "point": None}, about=asked)
    strategy = (
        memory["strategy"] if memory["strategy"] in timeline.lanes else usual_strategy(search, timeline)
    )
    with controls:
        method, dimensions = projection_choice()
        colour = st.selectbox(
            "Colour by",
            list(_COLOURS),
            format_func="Colour: {}".format,
            width=200,
            **kept("clause colour"),
            **UNLABELLED,
        )
        chosen = synced("clause strategy", strategy, lambda name: memory.update(strategy=name, point=None))
        st.selectbox("Strategy", list(timeline.lanes), **chosen, **UNLABELLED)
    if (trace := search.trace(strategy)) is None:
        note("This strategy keeps no trace.")
        return
    key = search, timeline.inferences, strategy, weights
    shown = awaited("clause map", key, lambda job: map_clauses(models.model_of(weights), trace, job.budget))
    if shown and not shown.clauses:
        note("This strategy chose no clause. Try another.")
    elif shown and (projection := projected(shown, shown.vectors, method, dimensions)):
        last = len(shown.clauses) - 1
        point = last if memory["point"] is None else min(memory["point"], last)
        data = placed(projection.points, projection.points) | {
            "identity": f"{id(shown)} {method} {dimensions}",
            "labels": _labels(shown, here().tptp),
            "property": colour,
            "values": _COLOURS[colour](shown),
            "selected": point,
            "near": np.flatnonzero(shown.in_result).tolist(),
            "lit": memory.get("lasso") or None,
            "trails": [],
        }
        drawing, panel = st.columns([8, 5])
        with drawing:
            show("cloud", data, "clause cloud", lambda event: memory.update({"lasso": None} | event))
        with panel:
            _details(shown, strategy, point, lambda index: memory.update(point=index))


@lru_cache(maxsize=4)
def _labels(shown: ClauseMap, tptp: bool) -> list[str]:
    notation = Notation(shown.trace.matrix.signature, tptp)
    return [clipped(notation.clause(clause), 160) for clause in shown.clauses]


def _details(shown: ClauseMap, strategy: str, point: int, select: Callable[[int], None]) -> None:
    rows, row, labels = (
        TraceRows(shown.trace, here().tptp),
        int(shown.rows[point]),
        _labels(shown, here().tptp),
    )
    (told,), rings = rows.told([row]), " Those of the proof are ringed." * bool(shown.in_result.any())
    remark(f"{counted(len(labels), 'distinct clause')}, of {counted(len(rows.chosen), 'choice')}.{rings}")
    chosen = f"no. {rows.number(row)}; {told.rule}; {_USES[told.in_result]}"
    facts({"{Clause|clause}": told.text, "{Price|price}": f"{told.price:.3g}", "Chosen": chosen})
    near = [
        index for index, _ in nearest(shown.vectors, shown.vectors[point], _NEIGHBOURS + 1) if index != point
    ]
    listed = [
        Row([labels[n], f"{shown.prices[n]:.3g}"], n, "good" if shown.in_result[n] else None) for n in near
    ]
    table(
        "Neighbours", ["nearest neighbours", "price"], listed, select, "max(150px, 100vh - 400px)", id(shown)
    )
    if st.button("Open in Search"):
        look_at(Cursor(strategy, row))
        st.switch_page("screens/proof.py")
