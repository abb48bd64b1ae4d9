"""The address bar, and the step that the player has reached in the browser."""

from pathlib import Path

import streamlit as st

from explorer.components import Event, show
from explorer.memory import tab_name
from explorer.place import here

_SERVED = Path(st.__file__).with_name("static")
_PLOTLY = [file.relative_to(_SERVED).as_posix() for file in _SERVED.glob("static/js/PlotlyChart.*.js")]


def keep_address() -> None:
    place = here()

    def stepped(event: Event) -> None:
        if event["line"] == place.line_identity:
            place.step = event["step"]

    # The count makes the data differ, so the browser hears of every run.
    runs = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    show(
        "address",
        {
            "query": f"{place.query()}&tab={tab_name()}",
            "line": place.line_identity,
            "step": place.step,
            "run": runs,
            "preloaded": _PLOTLY,
        },
        "address bar",
        stepped,
    )
