"""Showing a Plotly figure."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from d2p.measure.plot import printed

_TOOLBAR = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "autoScale2d"]],
    "toImageButtonOptions": {"scale": 3},
}


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLBAR)


def export_buttons(figure: go.Figure, stem: str, numbers: Callable[[], str]) -> None:
    """A chart of lines for print, and the CSV behind it."""
    kinds: list[Literal["svg", "pdf"]] = ["svg", "pdf"]
    files: dict[str, Callable[[], str | bytes]] = {kind: partial(printed, figure, kind) for kind in kinds}
    for kind, write in (files | {"csv": numbers}).items():
        st.download_button(
            kind.upper(), write, f"{stem}.{kind}", icon=":material/download:", on_click="ignore"
        )


def picked_point(figure: go.Figure, key: str) -> Any:
    """The `customdata` of the marker that was clicked, if any."""
    event = st.plotly_chart(figure, key=key, config=_TOOLBAR, on_select="rerun", selection_mode="points")
    return next((point["customdata"] for point in event.selection.points if "customdata" in point), None)
