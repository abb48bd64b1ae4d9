"""Goals as points."""

import plotly.graph_objects as go

from d2p.views.atlas import Atlas
from explorer.figures.common import label, styled

_MOST_COLOURS = 12


def atlas_figure(atlas: Atlas, colour_by: str) -> go.Figure:
    """`colour_by` is a field of the goals. Each marker's `customdata` is its goal's index."""
    values = [getattr(goal, colour_by) for goal in atlas.goals]
    is_number = colour_by in ("tokens", "variables")
    common = sorted(dict.fromkeys(values), key=values.count, reverse=True)[:_MOST_COLOURS]
    groups: dict[str, list[int]] = {}
    for index, value in enumerate(values):
        groups.setdefault("" if is_number else str(value) if value in common else "(others)", []).append(
            index
        )
    figure = go.Figure()
    for name, members in groups.items():
        shades = (
            {"color": [values[i] for i in members], "colorscale": "Viridis", "showscale": True}
            if is_number
            else {}
        )
        figure.add_scatter(
            x=atlas.points[members, 0].tolist(),
            y=atlas.points[members, 1].tolist(),
            customdata=[[index] for index in members],
            name=label(name, 24, 1),
            showlegend=not is_number,
            mode="markers",
            marker={"size": 10, "opacity": 0.8, **shades},
            hovertext=[label(atlas.goals[index].goal) for index in members],
            hoverinfo="text",
        )
    styled(figure, 480, axes=True).update_layout(legend={"orientation": "v", "y": 1})
    return figure.update_xaxes(title="first principal component").update_yaxes(title="second")
