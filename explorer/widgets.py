"""Arguments and widgets that several pages use. Every input is either `kept` or `synced`."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from d2p.errors import D2PError
from d2p.logic.notation import mentions
from explorer.memory import tab_memory
from explorer.text import error_in_words, note

UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}


def kept(key: str) -> dict[str, Any]:
    """A widget's arguments, for a value that the tab remembers once the user has changed it."""
    memory = tab_memory()
    if key in memory and key not in st.session_state:
        st.session_state[key] = memory[key]
    return {"key": key, "on_change": lambda: memory.update({key: st.session_state[key]})}


def synced(key: str, value: object, changed: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's arguments, for a value that is kept elsewhere."""
    st.session_state[key] = value
    return _reporting(key, value, changed)


def _reporting(key: str, value: object, changed: Callable[[Any], object]) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: changed(st.session_state.get(key, value))}


def synced_slider(label: str, last: int, value: int, changed: Callable[[int], None], **more: Any) -> None:
    """Its own move is not sent back to it, which would undo any key that was pressed meanwhile."""
    key = f"{label} to {last}"
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    st.slider(label, 0, last, **_reporting(key, value, changed), **more)


def switch[Option](label: str, options: Sequence[Option], **more: Any) -> Option:
    """A row of buttons of which one is always pressed: at first the first, unless it is `synced`."""
    usual: dict[str, Any] = {} if "key" in more else kept(label) | {"default": options[0]}
    return st.segmented_control(label, options, required=True, **UNLABELLED | usual | more)


def completed(typed: str, titles: Mapping[str, str]) -> str:
    """The option whose title was typed, in whole or in part. A path, and anything else, stands as it is."""
    if typed in titles or os.path.exists(os.path.expanduser(typed := typed.strip())):
        return typed
    fitting = [option for option, title in titles.items() if mentions(title, typed)]

    def misfit(option: str) -> tuple[bool, bool]:
        title = titles[option].lower()
        return title != typed.lower(), not title.startswith(typed.lower())

    return min(fitting, key=misfit, default=typed)


def open_choice(
    label: str,
    key: str,
    titles_with: Callable[[str], Mapping[str, str]],
    chosen: str,
    changed: Callable[[str], object] | None = None,
    **more: Any,
) -> str:
    """One of some titled options, or a typed path. Without `changed`, the tab remembers it."""
    memory = tab_memory()
    chosen = chosen if changed else memory.get(key, chosen)
    titles, choose = titles_with(chosen), changed or (lambda option: memory.update({key: option}))
    st.selectbox(
        label,
        list(titles),
        format_func=lambda option: titles.get(option, option),
        accept_new_options=True,
        **synced(key, chosen, lambda typed: choose(completed(typed, titles))),
        **more,
    )
    return chosen


def take_files(
    label: str, use: Callable[[list[UploadedFile]], object], button: str | None = None, **more: Any
) -> None:
    """Hands over the files on that button, or else at once. Refused ones would fail the next, so they go."""
    box = st.session_state.setdefault(f"box {label}", {"refusals": 0, "cause": ""})
    slot = st.empty()

    def draw() -> list[UploadedFile]:
        key = f"{label} {box['refusals']}"
        return slot.file_uploader(label, accept_multiple_files=True, key=key, **more)

    if uploads := draw():
        box["cause"] = ""
    is_wanted = not button or st.button(button, type="primary", disabled=not uploads)
    if uploads and is_wanted:
        try:
            use(uploads)
        except (D2PError, OSError) as error:
            box.update(refusals=box["refusals"] + 1, cause=error_in_words(error))
            draw()
    if box["cause"]:
        note(box["cause"], "bad")
