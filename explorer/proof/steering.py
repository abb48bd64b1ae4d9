"""Switching axioms off and proposing lemmas. The result is then the problem on show, on every page."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

import streamlit as st

from d2p.errors import D2PError
from d2p.logic.notation import Notation, clipped, mentions
from d2p.logic.problem import Problem, Statement
from d2p.logic.proposals import on_one_line
from d2p.proof.steering import SteeredProblem, axioms_of, formulas_needed, steering_of, switched_off
from d2p.prover import Result, attempt
from d2p.search.planners import make_planner
from d2p.steering import why_unproved, with_lemmas
from d2p.views.axioms import RankedAxiom, ranked_axioms
from d2p.views.saved_proofs import keep_steering
from explorer import library, models
from explorer.components import Cell, Row, table
from explorer.jobs import Job, forget, is_done, job_for
from explorer.memory import remembered, tab_memory
from explorer.place import here
from explorer.proof.searching import Request
from explorer.source import FileVersion
from explorer.text import counted, error_in_words, errors_as_notes, note
from explorer.widgets import UNLABELLED, kept, synced

_MOST_AXIOMS, _LONGEST_FORMULA = 150, 400
_ABOVE, _LEMMA_HEIGHT = 330, 50  # Pixels.
_ORDERS: dict[str, Callable[[RankedAxiom], int | None]] = {
    "By the model": lambda axiom: axiom.by_model,
    "By symbols": lambda axiom: axiom.by_symbols,
    "As written": lambda _: None,
}
Steered = tuple[SteeredProblem, dict[str, str]]  # With the reason for each lemma that is left out.


@dataclass
class Wishes:
    """What has been entered. It takes effect on proving again."""

    off: set[str]
    lemmas: list[str]
    left_out: dict[str, str] = field(default_factory=dict)
    error: str = ""
    is_asked: bool = False


def _wishes() -> Wishes:
    place, shown = here(), steering_of(library.problem())
    first = Wishes(set(shown.off), [lemma.text for lemma in shown.proposed])
    return remembered(("wishes", place.set, place.problem, place.steering), first)


def steer(request: Request) -> None:
    if (shown := steering_of(library.problem())).aim:
        note("Axioms are switched, and lemmas proposed, for the conjecture. Go back to it first.")
        return
    wishes = _wishes()
    wishes.off &= {axiom.name for axiom in axioms_of(library.whole_problem())}  # Its file may have changed.
    _lemma_form(wishes, shown)
    if wishes.is_asked:
        with errors_as_notes():
            _prove_lemmas(wishes, shown, request)
    if wishes.error:
        note(wishes.error, "bad")
    opened = library.proof_on_show()
    needed = formulas_needed(opened.proof) if opened else None
    _lemmas(wishes, shown, needed)
    _axioms(wishes, needed)


def steering_notice() -> None:
    """Whatever the view, so that no verdict is taken for one on the problem as it was written."""
    if not here().steering:
        return
    shown = steering_of(library.problem())
    label = Notation(shown.signature, here().tptp).label
    off = clipped(", ".join(map(label, shown.off)), 120)
    words = ["This is a proposed lemma, and not the conjecture."] * bool(shown.aim)
    words += [f"Switched off: {off}."] * bool(off)
    if shown.proposed:
        words.append(f"Proposed, and proved first: {', '.join(label(one.name) for one in shown.proposed)}.")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        note(" ".join(words))
        if shown.aim:
            st.button("Back to the conjecture", on_click=_back)
        else:
            st.button("Undo steering", on_click=_undo)


def link_to_axioms() -> None:
    if st.sidebar.button("Axioms by relevance", help="As the model ranks them, in Proof.", width="stretch"):
        here().view = "Steer"
        st.switch_page("screens/proof.py")


def _undo() -> None:
    place = here()
    place.steer("")
    tab_memory().pop(("wishes", place.set, place.problem, ""), None)


def _back() -> None:
    place = here()
    steering, proof = tab_memory().get(("left for", place.steering), ("", ""))
    place.steer(steering)
    place.proof, place.view = proof, "Steer"
    if opened := library.kept_proof():
        library.show_proof(opened.proof)


def _show_lemma(shown: SteeredProblem, text: str) -> None:
    """Its proof or, if it has none, what a search makes of it."""
    place = here()
    left = place.steering, place.proof
    if proofs := [lemma.proof for lemma in shown.proposed if lemma.text == text]:
        library.show_proof(proofs[0])
    else:
        place.steer(keep_steering(shown.aimed_at(text)))
    tab_memory()["left for", place.steering], place.view = left, "Outline"


def _lemma_form(wishes: Wishes, shown: SteeredProblem) -> None:
    def ask() -> None:
        wishes.is_asked, wishes.error = True, ""
        forget("lemmas")

    def propose(text: str) -> None:
        typed["text"], wishes.error = text, ""
        if (text := on_one_line(text)) and text not in wishes.lemmas:
            try:
                shown.aimed_at(text)
            except D2PError as error:
                wishes.error = error_in_words(error)
                return
            wishes.lemmas.append(text)
            ask()
        typed["text"] = ""

    typed = remembered(("lemma", here().set, here().problem), {"text": ""})
    tried = {*wishes.left_out, *[lemma.text for lemma in shown.proposed]}
    is_changed = (wishes.off, set(wishes.lemmas)) != (set(shown.off), tried)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        about = "Propose a lemma, in textbook notation or TPTP"
        st.text_input(
            "Lemma to propose", placeholder=about, **synced("proposal", typed["text"], propose), **UNLABELLED
        )
        st.button("Prove again", type="primary", disabled=not (is_changed or wishes.left_out), on_click=ask)


def _prove_lemmas(wishes: Wishes, shown: SteeredProblem, request: Request) -> None:
    """Then the problem with those that are proved goes on show, and the page searches it as any other."""
    place, whole, weights = here(), library.whole_problem(), models.weights()
    off, lemmas, known = set(wishes.off), list(wishes.lemmas), [lemma.text for lemma in shown.proposed]

    def work(job: Job[Steered]) -> Steered:
        def search(aimed: Problem) -> Result:
            budget = job.spend(request.seconds, request.inferences)
            job.progress = lambda: (budget.seconds / request.seconds, f"Proving {aimed.conjectures[0].name}")
            return attempt(aimed.name, lambda _: aimed, planner, budget)

        planner = make_planner(model=weights.file)
        goes_on = off == set(shown.off) and lemmas[: len(known)] == known
        start, rest = (shown, lemmas[len(known) :]) if goes_on else (switched_off(whole, off), lemmas)
        steered, tries = with_lemmas(start, rest, search)
        return steered, {
            text: why_unproved(one) for text, one in zip(rest, tries, strict=True) if not one.proof
        }

    job = job_for("lemmas", (library.source(), frozenset(off), tuple(lemmas)), work)
    wishes.is_asked = job.thread.is_alive()
    if is_done(job, "lemmas") and job.made and not job.cancelled:
        place.steer(keep_steering(job.made[0]))
        after = _wishes()
        after.off, after.lemmas, after.left_out, after.is_asked = off, lemmas, job.made[1], False
        st.rerun()


def _lemmas(wishes: Wishes, shown: SteeredProblem, needed: set[str] | None) -> None:
    def remove(text: str) -> None:
        wishes.lemmas = [other for other in wishes.lemmas if other != text]
        wishes.left_out.pop(text, None)

    notation, proved = Notation(shown.signature, here().tptp), {lemma.text: lemma for lemma in shown.proposed}
    for text in wishes.lemmas:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            if lemma := proved.get(text):
                formula = notation.statement(lemma.proof.form.problem.conjectures[0].text)
                use = "" if needed is None else ", and used" if lemma.name in needed else ", but not used"
                steps = counted(lemma.proof.size, "step")
                note(f"{notation.label(lemma.name)}: {formula}   Proved in {steps}{use}.", "good")
            elif text in wishes.left_out:
                note(f"{text}   Left out: {wishes.left_out[text]}.", "open")
            else:
                note(f"{text}   Not proved yet.")
            is_tried = bool(lemma or text in wishes.left_out)
            st.button("Show", f"show {text}", disabled=not is_tried, on_click=_show_lemma, args=(shown, text))
            st.button("Remove", f"remove {text}", on_click=remove, args=(text,))


@lru_cache(maxsize=16)
def _ranked(problem: Problem, weights: FileVersion) -> list[RankedAxiom]:
    return ranked_axioms(problem, weights.file)


def _axioms(wishes: Wishes, needed: set[str] | None) -> None:
    def keep_only(names: set[str]) -> None:
        wishes.off = every - names

    whole = library.whole_problem()
    if not (axioms := _ranked(whole, models.weights())):
        note("This problem has no axioms.")
        return
    if not any(axiom.by_model for axiom in axioms):
        st.caption("This model ranks no axiom: it has no head for saturation, or the formulas are too large.")
    notation, every = Notation(whole.signature, here().tptp), {one.statement.name for one in axioms}
    with st.container(horizontal=True, vertical_alignment="center"):
        order = st.selectbox("Order", list(_ORDERS), width=150, **kept("order of axioms"), **UNLABELLED)
        box = kept(f"axioms of {here().problem}")
        wanted = st.text_input("Find", placeholder="Find an axiom", live=True, **box, **UNLABELLED).strip()
        st.button("All on", disabled=not wishes.off, on_click=keep_only, args=(every,))
        st.button("Only those used", disabled=needed is None, on_click=keep_only, args=(needed,))
    if wanted:
        axioms = [one for one in axioms if mentions(_text_of(one.statement, notation), wanted)]
    listed = sorted(axioms, key=lambda one: _ORDERS[order](one) or math.inf)[:_MOST_AXIOMS]
    table(
        "Axioms",
        ["switch", "axiom", "model's rank", "rank by symbols", "in the proof"],
        [_row(one, notation, one.statement.name in wishes.off, needed) for one in listed],
        lambda name: wishes.off.symmetric_difference_update({name}),
        f"max(200px, 100vh - {_ABOVE + _LEMMA_HEIGHT * (len(wishes.lemmas) + bool(here().steering))}px)",
        (library.source().file, order, wanted),
    )
    if len(axioms) > len(listed):
        st.caption(f"These are the first {len(listed)} of {len(axioms):,} axioms. Find reaches the rest.")


def _text_of(axiom: Statement, notation: Notation) -> str:
    """For finding. Writing each of thousands in logical notation would take a second."""
    formula = notation.statement(axiom.text) if notation.signature.spelling else axiom.text
    return f"{notation.label(axiom.name)} {formula}"


def _row(axiom: RankedAxiom, notation: Notation, is_off: bool, needed: set[str] | None) -> Row:
    name, is_used = axiom.statement.name, axiom.statement.name in (needed or ())
    formula = {
        "small": notation.label(name),
        "text": clipped(notation.statement(axiom.statement.text), _LONGEST_FORMULA),
    }
    ranks = [f"{rank:,}" if rank else "–" for rank in (axiom.by_model, axiom.by_symbols)]
    cells: list[Cell] = [
        {"switch": not is_off},
        formula,
        *ranks,
        "used" if is_used else "–" * (needed is None),
    ]
    return Row(cells, name, "off" if is_off else "good" if is_used else None)
