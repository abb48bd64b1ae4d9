"""The two replays: of the line on show, and of the search."""

from functools import lru_cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from d2p.engines.tableau.matrix import Matrix
from d2p.search.planners import make_planner
from d2p.views.glossary import GLOSSARY
from d2p.views.replay import Replay
from d2p.views.search_replay import STRATEGIES, replay_search
from explorer import library, models
from explorer.components import show
from explorer.jobs import Job, awaited
from explorer.memory import tab_memory
from explorer.place import here
from explorer.proof.searching import Request
from explorer.text import note
from explorer.widgets import kept

_RECORDINGS = (300, 1_000, 3_000, 10_000)
_RECORDING_SECONDS = 60


@lru_cache(maxsize=8)
def _line_data(matrix: Matrix, line: tuple[int, ...], tptp: bool) -> dict[str, Any]:
    return _player_data(library.replay_of(matrix, line, tptp), (matrix, line, tptp))


def _player_data(replay: Replay, identity: object) -> dict[str, Any]:
    return replay.as_json() | {"glossary": GLOSSARY, "identity": str(hash(identity))}


def line_replay() -> None:
    place = here()
    data = _line_data(library.matrix(), place.line, place.tptp)
    place.step = max(place.step, 1)
    show("player", data | {"at": place.step, "reports": place.line_identity}, "proof player")


def tableau_so_far(line: tuple[int, ...], step: int) -> None:
    """With no controls: the literals stand where they will when the whole line is played."""
    show(
        "player",
        _line_data(library.matrix(), line, here().tptp) | {"at": step, "bare": True},
        "tableau so far",
    )


def search_replay(request: Request, toolbar: DeltaGenerator) -> None:
    matrix, tptp, weights = library.matrix(), here().tptp, models.weights()
    # The priced strategies leave out clauses that cannot be closed, and so would not show why that is.
    has_starts = matrix.usable[matrix.start_clauses].any()
    usual = "leancop" if not has_starts else request.planner if request.planner in STRATEGIES else "priced"
    choice = f"strategy {usual}"
    with toolbar.popover(f"Strategy: {tab_memory().get(choice, usual)}"):
        about = "\n".join(f"- **{name}**: {about}" for name, about in STRATEGIES.items())
        name = st.radio(
            "Strategy", list(STRATEGIES), list(STRATEGIES).index(usual), help=about, **kept(choice)
        )
        inferences = st.select_slider("Inferences recorded", _RECORDINGS, **kept("recorded"))
    settings = request.settings if name == "leancop" else None  # They ask the kernel for leanCoP's search.
    key = matrix, weights, name, settings, inferences, tptp
    recording = str(hash((library.matrix_identity(), weights, name, settings, inferences)))

    def record(job: Job[dict[str, Any]]) -> dict[str, Any]:
        planner = make_planner("unguided" if name == "leancop" else name, weights.file, settings)
        budget = job.spend(job.seconds, inferences)
        job.progress = lambda: (budget.inferences / inferences, "Recording the search")
        return _player_data(replay_search(matrix, planner, budget, tptp), key)

    if (data := awaited("recording", key, record, _RECORDING_SECONDS)) and data["frames"]:
        show("player", data | {"at": 1, "searches": recording}, "search player")
    elif data:
        note("This strategy takes no step, since it has no clause to start from.")
