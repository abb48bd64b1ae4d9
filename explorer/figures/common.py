"""Colours, safe labels, and the layout of trees."""

import re
from collections.abc import Hashable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar

import networkx as nx
import plotly.graph_objects as go

INDIGO, GREEN, AMBER, RED, TEAL, GREY = ("#4f46e5", "#15803d", "#d97706", "#dc2626", "#0e7490", "#b6bacb")
Point = tuple[float, float]
Key = TypeVar("Key", bound=Hashable)


def plain(text: str) -> str:
    """Plotly reads tags in labels."""
    return escape(text, quote=False)


def wrapped(text: str, width: int, most_lines: int) -> list[str]:
    """Breaks after brackets, commas and spaces. An ellipsis marks what is left out."""
    lines = [""]
    for piece in re.findall(rf"[^(, ]{{1,{width}}}[(, ]?|.", text[: 2 * width * (most_lines + 1)]):
        if lines[-1] and len(lines[-1]) + len(piece) > width:
            lines.append("")
        lines[-1] += piece
    return lines if len(lines) <= most_lines else [*lines[: most_lines - 1], lines[most_lines - 1] + "…"]


def label(text: str, width: int = 70, most_lines: int = 8) -> str:
    return "<br>".join(map(plain, wrapped(text, width, most_lines)))


def tree_layout(tree: nx.DiGraph, root: Key, widths: Mapping[Key, float]) -> dict[Key, Point]:
    """Subtrees stand as close as their outlines allow, below the middle of their parent. y is depth."""
    order: list[Key] = list(nx.dfs_preorder_nodes(tree, root))
    outlines: dict[Key, list[Point]] = {}  # Per level, the left and right edge, from the node's x.
    offsets: dict[Key, float] = {}
    for node in reversed(order):
        below: list[Point] = []
        x = 0.0
        for child in tree[node]:
            outline = outlines.pop(child)
            x = offsets[child] = max((a[1] - b[0] for a, b in zip(below, outline, strict=False)), default=0.0)
            moved = [(left + x, right + x) for left, right in outline]
            joined = [(a[0], b[1]) for a, b in zip(below, moved, strict=False)]
            below = joined + below[len(joined) :] + moved[len(joined) :]
        offsets |= {child: offsets[child] - x / 2 for child in tree[node]}
        outlines[node] = [(-widths[node] / 2, widths[node] / 2), *[(a - x / 2, b - x / 2) for a, b in below]]
    places = {root: (0.0, 0.0)}
    for node in order:
        places |= {child: (places[node][0] + offsets[child], places[node][1] + 1) for child in tree[node]}
    return places


def lines(paths: Iterable[Iterable[Point]], name: str | None = None, **style: Any) -> go.Scatter:
    points = [point for path in paths for point in (*path, (None, None))]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return go.Scatter(
        x=xs, y=ys, mode="lines", line=style, hoverinfo="skip", name=name, showlegend=bool(name)
    )


def styled(figure: go.Figure, height: int, axes: bool = False) -> go.Figure:
    margin = {"l": 8, "r": 8, "t": 30, "b": 8}
    figure.update_layout(
        height=height,
        margin=margin,
        legend={"orientation": "h", "y": -0.12 if axes else 0},
        hoverlabel_align="left",
    )
    return figure.update_xaxes(visible=axes).update_yaxes(visible=axes)
