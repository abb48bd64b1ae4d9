"""Showing a Plotly figure."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

_TOOLBAR = {"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "autoScale2d"]]}


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLBAR)


def picked_point(figure: go.Figure, key: str) -> Any:
    """The `customdata` of the marker that was clicked, if any."""
    event = st.plotly_chart(figure, key=key, config=_TOOLBAR, on_select="rerun", selection_mode="points")
    return next((point["customdata"] for point in event.selection.points if "customdata" in point), None)
