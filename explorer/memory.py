"""What a user has entered in one browser tab. It outlasts a reload, and a visit to another page.

Streamlit drops a widget's value when the widget is not drawn, and the whole session on a reload. So input is
kept here, under a name that the address carries as `tab`. A session that begins at such an address begins
with a copy, so two tabs never change each other's. Values are therefore plain data.
"""

import secrets
from collections.abc import Hashable
from copy import deepcopy
from functools import lru_cache
from typing import Any

import streamlit as st

_MOST_TABS = 500


@lru_cache(maxsize=_MOST_TABS)
def _memory_of(tab: str) -> dict[Hashable, Any]:
    return {}


def tab_name() -> str:
    if "tab" not in st.session_state:
        inherited = deepcopy(_memory_of(st.query_params.get("tab", "")).copy())
        st.session_state["tab"] = secrets.token_hex(4)
        _memory_of(st.session_state["tab"]).update(inherited)
    return str(st.session_state["tab"])


def tab_memory() -> dict[Hashable, Any]:
    return _memory_of(tab_name())


def remembered[Value](name: Hashable, first: Value, about: Hashable = None) -> Value:
    """A list, dictionary or dataclass to change in place. It is `first` again once `about` is another."""
    memory = tab_memory()
    if name not in memory or memory[name][0] != about:
        memory[name] = about, first
    value: Value = memory[name][1]
    return value
