"""The curves of training runs. Each figure takes the runs' metrics by name, the chosen run first."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from d2p.measure.results import COLOURS
from explorer.figures.common import framed, plain

Metrics = Sequence[Mapping[str, Any]]
Runs = Mapping[str, Metrics]
_MOST_POINTS, _ROW_HEIGHT = 200, 135
_BELOW = {"orientation": "h", "y": -0.22}
THROUGHPUT = ("updates_per_second", "problems_per_second", "inferences_per_second", "memory_mb")


def names_in(runs: Runs, *prefixes: str) -> list[str]:
    return list(
        {
            name: None
            for metrics in runs.values()
            for line in metrics
            for name in line
            if name.startswith(prefixes)
        }
    )


def curve(metrics: Metrics, name: str) -> dict[str, Any]:
    """Against minutes. A long run's points are averaged in equal groups."""
    seen = [line for line in metrics if line.get(name) is not None]
    size = len(seen) // _MOST_POINTS + 1
    groups = [seen[first : first + size] for first in range(0, len(seen), size)]
    return {
        "type": "scatter",
        "x": [round(group[-1]["seconds"] / 60, 3) for group in groups],
        "y": [sum(line[name] for line in group) / len(group) for group in groups],
        "mode": "lines+markers" if len(groups) < 12 else "lines",
    }


def solve_rate_figure(runs: Runs) -> go.Figure:
    traces = [
        curve(metrics, name)
        | {
            "name": f"{plain(run)}: {guide}",
            "line": {
                "color": _colour(index) if dash == "solid" or len(runs) > 1 else COLOURS[-1],
                "dash": dash,
            },
        }
        for index, (run, metrics) in enumerate(runs.items())
        for name, guide, dash in (
            ("proved_held_out", "with the model", "solid"),
            ("proved_held_out_unguided", "unguided", "dash"),
        )
    ]
    axes = {"xaxis": {"title": "minutes"}, "yaxis": {"tickformat": ".0%", "rangemode": "tozero"}}
    return framed(go.Figure(traces, axes | {"legend": _BELOW}), "Held-out problems proved", 400)


def replay_figure(metrics: Metrics) -> go.Figure:
    """Stacked: the proofs by the planner that found them, then the failed attempts."""
    kinds = names_in({"": metrics}, "proofs_") or ["proofs"]
    filled = [dict.fromkeys(kinds, 0) | dict(line) for line in metrics]
    traces = [
        curve(filled, name)
        | {"name": plain(name.replace("proofs_", "proofs: ").replace("attempts", "failed attempts"))}
        | {"stackgroup": "replay", "mode": "lines", "line": {"color": _colour(index)}}
        for index, name in enumerate([*kinds, "attempts"])
    ]
    return framed(
        go.Figure(traces, {"xaxis": {"title": "minutes"}, "legend": _BELOW}), "Episodes in the replay", 400
    )


def panels_figure(
    runs: Runs, names: Sequence[str], title: str, columns: int, row_height: int = _ROW_HEIGHT
) -> go.Figure:
    """A small plot for each name, against minutes."""
    rows, traces = math.ceil(len(names) / columns), []
    layout: dict[str, Any] = {
        "annotations": [],
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    }
    for place, name in enumerate(names):
        (row, column), axis = divmod(place, columns), str(place + 1) if place else ""
        left, top = (column + 0.16) / columns, 1 - (row + 24 / row_height) / rows
        ticks = {"nticks": 4, "tickfont": {"size": 10}, "automargin": False}
        layout[f"xaxis{axis}"] = ticks | {"domain": [left, (column + 0.97) / columns], "anchor": f"y{axis}"}
        layout[f"yaxis{axis}"] = ticks | {"domain": [1 - (row + 0.86) / rows, top], "anchor": f"x{axis}"}
        caption = plain(name.removeprefix("loss_").replace("_", " "))
        corner = {
            "xref": "paper",
            "yref": "paper",
            "xanchor": "left",
            "yanchor": "bottom",
            "showarrow": False,
        }
        layout["annotations"].append(corner | {"x": left, "y": top, "text": caption})
        traces += [
            curve(metrics, name)
            | {"name": plain(run), "legendgroup": str(index), "showlegend": not place}
            | {
                "xaxis": f"x{axis}",
                "yaxis": f"y{axis}",
                "line": {"color": _colour(index)},
                "marker": {"size": 4},
            }
            for index, (run, metrics) in enumerate(runs.items())
        ]
    return framed(go.Figure(traces, layout), title, 45 + max(rows, 1) * row_height)


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
