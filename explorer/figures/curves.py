"""Curves: of a training run, and of a dream."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go

from explorer.figures.common import AMBER, GREEN, INDIGO, plain, styled

if TYPE_CHECKING:
    from d2p.views.dreams import DreamedStep

_MOST_POINTS = 400

# A panel's title, and the metrics in it.
PANELS = {
    "Share of problems proved": ("proved_held_out", "proved_priced", "proved_greedy"),
    "Policy and value losses": ("loss_price", "loss_imitation", "loss_value"),
    "Reconstruction losses": ("loss_goal", "loss_action", "loss_summary", "loss_state"),
    "Dynamics and head losses": (
        "loss_binding",
        "loss_next_goal",
        "loss_mask",
        "loss_identity",
        "loss_reward",
        "loss_discount",
    ),
    "Dreams": ("dream_return", "dream_proved", "dream_entropy", "dream_critic"),
    "Replay": ("proofs", "attempts"),
}


def metrics_figure(metrics: Sequence[Mapping[str, Any]], panel: str) -> go.Figure:
    """A long run's points are averaged in equal groups."""
    figure = go.Figure(layout_title_text=panel, layout_showlegend=True, layout_uirevision=panel)
    for name in PANELS[panel]:
        seen = [line for line in metrics if name in line]
        size = len(seen) // _MOST_POINTS + 1
        groups = [seen[first : first + size] for first in range(0, len(seen), size)]
        if groups:
            figure.add_scatter(
                x=[group[-1]["step"] for group in groups],
                y=[sum(line[name] for line in group) / len(group) for group in groups],
                name=plain(name.split("_", 1)[-1].replace("_", " ")),
                mode="lines+markers" if len(groups) < 30 else "lines",
            )
    spans_decades = panel.startswith(("Reconstruction", "Dynamics"))
    styled(figure, 300, axes=True).update_layout(legend_y=-0.3)
    return figure.update_xaxes(title="step").update_yaxes(
        type="log" if spans_decades else "linear", dtick=1 if spans_decades else None
    )


def dream_figure(steps: Sequence["DreamedStep"]) -> go.Figure:
    series: list[tuple[str, Sequence[float | None], str, str]] = [
        ("literals dreamed exactly", [step.share_right for step in steps], GREEN, "solid"),
        ("value of the real state", [step.real_value for step in steps], INDIGO, "solid"),
        ("value of the dreamed state", [step.dreamed_value for step in steps], AMBER, "dash"),
    ]
    figure = go.Figure()
    for name, values, colour, dash in series:
        figure.add_scatter(
            x=list(range(1, len(steps) + 1)),
            y=[v if v is None else float(v) for v in values],
            name=name,
            mode="lines+markers",
            line={"color": colour, "dash": dash},
        )
    styled(figure, 260, axes=True).update_layout(legend_y=1.2)
    return figure.update_xaxes(title="step", dtick=len(steps) // 20 + 1).update_yaxes(range=[-0.05, 1.05])
