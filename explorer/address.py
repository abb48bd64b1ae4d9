"""The address bar, and the step that the player has reached in the browser."""

import streamlit as st

from explorer.components import Event, show
from explorer.memory import tab_name
from explorer.place import here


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
        },
        "address bar",
        stepped,
    )
