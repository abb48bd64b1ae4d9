"""What the figures share."""

import math
from collections.abc import Iterable
from html import escape
from typing import Any

import plotly.graph_objects as go

from d2p.measure.results import COLOURS

BLUE, RED, GREEN = COLOURS[:3]
DASHES = ("solid", "dash", "dot", "dashdot")
_TICKS = (
    ((1, 1.5, 2, 3, 5, 7), 1),
    ((1, 2, 5), 1),
    ((1, 3), 1),
    ((1,), 1),
    ((1,), 2),
)  # And every how many decades.


def plain(text: str) -> str:
    """Plotly reads tags in labels."""
    return escape(text, quote=False)


def logarithmic(values: Iterable[float], most_ticks: int) -> dict[str, Any]:
    """An axis with as many round ticks as fit. Plotly's own are too few for a short range, or collide."""
    shown = [value for value in values if value > 0] or [1.0]
    low, high = math.floor(math.log10(min(shown))), math.ceil(math.log10(max(shown)))
    for digits, stride in _TICKS:
        ticks = [float(f"{digit}e{power}") for power in range(low, high + 1, stride) for digit in digits]
        if sum(min(shown) <= tick <= max(shown) for tick in ticks) <= most_ticks:
            break
    texts = [f"{tick:,.10g}" for tick in ticks]
    return {"type": "log", "tickvals": ticks, "ticktext": texts}


def framed(figure: go.Figure, title: str, height: int) -> go.Figure:
    return figure.update_layout(
        height=height,
        title={"text": title, "font_size": 15},
        margin={"l": 8, "r": 20, "t": 34, "b": 8},
        showlegend=True,
        # Placed by the plot, it would move up onto the axis's title as it grows.
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "font_size": 12},
        uirevision=title,
    )
