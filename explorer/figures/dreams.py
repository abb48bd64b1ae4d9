"""A dream against reality: its error at each horizon, and the two paths."""

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from d2p.views.projection import principal_axes
from explorer.figures.common import BLUE, DASHES, GREEN, RED, framed

if TYPE_CHECKING:
    from d2p.views.dreams import Dream

_HEIGHT = 245
_LABEL = 0.12  # The room that one takes, as a share of the plot's width and height.


def error_figure(dream: Dream) -> go.Figure:
    series: dict[str, list[float | None]] = {
        "wrong tokens": [step.token_error for step in dream.steps],
        "wrong mask": [step.mask_error for step in dream.steps],
        "latent distance": [step.distance for step in dream.steps],
    }
    figure = go.Figure()
    for (name, errors), colour, dash in zip(series.items(), (BLUE, RED, GREEN), DASHES, strict=False):
        line = {"color": colour, "dash": dash}
        figure.add_scatter(x0=1, dx=1, y=errors, name=name, mode="lines+markers", line=line)
    if dream.first_departure:
        figure.add_vline(dream.first_departure, line={"color": RED, "width": 1})
    figure.update_xaxes(title="horizon", dtick=len(dream.steps) // 15 + 1).update_yaxes(
        rangemode="tozero", tickformat=".0%"
    )
    return framed(figure, "Error against horizon", _HEIGHT)


def paths_figure(dream: Dream) -> go.Figure:
    """On the first two principal components of the summaries of both."""
    real = np.array([dream.origin.summary, *[step.reality.summary for step in dream.steps if step.reality]])
    dreamed = np.array([dream.origin.summary, *[step.dream.summary for step in dream.steps if step.dream]])
    projection, figure = principal_axes(np.concatenate([real, dreamed]), 2), go.Figure()
    for name, vectors, colour, dash, symbol in (
        ("reality", real, BLUE, "solid", "circle"),
        ("dream", dreamed, RED, "dash", "diamond-open"),
    ):
        x, y = (points := projection.place(vectors)).T.tolist()
        labels = ["start", *map(str, range(1, len(x)))]
        figure.add_scatter(
            x=x,
            y=y,
            name=name,
            text=_apart(labels, points / (np.ptp(projection.points, axis=0) + 1e-9)),
            hovertext=labels,
            mode="lines+markers+text" if name == "reality" else "lines+markers",
            textposition="top center",
            hovertemplate="%{hovertext}",
            cliponaxis=False,
            line={"color": colour, "dash": dash, "width": 1.5},
            marker={"symbol": symbol, "size": 8},
        )
    figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return framed(figure, "Both paths in the latent space (PCA)", _HEIGHT)


def _apart(labels: list[str], points: np.ndarray) -> list[str]:
    """A label that would cover an earlier one is left to hovering."""
    shown: list[int] = []
    for index, point in enumerate(points):
        if all(np.abs(point - points[other]).max() > _LABEL for other in shown):
            shown.append(index)
    return [label * (index in shown) for index, label in enumerate(labels)]
