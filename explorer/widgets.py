"""Arguments and widgets that several pages use."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

Option = TypeVar("Option")
KEPT: dict[str, Any] = {"persist_state": "session"}  # The value outlasts a visit to another page.
UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}


def synced(key: str, value: object, changed: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments, for a value that is kept elsewhere."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state.get(key, value))}


def switch(label: str, options: Sequence[Option], **more: Any) -> Option:
    """A row of buttons of which one is always pressed: the first, unless it is `synced`."""
    usual: dict[str, Any] = {} if "key" in more else KEPT | {"key": label, "default": options[0]}
    return st.segmented_control(label, options, required=True, **UNLABELLED | usual | more)
