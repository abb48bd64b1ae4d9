"""The replay of the line on show."""

from functools import lru_cache
from typing import Any

from d2p.engines.tableau.matrix import Matrix
from d2p.views.glossary import GLOSSARY
from explorer import library
from explorer.components import show
from explorer.place import here


@lru_cache(maxsize=8)
def _line_data(matrix: Matrix, line: tuple[int, ...], tptp: bool) -> dict[str, Any]:
    identity = str(hash((matrix, line, tptp)))
    return library.replay_of(matrix, line, tptp).as_json() | {"glossary": GLOSSARY, "identity": identity}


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
