"""Proving by hand."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import streamlit as st

from d2p.budget import Budget
from d2p.engines.interface import Outcome, Refuted, Satisfied
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.engines.tableau.steppers import open_stepper
from d2p.errors import D2PError
from d2p.model.checkpoint import read_checkpoint
from d2p.views.by_hand import Line, Move, Notebook, describe, rated_moves
from d2p.views.dead_ends import why_stuck
from d2p.views.finishing import finish
from explorer import library, models
from explorer.components import Row, meter, table
from explorer.jobs import Job, forget, is_done, job_for
from explorer.memory import remembered
from explorer.place import here
from explorer.proof.replaying import tableau_so_far
from explorer.proof.searching import Request, effort_so_far
from explorer.source import FileVersion
from explorer.text import counted, note
from explorer.widgets import synced

_HINT_INFERENCES = 300_000
_MOST_LISTED = 300


def by_hand(request: Request) -> None:
    place, matrix = here(), library.matrix()
    book = remembered(("notebook", library.matrix_identity()), Notebook())
    if (
        place.notes.keys().isdisjoint({"asked", "glanced"}) and book.lines == [()] and place.line
    ):  # Opened by a link.
        book.go_to(place.line)
        book.seek(len(library.played()))
    told = library.replay_of(matrix, book.line, place.tptp)
    state = _state(matrix, book.played, request.engine)
    _toolbar(book, state)
    drawing, choices = st.columns([5, 4])
    with choices:
        hinted = _help(book, request)
        if state.proved and told.proof:
            note(
                f"Every branch is closed, and the checker agrees: {library.shown_by(told.proof.status)}.",
                "good",
            )
        elif state.dead_end:
            is_last = book.played and book.played == book.line
            note(told.ending if is_last else why_stuck(matrix, state, library.notation()), "bad")
        else:
            _moves(book, state, hinted)
    with drawing:
        if book.played:
            tableau_so_far(book.line, told.step_after(book.cursor))
        else:
            note("The tableau is empty. Choose a clause to start with, usually one from the conjecture.")


@lru_cache(maxsize=64)
def _state(matrix: Matrix, line: Line, engine_name: str) -> State:
    engine = open_stepper(engine_name, matrix)
    engine.go_to(line)
    return engine.state()


@lru_cache(maxsize=64)
def _rated(matrix: Matrix, line: Line, state: State, weights: FileVersion) -> tuple[list[Move], str]:
    """The moves, and why the model has no opinion of them, if it has none."""
    from d2p.model.world.environment import read_problems
    from d2p.search.mcts.dreamed import single_judge

    try:
        judge = single_judge(
            read_problems(models.model_of(weights), [matrix], Budget(library.READING_SECONDS))
        )
    except D2PError as error:
        return rated_moves(matrix, line, state, None), str(error)
    return rated_moves(matrix, line, state, judge), ""


def _publish(book: Notebook) -> None:
    """Makes the notebook's position the one that all pages share."""
    place = here()
    told = library.replay_of(library.matrix(), book.line, place.tptp)
    place.follow(book.line, step=told.step_after(book.cursor))
    place.notes.pop("help", None)
    forget("help")


def _toolbar(book: Notebook, state: State) -> None:
    def then_publish(change: Callable[[Any], None]) -> Callable[[Any], None]:
        def apply(argument: Any) -> None:
            change(argument)
            _publish(book)

        return apply

    seek, shared = then_publish(book.seek), library.played()
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, cursor in (("Start again", 0), ("Undo", book.cursor - 1), ("Redo", book.cursor + 1)):
            is_possible = cursor != book.cursor and 0 <= cursor <= len(book.line)
            st.button(name, disabled=not is_possible, on_click=seek, args=(cursor,))
        for name in ("Hint", "Finish from here"):
            st.button(name, disabled=not state.legal, on_click=_ask, args=(name,))
        if len(book.lines) > 1:
            titles = [
                f"{f'Side line {index}' if index else 'Main line'}: {counted(len(line), 'move')}"
                for index, line in enumerate(book.lines)
            ]
            chosen = synced(
                "line", titles[book.current], lambda title: then_publish(book.switch)(titles.index(title))
            )
            st.selectbox("Line", titles, label_visibility="collapsed", width=200, **chosen)
            st.button("Make it the main line", disabled=not book.current, on_click=book.promote)
        if shared != book.played and shared:
            st.button(f"Take over at step {here().step}", on_click=then_publish(book.go_to), args=(shared,))


def _ask(wanted: str) -> None:
    here().notes["help"] = wanted
    forget("help")  # The last search may have been cancelled.


def _help(book: Notebook, request: Request) -> int | None:
    """Follows a proof from here if that was asked for. Returns the move to point at."""
    if (wanted := here().notes.get("help")) is None:
        return None
    if book.plan is None:
        _search_on(book, request._replace(inferences=_HINT_INFERENCES) if wanted == "Hint" else request)
    if (plan := book.plan) is None:
        return None
    if wanted != "Hint":
        book.go_to(plan)
        _publish(book)
        st.rerun()
    note(f"Hint: the marked move leads to a proof, in {counted(len(plan) - book.cursor, 'move')}.", "good")
    return plan[book.cursor]


def _search_on(book: Notebook, request: Request) -> None:
    """Gives the notebook a plan, or says why there is none."""
    matrix, line, weights = library.matrix(), book.played, models.weights()

    def search(job: Job[Outcome]) -> Outcome:
        budget = job.spend(request.seconds, request.inferences)
        job.progress = lambda: effort_so_far(budget)
        return finish(matrix, line, budget, read_checkpoint(weights.file).policy())

    job = job_for("help", (matrix, line, weights, request), search)
    if not is_done(job, "help"):
        return
    if isinstance(job.made, Refuted):
        book.hinted.append(tuple(job.made.actions))
    elif isinstance(job.made, Satisfied):
        note("A complete search from here ran dry: no proof goes on from this position.", "bad")
    elif job.cancelled:
        note("The search was cancelled.", "open")
    else:
        note(
            "The search found no proof from here within its limit. The model's favourite is at the top.",
            "open",
        )


def _moves(book: Notebook, state: State, hinted: int | None) -> None:
    matrix, notation = library.matrix(), library.notation()
    models.torch_ready()
    moves, excuse = _rated(matrix, book.played, state, models.weights())
    rows = []
    for action, probability, value, ending in sorted(moves, key=lambda move: move.action != hinted)[
        :_MOST_LISTED
    ]:
        rule, source, text = describe(matrix, action, notation, state)
        caption = f"{rule} with {source}" + (f" → {ending}" if ending else "")
        cells = [[{"small": caption}, text], meter(probability), meter(value)]
        rows.append(Row(cells, action, "good" if action == hinted else None))

    def play(action: int) -> None:
        book.go_to((*position, action))
        _publish(book)

    position = book.played
    table(
        "Legal moves",
        ["click a move to play it", "probability", "value"],
        rows,
        play,
        "calc(100vh - 290px)",
        hash((matrix, position)),
        reveal=None if hinted is None else 0,
    )
    if len(moves) > _MOST_LISTED:
        st.caption(f"These are the first {_MOST_LISTED} of {len(moves):,} moves.")
    if excuse:
        note(f"The model cannot rate these moves: {excuse}.")
