"""The parts of a page that live in the browser. Their code is in assets/browser."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import streamlit as st

from d2p.export.bundling import script, style
from d2p.views.glossary import GLOSSARY

Event = dict[str, Any]
Cell = str | dict[str, Any] | list[Any]


@cache
def _component(name: str) -> Callable[..., Any]:
    view = name.title().replace("_", "")
    code = f"{script(name)}\n{script('mount')}\nexport default mount({view});"
    sheets = {"address": (), "argument": ("controls", "outline", name)}.get(name, ("controls", name))
    return st.components.v2.component(f"d2p_{name}", js=code, css=style(*sheets))


def show(name: str, data: dict[str, Any], key: str, heard: Callable[[Event], None] = lambda _: None) -> Event:
    """`heard` gets an event before the page is drawn again. The same event is returned."""

    def relay() -> None:
        if event := st.session_state.get(key, {}).get("event"):
            heard(event)

    return _component(name)(data=data, key=key, on_event_change=relay).get("event") or {}


class Row(NamedTuple):
    cells: Sequence[Cell]
    pick: int | str | None = None  # What a click on it gives.
    tone: str | None = None  # chosen, good or bad


def table(
    label: str,
    columns: Sequence[str],
    rows: Sequence[Row],
    picked: Callable[[Any], None] = lambda _: None,
    height: str = "360px",
    identity: object = None,
    reveal: int | None = None,
) -> Any:
    """Returns what was just picked. A click meant for a table of another `identity` is passed over.

    It scrolls to the row numbered `reveal` whenever that or its identity changes.
    """
    current = str(identity)
    data = {
        "label": label,
        "columns": [{"name": name, "help": GLOSSARY.get(name)} for name in columns],
        "rows": [row._asdict() for row in rows],
        "height": height,
        "identity": current,
        "reveal": reveal,
    }
    event = show(
        "table", data, f"table {label}", lambda e: picked(e["pick"]) if e["identity"] == current else None
    )
    return event["pick"] if event.get("identity") == current else None


def meter(share: float | None) -> Cell:
    return "–" if share is None else {"bar": share, "text": f"{share:.2f}"}
