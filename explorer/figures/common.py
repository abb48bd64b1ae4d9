"""What the figures share."""

from html import escape

import plotly.graph_objects as go

from d2p.measure.results import COLOURS

BLUE, RED, GREEN = COLOURS[:3]
DASHES = ("solid", "dash", "dot", "dashdot")


def plain(text: str) -> str:
    """Plotly reads tags in labels."""
    return escape(text, quote=False)


def framed(figure: go.Figure, title: str, height: int) -> go.Figure:
    return figure.update_layout(
        height=height,
        title={"text": title, "font_size": 15},
        margin={"l": 8, "r": 8, "t": 34, "b": 8},
        showlegend=True,
        uirevision=title,
    )
