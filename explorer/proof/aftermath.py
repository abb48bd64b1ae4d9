"""After a failure: what the search has shown, its best lemmas, and how far each strategy came."""

import streamlit as st

from d2p.prover import Result
from d2p.views.aftermath import Aftermath, Standing, aftermath_of
from d2p.views.search_scene import Cursor
from explorer.components import Cell, Row, table
from explorer.jobs import awaited
from explorer.place import here
from explorer.proof.searching import watched
from explorer.proof.watching import look_at
from explorer.text import counted, note

_STOPS = {"Timeout": "the time ran out", "ResourceOut": "the inferences ran out", "User": "it was cancelled"}
_HEIGHT = "max(300px, 100vh - 240px)"


def aftermath(result: Result) -> None:
    search, tptp = watched(), here().tptp
    if search is None:
        return
    key = search, result.seconds, tptp
    if (reached := awaited("aftermath", key, lambda job: aftermath_of(search, tptp, job.budget))) is None:
        return
    if not reached.standings:
        note("It was stopped before any strategy had begun, while the problem was being turned into clauses.")
        return
    if reached.established:
        note(" ".join(reached.established))
    left, right = st.columns([3, 2]) if reached.lemmas else (st.container(), st.empty())
    with left:
        rows = [
            Row(_cells(one, _STOPS.get(result.status, "the search ended")), one.strategy)
            for one in reached.standings
        ]
        columns = ["each strategy: why it stopped, and how far it came", "share"]
        table("Strategies", columns, rows, lambda name: look_at(Cursor(name)), _HEIGHT, hash(key))
    if reached.lemmas:
        with right:
            _lemmas(reached, hash(key))


def _cells(standing: Standing, stop: str) -> list[Cell]:
    counts = ", ".join(
        f"{name}\N{NO-BREAK SPACE}{round(value, 2):,.10g}" for name, value in standing.counters.items()
    )
    ending = standing.ending or f"still searching when {stop}"
    lines = [f"{standing.strategy}: {ending}", {"small": counts}]
    return [lines, {"bar": standing.share, "text": f"{standing.share:.1%}"}]


def _lemmas(reached: Aftermath, identity: int) -> None:
    def picked(place: int) -> None:
        look_at(Cursor(reached.lemmas[place].strategy, reached.lemmas[place].row))

    rows = []
    for place, lemma in enumerate(reached.lemmas):
        basis = "if the conjecture is false" if lemma.assumes_goal else "from the axioms"
        rows.append(Row([[lemma.text, {"small": f"{basis}, in {counted(lemma.steps, 'step')}"}]], place))
    table("Lemmas", ["the best lemmas so far, unchecked"], rows, picked, _HEIGHT, identity)
