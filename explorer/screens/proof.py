"""Prove a problem, and study the proof or the failure."""

import streamlit as st

from d2p.prover import Result
from explorer import library
from explorer.place import here
from explorer.proof.aftermath import aftermath
from explorer.proof.by_hand import by_hand
from explorer.proof.clauses import clauses
from explorer.proof.countermodel import countermodel
from explorer.proof.exporting import export
from explorer.proof.outlining import outline
from explorer.proof.replaying import line_replay
from explorer.proof.searching import (
    answers,
    doubtful_readings,
    explanation,
    found,
    go_on_button,
    is_found,
    is_under_way,
    search_controls,
    show_found,
    verdict,
)
from explorer.proof.steering import steer, steering_notice
from explorer.proof.watching import search_view
from explorer.sidebar import assign, lemma_choice
from explorer.text import counted, errors_as_notes, heading, note
from explorer.widgets import UNLABELLED, switch, synced

VIEWS = {
    "Outline": "The argument, line by line. Click a line or a {lemma|proof's lemma} to step its {tableau}.",
    "Replay": "The {tableau} grows by one {connection} at a time, until every branch holds a contradiction.",
    "Search": "Which {strategy} had each slice, and what it chose at what {price}. Drag along to scrub.",
    "By hand": "Choose each {action} yourself, with the model's {probability} and {value} beside it.",
    "Steer": "Switch axioms off, or propose a lemma, and prove again. A lemma is proved before it is used.",
    "Clauses": "How formulas become {clauses|clause}, and what each {Skolem} or {definition} symbol means.",
    "Export": "Save the proof, which has passed the {checker}, or open one that was saved.",
}
ABOUTS = VIEWS | {
    "Countermodel": "A {countermodel} as tables, in which a column is the last argument.",
    "Aftermath": "What each {strategy} reached. Click one, or a lemma, to see it in the search.",
}
STEPPED = ("Replay", "By hand")

place, request = here(), search_controls()
place.view = place.view if place.view in VIEWS else "Outline"


def view_shown() -> str:
    """One that has nothing to show gives way to the next that has."""
    result, view = place.notes.get("result"), place.view
    has_proof = bool(place.proof or (result and result.proof))
    if view == "Outline" and result and result.countermodel:
        return "Countermodel"
    if view in ("Outline", "Replay") and (result or is_under_way()) and not (has_proof or place.line):
        return "Aftermath" if view == "Outline" and result else "Search"
    return view


def status_of_line(result: Result | None, view: str) -> None:
    told, opened = library.replay(), library.proof_on_show()
    is_stepped = view in STEPPED
    if is_stepped and (place.lemma or (place.proof and opened and not opened.is_short)):
        lemma_choice(width=250, **UNLABELLED)
    if view == "Search":
        if result:
            verdict(result)
    elif view == "By hand":  # It says itself how its own tableau stands, which is not the line's end.
        if result and not (result.proof or told.proof):
            verdict(result)
    elif (is_stepped or not opened) and view != "Countermodel" and place.line and not told.proof:
        note(f"An attempt of {counted(len(told.steps), 'step')}, not a proof.", "open")
    elif is_stepped and place.lemma:
        if told.proof and view == "Replay":
            note(f"{counted(len(told.steps), 'step')}, passed by the checker.", "good")
    elif result and (is_found(opened) or not opened):
        verdict(result)
    elif opened:
        note(f"{opened.proof.status}: {counted(opened.proof.size, 'step')}, passed by the checker.", "good")
    has_strayed = not is_found(opened) or (view == "Replay" and place.line and not told.proof)
    if result and result.proof and has_strayed and view in ("Outline", "Replay"):
        st.button("Show the proof found", on_click=show_found, args=(result,))
    if result and view in ("Aftermath", "Search"):
        go_on_button(result)


def draw() -> None:
    announced = view_shown(), place.lemma
    heading(*library.title_and_story(announced[0] in STEPPED), ABOUTS[announced[0]])
    with st.container(horizontal=True, vertical_alignment="center"):
        switch("View", list(VIEWS), **synced("view", place.view, assign("view")))
        status = st.container(horizontal=True, wrap=False, vertical_alignment="center", key="beside")
    library.replay()
    result = None
    with status, errors_as_notes():
        result = found(request, is_wanted=place.view == "Search")
        if announced != (view_shown(), place.lemma):
            st.rerun()  # The search has just begun or ended, and the heading is to say what is shown.
        status_of_line(result, announced[0])
    view, opened = announced[0], library.proof_on_show()
    steering_notice()
    if view in ("Countermodel", "Aftermath", "Outline", "Replay", "Search"):
        doubtful_readings()
    if result and view in ("Countermodel", "Outline", "Replay"):
        explanation(result)
    if opened and view == "Replay":  # An outline begins with them.
        answers(opened.proof)
    if result and result.countermodel:
        countermodel(result.countermodel, is_compact=view != "Countermodel")
    if view == "By hand":
        by_hand(request)
    elif view == "Steer":
        steer(request)
    elif view == "Clauses":
        clauses()
    elif view == "Export":
        export(result)
    elif view == "Search":
        if "asked" in place.notes:
            search_view()
    elif view == "Aftermath" and result:
        aftermath(result)
    elif view == "Outline" and opened:
        outline(opened)
    elif view != "Countermodel" and place.line:
        line_replay()
    elif opened:
        note("This is too large to step as one tableau. Choose a lemma above, or a line of the outline.")


draw()
