"""Users' words on a page. Markdown would interpret them, so they go out as escaped HTML."""

from collections.abc import Sequence
from html import escape
from typing import Any

import streamlit as st

from d2p.calculus.matrix import Matrix
from d2p.calculus.state import State
from d2p.logic.printing import show_literal

_LONGEST = 2_000


def clipped(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else f"{text[:longest]} … ({len(text) - longest:,} more characters)"


def note(text: str, tone: str = "plain") -> None:
    """`tone` is plain, good, bad or open."""
    st.html(f'<div class="d2p-note d2p-{tone}">{escape(clipped(text))}</div>')


def heading(title: str, about: str) -> None:
    st.html(f'<h2 class="d2p-title">{escape(title)}</h2><div class="d2p-about">{escape(about)}</div>')


def table(rows: Sequence[dict[str, Any]], **options: Any) -> None:
    st.dataframe(rows, hide_index=True, **options)


def state_rows(matrix: Matrix, state: State) -> list[dict[str, Any]]:
    return [
        {
            "role": role.name.lower(),
            "depth": depth,
            "literal": clipped(show_literal(literal, matrix.signature)),
        }
        for role, depth, _, literal in state.slots
    ]


def headline(matrix: Matrix, state: State) -> str:
    """The current goal, or how the episode stands."""
    if not state.slots:
        return "proved" if state.proved else "choose a start clause" if state.legal else "dead end"
    return clipped(show_literal(state.slots[0].literal, matrix.signature)) + (
        " (dead end)" if state.dead_end else ""
    )
