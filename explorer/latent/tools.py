"""The panel beside the points: one point, a selection, a typed goal, and the line between two goals."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from d2p.errors import D2PError
from d2p.logic.notation import Notation, clipped
from d2p.logic.terms import Literal
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.views.atlas import Atlas
from d2p.views.marking import Marked, marked, marked_together
from d2p.views.probing import decode_between, read_goal
from d2p.views.projection import Projection, nearest
from d2p.views.survey import embed_goals
from explorer import library
from explorer.components import Row, table
from explorer.memory import tab_memory
from explorer.place import here
from explorer.text import counted, facts, note, remark
from explorer.widgets import kept

Trail = dict[str, Any]
Select = Callable[[int], None]
_MOST_LISTED, _NEIGHBOURS = 100, 6


def trail(points: np.ndarray, captions: dict[int, str], dashed: bool = False) -> Trail:
    return {"points": points.tolist(), "captions": list(captions.items()), "dashed": dashed}


def point_details(atlas: Atlas, index: int, select: Select) -> None:
    item, matrix = atlas.items[index], atlas.matrix_of(index)
    notation = Notation(matrix.signature, here().tptp)
    between = notation.sign("|") if atlas.kind == "actions" else ";  "
    entries: dict[str, str | Marked] = {
        atlas.kind[:-1].title(): marked_together(item.literals, item.literals, notation, between),
        "From token {latents|latent}": marked_together(item.literals, item.decoded, notation, between),
    }
    if item.from_summary:
        entries["From its {summary}"] = marked(item.literals[0], item.from_summary, notation)
    where = f"{item.outcome} of {matrix.form.problem.name}, at depth {item.depth}"
    facts(entries | {"Met": where, "{Value|value}": f"{item.value:.2f}"})
    _neighbour_table(atlas, atlas.neighbours(index, _NEIGHBOURS), select)


def selection(atlas: Atlas, indices: Sequence[int] | None, projection: Projection, select: Select) -> None:
    chosen = range(len(atlas.items)) if indices is None else indices
    if indices is None:
        remark("Search, or choose Lasso and draw around some points. For now, all are selected.")
    label = f"Export {counted(len(chosen), 'point')} as CSV"
    st.download_button(
        label, lambda: atlas.as_csv(chosen, projection.points), f"{atlas.kind}.csv", on_click="ignore"
    )
    rows = [Row([_named(atlas, index)], index) for index in chosen[:_MOST_LISTED]]
    title = f"the first {_MOST_LISTED}" if len(chosen) > _MOST_LISTED else atlas.kind
    table("Selection", [title], rows, select, "calc(100vh - 390px)", id(atlas))


def typed_goal(atlas: Atlas, projection: Projection, encoded: EncodedBatch, select: Select) -> list[Trail]:
    notation = library.notation()
    example = atlas.text(0, tptp=notation.tptp or not notation.signature.spelling)
    text = st.text_input(
        "A goal in the problem's symbols", placeholder=clipped(example, 60), **kept(_typed_key())
    )
    if not text.strip():
        return []
    goal = read_goal(text, notation)
    pooled, (decoded,), (from_summary,) = embed_goals(encoded, [goal])
    facts(
        {
            "From token {latents|latent}": marked(goal, decoded, notation),
            "From its {summary}": marked(goal, from_summary, notation),
        }
    )
    _neighbour_table(atlas, nearest(atlas.vectors, pooled[0], _NEIGHBOURS), select)
    return [trail(projection.place(pooled), {0: clipped(notation.literal(goal), 40)})]


def between_goals(atlas: Atlas, projection: Projection, encoded: EncodedBatch) -> list[Trail]:
    notation = library.notation()
    own: list[Literal] = [item.literals[0] for item in atlas.surveys[0].embedded["goals"].items]
    with suppress(D2PError):  # Its own tool says what is wrong with it.
        own.append(read_goal(tab_memory().get(_typed_key(), ""), notation))
    goals = {notation.literal(goal): goal for goal in own}
    if len(goals) < 2:
        note("This problem has fewer than two goals. Type another.")
        return []
    ends = [
        st.selectbox(label, list(goals), usual, **kept(f"{label} in {here().problem}"))
        for label, usual in (("From", 0), ("To", len(goals) - 1))
    ]
    passage = decode_between(encoded, goals[ends[0]], goals[ends[1]])
    texts = [notation.literal(goal) for goal in passage.goals]
    changes = [stop for stop, text in enumerate(texts) if not stop or text != texts[stop - 1]]
    rows = [
        Row([f"{share:.0%}", text], tone="chosen" if stop in changes else None)
        for stop, (share, text) in enumerate(zip(passage.shares, texts, strict=True))
    ]
    table("Between", ["along", "what the summary there decodes to"], rows, height="max(150px, 100vh - 420px)")
    return [trail(projection.place(passage.pooled), {0: "from", len(texts) - 1: "to"}, True)]


def _typed_key() -> str:
    return f"typed goal of {here().set} {here().problem}"


def _named(atlas: Atlas, index: int) -> dict[str, str]:
    return {"text": atlas.text(index, here().tptp), "small": atlas.matrix_of(index).form.problem.name}


def _neighbour_table(atlas: Atlas, neighbours: Sequence[tuple[int, float]], select: Select) -> None:
    rows = [Row([_named(atlas, index), f"{distance:.2f}"], index) for index, distance in neighbours]
    table(
        "Neighbours", ["nearest neighbours", "distance"], rows, select, "max(150px, 100vh - 480px)", id(atlas)
    )
