"""Reconstruction accuracy against size."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import plotly.graph_objects as go

from explorer.figures.common import BLUE, DASHES, RED, framed

if TYPE_CHECKING:
    from d2p.views.atlas import Accuracy


def accuracy_figure(bins: Sequence[Accuracy], title: str, size: str) -> go.Figure:
    figure = go.Figure()
    for name, colour, dash in zip(bins[0].shares if bins else (), (BLUE, RED), DASHES, strict=False):
        figure.add_scatter(
            x=[f"{one.sizes}<br>n={one.samples:,}" for one in bins],
            y=[one.shares[name] for one in bins],
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash},
        )
    framed(figure, title, 440)
    figure.update_xaxes(title=size, type="category")
    return figure.update_yaxes(title="decoded exactly", range=[-0.03, 1.03], tickformat=".0%")
