"""A Plotly chart of lines as a picture for print. Plotly itself would need a browser to make one."""

import io
from collections.abc import Mapping
from html import unescape
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

if TYPE_CHECKING:
    import plotly.graph_objects as go

_DASHES = {"dash": "--", "dot": ":", "dashdot": "-."}
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "d2p"}


def curves_as_svg(
    curves: Mapping[str, tuple[np.ndarray, np.ndarray]], across: str, up: str, scale: str
) -> bytes:
    """A curve is x [points] and y [seeds, points], drawn as its mean and its range."""
    import plotly.graph_objects as go
    from plotly.colors import qualitative

    chart = go.Figure(layout={"xaxis": {"title": across, "type": scale}, "yaxis": {"title": up}})
    for (name, (x, y)), colour in zip(curves.items(), qualitative.D3, strict=False):
        mean = y.mean(0)
        spread = {"array": y.max(0) - mean, "arrayminus": mean - y.min(0)} if len(y) > 1 else None
        chart.add_scatter(x=x, y=mean, name=name, line_color=colour, error_y=spread)
    return printed(chart, "svg")


def printed(chart: go.Figure, kind: Literal["svg", "pdf"]) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

    layout, picture = chart.layout, io.BytesIO()
    with rc_context(_STYLE):
        axes = (figure := Figure((6.4, 4))).subplots()
        lines = [
            axes.plot(
                trace.x,
                trace.y,
                color=trace.line.color,
                linestyle=_DASHES.get(trace.line.dash, "-"),
                drawstyle="steps-post" if trace.line.shape == "hv" else "default",
                marker="o" if len(trace.x) < 12 else None,
                clip_on=False,
            )[0]
            for trace in chart.data
        ]
        for trace in filter(lambda trace: trace.error_y.array is not None, chart.data):
            spread = trace.error_y.arrayminus, trace.error_y.array
            axes.errorbar(trace.x, trace.y, spread, fmt="none", color=trace.line.color, capsize=2)
        titles = layout.title.text, layout.xaxis.title.text, layout.yaxis.title.text
        axes.set(
            **{key: unescape(t or "") for key, t in zip(("title", "xlabel", "ylabel"), titles, strict=True)}
        )
        axes.set(xscale=layout.xaxis.type or "linear", ylim=(0, None))
        axes.xaxis.set_major_formatter("{x:g}")
        if layout.xaxis.type == "log":
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
            axes.xaxis.set_minor_formatter(NullFormatter())
        if layout.yaxis.tickformat == ".0%":
            axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.grid(color="#e5e5e5")
        axes.spines[["top", "right"]].set_visible(False)
        names = [unescape(trace.name) for trace in chart.data]
        axes.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, -0.16), frameon=False)
        undated = {"Date" if kind == "svg" else "CreationDate": None}
        figure.savefig(picture, format=kind, bbox_inches="tight", metadata=undated)
    return picture.getvalue()
