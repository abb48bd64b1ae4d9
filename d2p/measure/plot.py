"""A Plotly chart of lines as a picture for print. Plotly itself would need a browser to make one."""

import io
from html import unescape
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import plotly.graph_objects as go

_DASHES = {"dash": "--", "dot": ":", "dashdot": "-."}
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "d2p"}


def printed(chart: "go.Figure", kind: Literal["svg", "pdf"]) -> bytes:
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
