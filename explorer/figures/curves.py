"""The curves of training runs. Each figure takes the runs' metrics by name, the chosen run first."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from d2p.measure.results import COLOURS
from d2p.views.runs import Metrics
from explorer.figures.common import framed, plain

Runs = Mapping[str, Metrics]
_Point = tuple[float | None, float | None, str]
_GAP = (None, None, "")
_MOST_POINTS, _WIDE_RANGE = 200, 30
_INSET, _WIDTH, _HEIGHT, _LIFT = 0.28, 0.66, 0.6, 0.06  # Of a small plot, as shares of its cell.
AXES = {"minutes": ("seconds", 60), "updates": ("step", 1)}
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


def curve(metrics: Metrics, name: str, against: str = "minutes") -> dict[str, Any]:
    """Against one of AXES. A long run's points are averaged in equal groups."""
    key, unit = AXES[against]
    seen = [line for line in metrics if line.get(name) is not None]
    size = len(seen) // _MOST_POINTS + 1
    groups = [seen[first : first + size] for first in range(0, len(seen), size)]
    return {
        "type": "scatter",
        "x": [round(group[-1][key] / unit, 3) for group in groups],
        "y": [sum(line[name] for line in group) / len(group) for group in groups],
        "mode": "lines+markers" if len(groups) < 12 else "lines",
    }


class Yardstick(NamedTuple):
    """What held-out problems are attempted by: a curve, and its baseline."""

    title: str
    curves: tuple[tuple[str, str], tuple[str, str]]  # A metric, and its name.
    ticks: str


BY_AUTO = Yardstick(
    "Held-out problems decided by auto", (("auto_after", "its model"), ("auto_before", "at the start")), "d"
)
BY_TABLEAUX = Yardstick(
    "Held-out problems proved by tableaux",
    (("proved_held_out", "with the model"), ("proved_held_out_unguided", "unguided")),
    ".0%",
)


def solve_rate_figure(runs: Runs, against: str, scale: str, by: Yardstick = BY_TABLEAUX) -> go.Figure:
    traces = [
        curve(metrics, name, against)
        | {
            "cliponaxis": False,
            "name": f"{plain(run)}: {guide}",
            "line": {
                "color": _colour(index) if dash == "solid" or len(runs) > 1 else COLOURS[-1],
                "dash": dash,
            },
        }
        for index, (run, metrics) in enumerate(runs.items())
        for (name, guide), dash in zip(by.curves, ("solid", "dash"), strict=True)
    ]
    axes = {
        "xaxis": {"title": against, "rangemode": "nonnegative"},
        "yaxis": {"title": scale, "tickformat": by.ticks, "rangemode": "tozero"},
    }
    return framed(go.Figure(traces, axes), by.title, 400)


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
    return framed(go.Figure(traces, {"xaxis": {"title": "minutes"}}), "Episodes in the replay", 400)


def panels_figure(runs: Runs, names: Sequence[str], title: str, columns: int, row_height: int) -> go.Figure:
    """A small plot for each name, with its range. All share one pair of axes: a pair each is slow to draw."""
    curves = {name: [curve(metrics, name) for metrics in runs.values()] for name in names}
    longest = max([x for lines in curves.values() for line in lines for x in line["x"]], default=0) or 1
    drawn: list[list[_Point]] = [[] for _ in runs]
    frames, captions, ticks = list[_Point](), list[_Point](), list[_Point]()
    for place, (name, lines) in enumerate(curves.items()):
        if not (values := [y for line in lines for y in line["y"]]):
            continue
        is_log = 0 < _WIDE_RANGE * min(values) < max(values)
        low, high = min(values) if is_log else min(0, *values), max(values)
        left, bottom = place % columns + _INSET, -(place // columns)
        right, top, words = (
            left + _WIDTH,
            bottom + _HEIGHT,
            plain(name.removeprefix("loss_").replace("_", " ")),
        )
        for points, line in zip(drawn, lines, strict=True):
            points += [
                (
                    left + _WIDTH * x / longest,
                    bottom + _HEIGHT * _share(y, low, high, is_log),
                    f"{words} {_brief(y)} at {x:.1f} min",
                )
                for x, y in zip(line["x"], line["y"], strict=True)
            ]
            points.append(_GAP)
        frames += [(left, top, ""), (left, bottom, ""), (right, bottom, ""), _GAP]
        captions.append(
            (left - _INSET, top + _LIFT, f"{words} <b>{''.join(map(_brief, lines[0]['y'][-1:]))}</b>")
        )
        ticks += [(left, top, f"{_brief(high)} "), (left, bottom, f"{_brief(low)} ")]
        ticks += [(left, (top + bottom) / 2, "log ")] * is_log
    decor = {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False}
    traces = [
        _trace(frames, mode="lines", line={"color": COLOURS[-1], "width": 0.7}, **decor),
        _trace(captions, mode="text", textposition="top right", textfont={"size": 12}, **decor),
        _trace(ticks, mode="text", textposition="middle left", textfont={"size": 10}, **decor),
        *[
            _trace(
                points, name=plain(run), mode="lines", hoverinfo="text+name", line={"color": _colour(index)}
            )
            for index, (run, points) in enumerate(zip(runs, drawn, strict=True))
        ],
    ]
    rows = math.ceil(len(names) / columns)
    layout = {
        "xaxis": {"visible": False, "range": [0, columns]},
        "yaxis": {"visible": False, "range": [0.9 - rows, 0.95]},
    }
    return framed(go.Figure(traces, layout), f"{title}, over {longest:.1f} minutes", 70 + rows * row_height)


def _trace(points: Sequence[_Point], **style: Any) -> dict[str, Any]:
    return {name: [point[part] for point in points] for part, name in enumerate(("x", "y", "text"))} | style


def _share(value: float, low: float, high: float, is_log: bool) -> float:
    return math.log(value / low) / math.log(high / low) if is_log else (value - low) / (high - low or 1)


def _brief(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.2g}"


def _colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]
