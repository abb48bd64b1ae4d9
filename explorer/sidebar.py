"""What every page shares: the problem, the model, the notation and the step."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import streamlit as st

from d2p.data.examples import examples
from d2p.errors import D2PError
from d2p.logic.notation import clipped, mentions
from explorer import library, models, sets
from explorer.bringing import delete_dialog, rename_dialog, type_dialog, upload_dialog
from explorer.place import here
from explorer.source import FileVersion
from explorer.widgets import UNLABELLED, completed, kept, synced, synced_slider

_MOST_OFFERED, _LONGEST_LEMMA = 200, 60


def assign(name: str) -> Callable[[Any], None]:
    return lambda value: setattr(here(), name, value)


def draw() -> None:
    place = here()
    sets.set_choice("Set", "set", sets.set_names(), place.set, place.open)
    if sets.upload_of(place.set):
        with st.container(horizontal=True):
            if st.button("Rename", width="stretch"):
                rename_dialog()
            if st.button("Delete", key="delete upload", width="stretch"):
                delete_dialog()
    names: list[str] = []
    with suppress(D2PError, OSError):  # The page says what is wrong.
        names = list(sets.problems_of(place.set))
        place.problem = place.problem or names[0]
    about = "Type to search."
    if len(names) > _MOST_OFFERED:  # A browser takes seconds to open a list of thousands.
        placeholder = f"Search {len(names):,} problems"
        wanted = st.text_input(
            "Search the set",
            placeholder=placeholder,
            live=True,
            **kept(f"narrowing {place.set}"),
            **UNLABELLED,
        )
        names = list(islice((name for name in names if mentions(name, wanted)), _MOST_OFFERED))
        about = f"The first {_MOST_OFFERED} that match the search above."
    titles = {name: f"{e.title} ({e.topic})" for name, e in examples().items() if place.set == "examples"}
    st.selectbox(
        "Problem",
        _including(names, place.problem),
        format_func=lambda name: titles.get(name, name),
        help=about,
        **synced("problem", place.problem, lambda name: place.open(place.set, name)),
    )
    with st.container(horizontal=True):
        if st.button("Upload", width="stretch"):
            upload_dialog()
        if st.button("Type", width="stretch"):
            type_dialog(is_new=True)
        if st.button("Edit", width="stretch"):
            type_dialog(is_new=False)
    _model()
    st.toggle("Show formulas as TPTP", **synced("tptp", place.tptp, assign("tptp")))


def step_slider() -> None:
    """For the pages that have no replay of their own."""
    library.glance_for_proof()
    if (opened := library.proof_on_show()) and (here().lemma or not opened.is_short):
        with st.sidebar:
            lemma_choice()
    if steps := len(library.replay().steps):
        about = "A step of the proof or the attempt that is open in Proof. At 0 nothing has been played."
        with st.sidebar:
            synced_slider("Selected step", steps, here().step, assign("step"), help=about)


def lemma_choice(**more: Any) -> None:
    """The lemmas near the present one are offered, and any other's number can be typed."""
    place, opened = here(), library.proof_on_show()
    if opened is None:
        return
    count = len(opened.by_lemmas.lemmas)
    first = max(1, min(place.lemma - _MOST_OFFERED // 2, count - _MOST_OFFERED + 1))
    numbers = {"The whole problem": 0} | {
        f"L{n}: {clipped(opened.statement(n - 1, place.tptp), _LONGEST_LEMMA)}": n
        for n in range(first, min(first + _MOST_OFFERED, count + 1))
    }

    def enter(text: str) -> None:
        typed = re.fullmatch(r"\s*[Ll]?([0-9]{1,9})\s*", text)
        number = int(typed[1]) if typed else numbers.get(completed(text, {one: one for one in numbers}), -1)
        if number in range(count + 1):
            library.enter_lemma(opened, number)
        else:
            st.toast(f"Choose a lemma, or type a number from 1 to {count:,}.")

    present = next(text for text, number in numbers.items() if number == place.lemma)
    st.selectbox("Lemma", list(numbers), accept_new_options=True, **more, **synced("lemma", present, enter))


def _model() -> None:
    place = here()
    trained = [name for name, run in models.runs().items() if run.has_checkpoint]
    st.selectbox(
        "Model",
        _including(["", *trained], place.model),
        format_func=models.title,
        **synced("model", place.model, assign("model")),
    )
    with suppress(D2PError, OSError):
        if (held := models.weights()) != FileVersion.of(held.file):
            st.button("Load its newer checkpoint", on_click=st.session_state.pop, args=("weights", None))


def _including(options: Sequence[str], chosen: str) -> Sequence[str]:
    return options if chosen in options else [chosen, *options]
