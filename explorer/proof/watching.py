"""The Search view: the search that Prove set off, live or afterwards."""

from typing import Any

import streamlit as st

from d2p.views.glossary import GLOSSARY
from d2p.views.search_scene import Cursor, search_scene
from explorer.components import Event, show
from explorer.memory import remembered
from explorer.place import here
from explorer.proof.searching import is_under_way, watched
from explorer.text import note

_REFRESH_SECONDS = 0.4
_TERMS = ("forecast", "price", "strategy", "inference")


def _memory() -> dict[str, Any]:
    """A search takes the same course again, so after a reload the cursor still fits."""
    asked = here().notes["asked"]
    about = asked.source, asked.weights, asked.request.planner
    return remembered("search cursor", {"cursor": Cursor(), "serial": 0}, about)


def look_at(cursor: Cursor) -> None:
    _memory()["cursor"], here().view = cursor, "Search"


def search_view() -> None:
    st.fragment(_scene, run_every=_REFRESH_SECONDS if is_under_way() else None)()


def _scene() -> None:
    place, search, memory = here(), watched(), _memory()

    def heard(event: Event) -> None:
        memory.update(cursor=Cursor(**event["cursor"]), serial=event["serial"])

    if scene := search and search_scene(search, memory["cursor"], place.tptp):
        about = {
            "cursor": memory["cursor"]._asdict(),
            "serial": memory["serial"],
            "glossary": {term: GLOSSARY[term] for term in _TERMS},
        }
        if show("search", scene | about, "search view", heard) and place.view != "Search":
            place.view = "Search"  # Or the search's end would take the view from under the reader's hands.
            st.rerun()
    elif not is_under_way():
        note("The search was stopped before any strategy had begun.")
