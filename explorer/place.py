"""Where one browser tab stands: what all pages share, and what the address restores."""

import base64
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from d2p.logic.clauses import TRANSLATIONS
from d2p.logic.selections import without_selection

FIRST_EXAMPLE = "puzzles/lighthouse"
_LONGEST_LINE = 1 << 20


@dataclass
class Place:
    set: str = "examples"
    problem: str = FIRST_EXAMPLE
    model: str = ""  # A run's name, or nothing for the shipped model.
    translation: str = "standard"
    line: tuple[int, ...] = ()  # The actions of the tableau on show, closed or not.
    step: int = 0  # Of its tableau.
    view: str = "Outline"
    tptp: bool = False
    proof: str = ""  # The key under which the workspace keeps the proof on show.
    lemma: int = 0  # The one of its lemmas that `line` is in, from 1. At 0, it is in the problem itself.
    steering: str = ""  # The key under which it keeps the axioms that are off, and the proposed lemmas.
    notes: dict[str, Any] = field(default_factory=dict)  # What pages have worked out about this problem.

    def open(self, set_name: str, problem: str = "") -> None:
        """With no problem named, the set's first."""
        self.set, self.problem = set_name, problem
        self._begin("")

    def steer(self, steering: str) -> None:
        """Steered otherwise, it is another problem."""
        if steering != self.steering:
            self._begin(steering)

    def _begin(self, steering: str) -> None:
        self.steering, self.notes, self.proof = steering, {}, ""
        self.follow((), "standard")

    def follow(self, line: Sequence[int], translation: str | None = None, step: int = 1) -> None:
        """A line of the problem in that translation or, with none, of the lemma or problem on show."""
        self.line, self.step = tuple(map(int, line)), step if line else 0
        if translation:
            self.translation, self.lemma = translation, 0

    @property
    def scope(self) -> str:
        """Tells apart the matrices that lines can be in."""
        return f"{self.proof} {self.lemma}" if self.lemma else self.translation

    @property
    def line_identity(self) -> str:
        """For the browser, which says what line a step is of."""
        return str(hash((self.set, self.problem, self.scope, self.line)))

    def query(self) -> str:
        """All but the step, which the browser knows first."""
        usual = Place(problem="", view=_usual_view(bool(self.line)))
        fields = ("set", "problem", "steering", "model", "translation", "view", "tptp", "proof", "lemma")
        differing = {
            name: getattr(self, name) for name in fields if getattr(self, name) != getattr(usual, name)
        }
        packed = base64.urlsafe_b64encode(zlib.compress(" ".join(map(str, self.line)).encode())).decode()
        return urlencode(differing | ({"line": packed} if self.line else {}), safe="/:")


def _usual_view(has_line: bool) -> str:
    return "Replay" if has_line else "Outline"


def from_query(query: dict[str, str]) -> Place:
    """Whatever is malformed keeps its default."""
    view = query.get("view", _usual_view("line" in query))
    place = Place(model=query.get("model", ""), view=view, tptp="tptp" in query)
    if "set" in query or "problem" in query:
        place.open(query.get("set", place.set), query.get("problem", ""))
    elif opened := os.environ.get("D2P_OPEN"):
        place.open(opened)
    if without_selection(translation := query.get("translation", place.translation)) in TRANSLATIONS:
        with suppress(ValueError, zlib.error):
            line = zlib.decompressobj().decompress(
                base64.urlsafe_b64decode(query.get("line", "")), _LONGEST_LINE
            )
            place.follow([int(action) for action in line.split()], translation)
            place.step = max(0, int(query.get("step", "0")))
            place.lemma = max(0, int(query.get("lemma", "0")))
    place.proof, place.steering = query.get("proof", ""), query.get("steering", "")
    return place


def here() -> Place:
    if "place" not in st.session_state:
        st.session_state["place"] = from_query(st.query_params.to_dict())
    place: Place = st.session_state["place"]
    return place


def open_in_proof(line: Sequence[int], translation: str | None = None, step: int = 1) -> None:
    """Leaves the page, so call it from the page itself and not from a callback."""
    here().follow(line, translation, step)
    here().view = "Replay"
    st.switch_page("screens/proof.py")
