"""The search's settings in the sidebar, the search itself, and how it came out."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import streamlit as st

from d2p.budget import Budget
from d2p.engines.interface import Setup
from d2p.engines.tableau.leancop_settings import DEFAULT_SETTINGS, parse_settings
from d2p.engines.tableau.prolog import twin
from d2p.engines.tableau.prolog.process import PrologProcess
from d2p.logic.notation import Notation
from d2p.logic.problem import Problem
from d2p.logic.selections import without_selection
from d2p.measure.conditions import Conditions
from d2p.proof.answers import answers_of
from d2p.proof.lemmas import Proof
from d2p.prover import Result
from d2p.search.planners import Planner, make_planner
from d2p.search.registry import abouts
from d2p.steering import on_the_whole
from d2p.views.advice import contradictory_axioms, likely_typos
from d2p.views.opened_proof import OpenedProof
from d2p.views.watched_search import WatchedSearch
from explorer import library, models
from explorer.jobs import MOST_SECONDS, Job, forget, is_done, job_for
from explorer.memory import tab_memory
from explorer.place import here
from explorer.source import FileVersion
from explorer.text import counted, note
from explorer.widgets import kept, switch

ENGINES = {"kernel": "Built-in", "prolog": "Prolog leanCoP"}
_WITHOUT_PROOF = {
    "CounterSatisfiable": "the conjecture does not follow",
    "Satisfiable": "the formulas are consistent",
    "Timeout": "no proof in the time given; it may be hard, or may not follow",
    "ResourceOut": "no proof within the inferences given",
    "User": "the search was cancelled",
}
_MOST_NOTES = 3
_contradictory_axioms = lru_cache(maxsize=32)(contradictory_axioms)


class Request(NamedTuple):
    engine: str
    planner: str
    settings: str
    seconds: float
    inferences: int | None

    def doubled(self) -> Request:
        inferences = self.inferences and 2 * self.inferences
        return self._replace(seconds=min(2 * self.seconds, MOST_SECONDS), inferences=inferences)


class Asked(NamedTuple):
    """A search as it was set off. The sidebar, and the problem's file, may have changed since."""

    source: FileVersion
    model: str
    weights: FileVersion
    request: Request
    extensions: int = 0  # How often it has been asked to go on. `request` has the last one's limits.

    def prover(self) -> str:
        if not Conditions(self.request.planner).uses_model:
            return self.request.planner
        model = f"run {self.model}" if self.model else "shipped model"
        is_earlier = self.model == here().model and self.weights != models.weights()
        return f"{self.request.planner}, {'an earlier checkpoint of ' * is_earlier}{model}"


def search_controls() -> Request:
    with st.sidebar:
        engine = switch(
            "Engine", list(ENGINES), format_func=ENGINES.get, width="stretch", label_visibility="visible"
        )
        planner, settings = "leancop", DEFAULT_SETTINGS
        if engine != "prolog":
            planners = abouts() | {"leancop": "leanCoP's own search, compiled, so that Search can show it"}
            about = "\n".join(f"- **{name}**: {about}" for name, about in planners.items())
            planner = st.selectbox("Planner", list(planners), help=about, **kept("planner"))
        if planner == "leancop":
            about = "Any of cut, scut, conj, comp(N), def and nodef."
            settings = st.text_input("leanCoP's settings", settings, help=about, **kept("settings"))
        left, right = st.columns(2)
        seconds = left.number_input("Seconds", 0.1, MOST_SECONDS, 5.0, 1.0, "%g", **kept("seconds"))
        inferences = right.number_input(
            "Inferences", 1, 10**12, None, placeholder="any", **kept("inferences")
        )
        request = Request(engine, planner, settings, seconds, inferences)
        st.button("Prove", type="primary", width="stretch", on_click=_search_again)
    return request


def _search_again() -> None:
    place = here()
    place.follow((), without_selection(place.translation))
    place.proof = ""
    place.notes.pop("found", None)
    place.view = "Replay" if place.view == "By hand" else place.view
    place.notes.pop("result", None)
    place.notes.pop("asked", None)
    place.notes.pop("job", None)
    tab_memory().pop("search cursor", None)
    forget("proof")


def _go_on() -> None:
    notes = here().notes
    if notes.pop("result", None):
        asked = notes["asked"]
        notes["asked"] = asked._replace(request=asked.request.doubled(), extensions=asked.extensions + 1)


def go_on_button(result: Result) -> None:
    """For a search that a limit has stopped. Prolog cannot pause, so it starts again."""
    search, longer = watched(), here().notes["asked"].request.doubled()
    more = (
        counted(longer.inferences or 0, "inference")
        if result.status == "ResourceOut"
        else f"{longer.seconds:g} s"
    )
    if longer.engine == "prolog" and result.status in ("Timeout", "ResourceOut", "User"):
        st.button(f"Start again for {more}", type="primary", on_click=_go_on)
    elif search and search.can_go_on:
        st.button(f"Go on for {more}", type="primary", on_click=_go_on)


def watched() -> WatchedSearch | None:
    """The search that was last asked for, once it has begun."""
    job: Job[Result] | None = here().notes.get("job")
    return job.so_far if job else None


def is_under_way() -> bool:
    notes = here().notes
    return "job" in notes and "result" not in notes and not notes["job"].error


def found(request: Request, is_wanted: bool = False) -> Result | None:
    """Searches if that is wanted or no line is on show, and shows the progress meanwhile."""
    place, source = here(), library.source()
    if "asked" in place.notes and place.notes["asked"].source != source:
        _search_again()
    if "result" not in place.notes and (
        is_wanted or "asked" in place.notes or not (place.line or place.proof)
    ):
        problem = library.problem()
        asked = place.notes.setdefault("asked", Asked(source, place.model, models.weights(), request))
        request, earlier = asked.request, watched() if asked.request.engine != "prolog" else None
        job = job_for("proof", asked, lambda job: _search(job, problem, asked.weights, request, earlier))
        place.notes["job"] = job
        if not is_done(job, "proof"):
            return None
        spent = job.budget
        made = job.made or Result(problem.name, "User", request.planner, spent.inferences, spent.seconds)
        place.notes["result"] = on_the_whole(made, problem)
    result: Result | None = place.notes.get("result")
    if result and result.proof and not (place.line or place.proof) and place.view != "By hand":
        show_found(result)
    return result


def show_found(result: Result) -> None:
    assert result.proof
    here().notes["found"] = library.show_proof(result.proof)


def is_found(opened: OpenedProof | None) -> bool:
    """Whether that is the proof which this page's search found."""
    return opened is library.kept_proof() and here().proof == here().notes.get("found")


def verdict(result: Result) -> None:
    effort = f"{counted(result.inferences, 'inference')} in {float(f'{result.seconds:.2g}'):,g} s"
    effort += f" ({here().notes['asked'].prover()})"
    if result.proof:
        steps = counted(result.proof.size, "step")
        note(f"{result.status}: {steps}, passed by the checker. {effort}.", "good")
    else:
        cause = _WITHOUT_PROOF.get(result.status) or result.reason or "this planner found no proof"
        note(f"{result.status}: {cause}. {effort}.", "open")


def explanation(result: Result) -> None:
    """What a bare status would leave the reader to find out."""
    problem = library.problem()
    if result.countermodel:
        if typos := likely_typos(problem):
            note(" ".join(typos))
    elif result.proof and (clash := _contradictory_axioms(problem)):
        note(
            f"Anything follows from these axioms, since they contradict each other: {', '.join(clash)}.",
            "open",
        )


def answers(proof: Proof) -> None:
    label = Notation(proof.form.signature, here().tptp).label
    for answer in answers_of(proof):
        note(f"Answer to {label(answer.question.name)}: {answer.in_words(here().tptp)}.", "good")


def doubtful_readings() -> None:
    if notes := library.problem().notes:
        more = [f"And {len(notes) - _MOST_NOTES} more, which Edit shows."] * (len(notes) > _MOST_NOTES)
        note(" ".join([*[f"Note: {one.text}." for one in notes[:_MOST_NOTES]], *more]), "open")


def effort_so_far(budget: Budget) -> tuple[float, str]:
    share = max(
        budget.seconds / (budget.deadline - budget.started), budget.inferences / budget.inference_limit
    )
    inferences = f", {budget.inferences:,} inferences" if budget.inferences else ""
    return share, f"Searching: {budget.seconds:.1f} s{inferences}"


def _search(
    job: Job[Result], problem: Problem, weights: FileVersion, request: Request, earlier: WatchedSearch | None
) -> Result:
    job.so_far = earlier
    prolog = PrologProcess()  # Its own, so that other tabs never wait for it, and cancelling can end it.
    job.on_cancel = prolog.interrupt
    try:
        if request.engine == "prolog":
            settings = parse_settings(request.settings)
            prolog.start()
            planner = Planner("leancop", partial(twin.strategies, prolog=prolog), Setup(settings=settings))
        elif request.planner == "leancop":
            planner = make_planner("unguided", settings=request.settings, records=True)._replace(
                name="leancop"
            )
        else:
            planner = make_planner(request.planner, weights.file, records=True)
        search = job.so_far = earlier or WatchedSearch(problem, planner)
        job.progress = lambda: effort_so_far(search.budget)
        result = search.run(job.spend(request.seconds, request.inferences))
    finally:
        prolog.stop()
    return replace(result, status="User") if job.cancelled and not result.proof else result
