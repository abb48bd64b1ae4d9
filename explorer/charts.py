"""Showing a figure, and hearing which point was clicked."""

import plotly.graph_objects as go
import streamlit as st

_TOOLBAR = {"displaylogo": False, "modeBarButtonsToRemove": ["lasso2d", "select2d"]}


def chart(figure: go.Figure, key: str) -> None:
    st.plotly_chart(figure, key=key, config=_TOOLBAR)


def picked_point(figure: go.Figure, key: str) -> int:
    """The `customdata` of the clicked marker, or 0. Give a new key when the data changes."""
    figure.update_traces(unselected_marker_opacity=0.55)
    event = st.plotly_chart(figure, key=key, config=_TOOLBAR, on_select="rerun", selection_mode="points")
    return next((int(point["customdata"][0]) for point in event.selection.points if "customdata" in point), 0)
