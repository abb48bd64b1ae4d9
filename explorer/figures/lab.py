"""The lab's curves, with their confidence bands and bounds, and exact values against the critic's."""

from typing import TYPE_CHECKING, Any

import numpy as np
import plotly.graph_objects as go

from d2p.lab.findings import Curve, Plot
from d2p.measure.results import COLOURS
from explorer.figures.common import BLUE, GREEN, framed, logarithmic

if TYPE_CHECKING:
    from d2p.lab.exact import ExactValues

_HEIGHT, _GREY = 400, COLOURS[-1]
_SHALLOWEST = 0.2  # On a logarithmic axis, a band is cut off at this share of its mean.


def lab_figure(plot: Plot) -> go.Figure:
    colours = {curve.name: colour for curve, colour in zip(plot.curves, COLOURS, strict=False)}
    traces = [_band(curve, colours[curve.name], "y" in plot.logarithmic) for curve in plot.curves]
    for name, x, mean, _ in plot.curves:
        mode = "lines+markers" if len(x) < 12 else "lines"
        traces.append(_line(name, x, mean, name, color=colours[name]) | {"mode": mode})
    for name, x, y, of in plot.bounds:
        traces.append(
            _line(name, x, y, of or name, color=colours.get(of or "", _GREY), dash="dash", width=1.5)
        )
    axes = {
        f"{axis}axis": {"title": title}
        | (
            logarithmic([v for trace in traces for v in trace[axis]], most)
            if axis in plot.logarithmic
            else {}
        )
        for axis, title, most in (("x", plot.x, 5), ("y", plot.y, 7))
    }
    figure = framed(go.Figure(traces, axes), plot.title, _HEIGHT)
    return figure.update_layout(uirevision=None)  # A slider may change the range altogether.


def _line(name: str, x: list[float], y: list[float], group: str, **line: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "name": name,
        "x": x,
        "y": y,
        "mode": "lines",
        "line": line,
        "legendgroup": group,
    }


def _band(curve: Curve, colour: str, is_logarithmic: bool) -> dict[str, Any]:
    mean, margin = np.array(curve.mean), np.array(curve.margin)
    low = np.maximum(mean - margin, _SHALLOWEST * mean) if is_logarithmic else mean - margin
    outline = _line("", [*curve.x, *curve.x[::-1]], [*(mean + margin), *low[::-1]], curve.name, width=0)
    return outline | {
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.13,
        "showlegend": False,
        "hoverinfo": "skip",
    }


def exact_figure(values: ExactValues) -> go.Figure:
    """A state is drawn where its value is known to within a twentieth."""
    traces = [_line("equal", [0, 1], [0, 1], "equal", color=_GREY, dash="dash", width=1.5)]
    for name, (low, high), colour, symbol in (
        ("best play, V*", values.best, BLUE, "circle"),
        ("the actor's play", values.actors, GREEN, "x-thin"),
    ):
        known = np.flatnonzero(high - low < 0.05)
        marker = {
            "color": colour,
            "symbol": symbol,
            "size": 8,
            "opacity": 0.7,
            "line": {"color": colour, "width": 1.5},
        }
        traces.append(
            {"type": "scatter", "mode": "markers", "name": name, "marker": marker}
            | {"x": (low + high)[known] / 2, "y": values.critic[known], "text": [f"state {n}" for n in known]}
        )
    axes = {"xaxis": {"title": "exact value"}, "yaxis": {"title": "the critic's value"}}
    return framed(go.Figure(traces, axes), "The critic against exact values", _HEIGHT)
