"""Words on a page. Markdown would interpret users' words, so they go out as escaped HTML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from d2p.engines.tableau.state import Role, State
from d2p.errors import D2PError
from d2p.logic.notation import Notation, clipped
from d2p.views.glossary import GLOSSARY
from d2p.views.marking import Marked

_LONGEST, _MOST_LITERALS = 2_000, 60


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def explained(sentence: str) -> str:
    """HTML in which each {term} or {words|term} gives its meaning on hover. Not for users' words."""

    def term(found: re.Match[str]) -> str:
        words, _, name = found[1].partition("|")
        return f'<abbr title="{escape(GLOSSARY[name or words])}">{words}</abbr>'

    return re.sub(r"\{([^}]+)\}", term, sentence)


def heading(title: str, story: str, about: str) -> None:
    """`about` says what the page shows, as for `explained`."""
    named = f"{escape(clipped(title, 120))}<span>{escape(story)}</span>"
    st.html(f'<h2 class="d2p-title">{named}</h2><div class="d2p-about">{explained(about)}</div>')


def remark(sentence: str) -> None:
    st.html(f'<div class="d2p-about">{explained(sentence)}</div>')


def note(text: str, tone: str = "plain") -> None:
    """`tone` is plain, good, bad or open."""
    st.html(f'<div class="d2p-note d2p-{tone}">{escape(clipped(text, _LONGEST))}</div>')


def listing(text: str) -> None:
    """`st.code` would first fetch a highlighter."""
    st.html(f'<pre class="d2p-listing">{escape(text)}</pre>')


def facts(entries: Mapping[str, str | Marked]) -> None:
    """The names are as for `explained`."""
    rows = []
    for name, value in entries.items():
        runs = [(value, False)] if isinstance(value, str) else value
        text = "".join(f"<mark>{escape(run)}</mark>" if wrong else escape(run) for run, wrong in runs)
        rows.append(f"<dt>{explained(name)}</dt><dd>{text}</dd>")
    st.html(f'<dl class="d2p-facts">{"".join(rows)}</dl>')


def state_facts(state: State, notation: Notation) -> dict[str, str | Marked]:
    def listed(role: Role) -> Sequence[str]:
        literals = [slot.literal for slot in state.slots if slot.role == role]
        more = [f"and {len(literals) - _MOST_LITERALS} more"] * (len(literals) > _MOST_LITERALS)
        return [*map(notation.literal, literals[:_MOST_LITERALS]), *more]

    goals = listed(Role.GOAL)
    parts = {"{Goal|goal}": goals[:1], "Then": goals[1:], "{Path|path}": listed(Role.PATH)[::-1]}
    return {name: ";  ".join(texts) for name, texts in parts.items() if texts}


def error_in_words(error: D2PError | OSError) -> str:
    return f"{error.status}: {error}" if isinstance(error, D2PError) else str(error)


@contextmanager
def errors_as_notes() -> Iterator[None]:
    try:
        yield
    except (D2PError, OSError) as error:
        note(error_in_words(error), "bad")
