"""The turns of a real search and of a dreamed one, under the dream's chance of a verdict."""

from typing import TYPE_CHECKING

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from explorer.figures.common import BLUE, GREEN, RED, framed, logarithmic

if TYPE_CHECKING:
    from d2p.views.dreamed_course import DreamedCourse

_ROW_HEIGHT, _CHANCE_HEIGHT, _MARGINS, _LEFTMOST = 30, 130, 130, 3_000


def course_figure(course: DreamedCourse) -> go.Figure:
    names = sorted({span.strategy for span in (*course.real, *course.dreamed)})
    heights, ends = [_CHANCE_HEIGHT, _ROW_HEIGHT * (len(names) + 1)], [span.end for span in course.dreamed]
    figure = make_subplots(2, 1, shared_xaxes=True, row_heights=heights, vertical_spacing=0.04)
    line = {"color": RED, "dash": "dash"}
    figure.add_scatter(x=ends, y=course.chances, mode="lines", line=line, name="dreamed chance of a verdict")
    for name, spans, colour, offset in (
        ("reality", course.real, BLUE, -0.17),
        ("dream", course.dreamed, RED, 0.17),
    ):
        bars = go.Scatter(
            x=[x for span in spans for x in (max(span.start, _LEFTMOST), span.end, None)],
            y=[names.index(span.strategy) + offset for span in spans for _ in range(3)],
            hovertext=[
                f"{name}, turn {n}: {span.strategy}" for n, span in enumerate(spans, 1) for _ in range(3)
            ],
            hoverinfo="text",
            mode="lines",
            line={"color": colour, "width": 9},
            name=name,
        )
        ended = [span for span in spans if span.gave_up]
        crosses = go.Scatter(
            x=[span.end for span in ended],
            y=[names.index(span.strategy) + offset for span in ended],
            mode="markers",
            marker={"symbol": "x", "color": colour, "size": 12},
            name=f"gives up, in {'the dream' if name == 'dream' else name}",
        )
        figure.add_traces([bars, crosses], 2, 1)
    if course.is_decided:
        last, star = course.real[-1], {"symbol": "star", "color": GREEN, "size": 15}
        y = [names.index(last.strategy) - 0.17]
        figure.add_trace(go.Scatter(x=[last.end], y=y, mode="markers", marker=star, name="verdict"), 2, 1)
        figure.add_vline(last.end, line={"color": GREEN, "width": 1})
    figure.update_xaxes(logarithmic([_LEFTMOST, *ends, course.real[-1].end], 5))
    figure.update_xaxes(title="inferences given out", row=2)
    figure.update_yaxes(range=[0, 1.05], tickformat=".0%", tickvals=[0, 0.5, 1], row=1)
    rows = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.4, -0.6]}
    figure.update_yaxes(rows, zeroline=False, row=2)
    return framed(figure, "Who has each turn", sum(heights) + _MARGINS)
