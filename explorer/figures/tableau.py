"""A connection tableau, whole or part way."""

from itertools import accumulate

import networkx as nx
import plotly.graph_objects as go

from d2p.calculus.proof import Position, Proof
from d2p.logic.printing import show_literal
from explorer.figures.common import (
    AMBER,
    GREEN,
    GREY,
    INDIGO,
    TEAL,
    Point,
    label,
    lines,
    styled,
    tree_layout,
    wrapped,
)

_ROOT = Position(-1, 0)
_LABEL_WIDTH, _LABEL_LINES = 24, 3
# x counts characters and y pixels.
_VIEW_WIDTH, _VIEW_HEIGHT = 160, 540
_LINE, _GAP, _MARGINS = 16, 46, 70
_LOOKS = {
    "open goal": ("circle-open", AMBER),
    "extended": ("circle", INDIGO),
    "connection": ("square", GREEN),
    "reduction": ("diamond", GREEN),
    "lemma": ("star", TEAL),
}


def tableau_figure(shown: Proof, whole: Proof, follow: bool = True) -> go.Figure:
    """Draws `shown`, a beginning of `whole`, at the places it has there, so that nothing jumps.

    With `follow`, the view stays legible and moves with the last step.
    """
    places = _places(whole)
    closers = {step.goal: (number, step.rule) for number, step in enumerate(shown.steps, 1)}
    nodes: dict[str, list[tuple[Point, str, str]]] = {kind: [] for kind in _LOOKS}
    branches, links = [], dict[str, list[list[Point]]](reduction=[], lemma=[])
    latest: list[list[Point]] = []
    label_lines: dict[Position | None, int] = {}
    for number, step in enumerate(shown.steps):
        above, latest = places[step.goal or _ROOT], []
        for place, literal in enumerate(step.literals):
            here, text = Position(number, place), show_literal(literal, shown.form.signature)
            closer, rule = closers.get(here, (None, "connection" if place == step.entry else "open goal"))
            story = f"step {number + 1}, from {shown.form.clauses[step.clause].label}"
            story += f"; {rule} at step {closer}" if closer else ""
            nodes[rule.replace("extension", "extended")].append((places[here], text, story))
            latest.append(_elbow(above, label_lines.get(step.goal, 0), places[here]))
            label_lines[here] = len(wrapped(text, _LABEL_WIDTH, _LABEL_LINES))
        branches += latest
        if step.partner is not None:
            latest = [_arc(above, places[step.partner])]
            links[step.rule] += latest

    figure = go.Figure([lines(latest, color="#fde68a", width=9), lines(branches, color=GREY, width=1.5)])
    for rule, arcs in links.items():
        figure.add_trace(lines(arcs, color=_LOOKS[rule][1], width=1.5, dash="dot"))
    xs, depth = [x for x, _ in places.values()], max(y for _, y in places.values())
    legible = follow or (max(xs) - min(xs) <= 1.5 * _VIEW_WIDTH and depth <= 1.5 * _VIEW_HEIGHT)
    for kind, members in nodes.items():
        figure.add_scatter(
            x=[x for (x, _), _, _ in members],
            y=[y for (_, y), _, _ in members],
            name=kind,
            mode="markers+text" if legible else "markers",
            marker={
                "symbol": _LOOKS[kind][0],
                "color": _LOOKS[kind][1],
                "size": 11,
                "line": {"width": 2 * (kind == "open goal")},
            },
            text=[label(text, _LABEL_WIDTH, _LABEL_LINES) for _, text, _ in members],
            textposition="bottom center",
            textfont={"size": 12, "color": "#1f2333"},
            hovertext=[f"{label(text)}<br><i>{label(story)}</i>" for _, text, story in members],
            hoverinfo="text",
        )
    x, y = places[shown.steps[-1].goal or _ROOT]
    left, right = _window(min(xs) - 14, max(xs) + 14, x, _VIEW_WIDTH if follow else None)
    top, bottom = _window(10, depth + _LINE * (_LABEL_LINES + 1), y + _GAP, _VIEW_HEIGHT if follow else None)
    styled(figure, int(min(_VIEW_HEIGHT, bottom - top)) + _MARGINS).update_layout(
        dragmode="pan", showlegend=True
    )
    return figure.update_xaxes(range=[left, right]).update_yaxes(range=[bottom, top])


def _places(proof: Proof) -> dict[Position, Point]:
    tree, widths, line_counts = nx.DiGraph(), {_ROOT: 0.0}, {_ROOT: 0}
    tree.add_node(_ROOT)
    for number, step in enumerate(proof.steps):
        for place, literal in sorted(enumerate(step.literals), key=lambda item: item[0] != step.entry):
            text = wrapped(show_literal(literal, proof.form.signature), _LABEL_WIDTH, _LABEL_LINES)
            tree.add_edge(step.goal or _ROOT, Position(number, place))
            widths[Position(number, place)] = max(map(len, text)) + 3
            line_counts[Position(number, place)] = len(text)
    places = tree_layout(tree, _ROOT, widths)
    heights = [0] * (1 + int(max(depth for _, depth in places.values())))
    for position, (_, depth) in places.items():
        heights[int(depth)] = max(heights[int(depth)], _GAP + _LINE * line_counts[position])
    tops = [0, *accumulate(heights)]
    return {position: (x, tops[int(depth)]) for position, (x, depth) in places.items()}


def _elbow(above: Point, label_lines: int, below: Point) -> list[Point]:
    """Begins under the parent's label."""
    bar = below[1] - 16
    return [(above[0], above[1] + 10 + _LINE * label_lines), (above[0], bar), (below[0], bar), below]


def _arc(start: Point, end: Point) -> list[Point]:
    (x0, y0), (x1, y1) = start, end
    across, up = (9.0 if x0 >= x1 else -9.0, 0.0) if y0 != y1 else (0.0, -28.0)
    shares = [step / 16 for step in range(17)]
    return [
        (x0 + (x1 - x0) * t + 4 * t * (1 - t) * across, y0 + (y1 - y0) * t + 4 * t * (1 - t) * up)
        for t in shares
    ]


def _window(low: float, high: float, centre: float, size: float | None) -> tuple[float, float]:
    if size is None or high - low <= size:
        return low, high
    start = min(max(centre - size / 2, low), high - size)
    return start, start + size
