"""The chosen problem and its proof, and what is made of them once for all tabs."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

import streamlit as st

from d2p.budget import Budget
from d2p.data.examples import examples
from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError, InputError
from d2p.logic.clauses import clausal_form
from d2p.logic.notation import Notation, clipped
from d2p.logic.problem import Problem, parse, read_file
from d2p.migrations import stored_proof_actions
from d2p.proof.lemmas import Proof
from d2p.proof.steering import steering_of
from d2p.prover import prove
from d2p.search.planners import make_planner
from d2p.views.opened_proof import OpenedProof
from d2p.views.replay import Replay, replay_line
from d2p.views.saved_proofs import keep_proof, keep_steering, proof_kept_as, refuse_proof, steered_as
from d2p.views.uploads import upload_titles
from explorer import models
from explorer.place import here, open_in_proof
from explorer.sets import problems_of, set_title, upload_of
from explorer.source import FileVersion

_LONGEST_STORY = 80
READING_SECONDS, GLANCE_SECONDS, _GLANCE_INFERENCES = 60, 2, 100_000


def source() -> FileVersion:
    place = here()
    problems = problems_of(place.set)
    place.problem = place.problem or next(iter(problems))
    if place.problem not in problems:
        raise InputError(f"{set_title(place.set)} has no problem {place.problem}; choose one in the sidebar")
    version = FileVersion.of(problems[place.problem])._replace(steering=place.steering)
    if place.steering:
        try:
            problem_of(version)
        except D2PError:
            st.toast("This steering is not in this workspace or does not fit the problem, so it was dropped.")
            place.steer("")
    return version._replace(steering=place.steering)


def matrix_identity() -> tuple[FileVersion, str]:
    """Tells apart the matrices on show, in plain data: what is remembered of one is of no use in another."""
    return source(), here().scope


def title_and_story(names_lemma: bool = True) -> tuple[str, str]:
    place = here()
    example = examples().get(place.problem) if place.set == "examples" else None
    title, story = (example.title, example.about) if example else (place.problem or set_title(place.set), "")
    if (upload := upload_of(place.set)) and len(problems_of(place.set)) == 1:
        title = upload_titles()[upload]
    if place.steering and source().steering:
        steered = steering_of(problem())
        title += (
            f", {Notation(steered.signature).label(steered.conjectures[0].name)}"
            if steered.aim
            else ", steered"
        )
        story = clipped(steered.aim, _LONGEST_STORY)
    if names_lemma and place.lemma and (opened := kept_proof()):
        return f"{title}, lemma {place.lemma:,}", clipped(
            opened.statement(place.lemma - 1, place.tptp), _LONGEST_STORY
        )
    return title, story


def _read(file: Path, budget: Budget) -> Problem:
    refuse_proof(text := read_file(file), file.name)
    return parse(text, file.name, file.parent, budget)


def read_matrix(source: FileVersion, within: Budget) -> Matrix:
    """Of a problem that is not on show."""
    budget = within.part(READING_SECONDS)
    return Matrix(clausal_form(_read(source.file, budget), budget=budget), budget)


@lru_cache(maxsize=64)
def problem_of(source: FileVersion) -> Problem:
    if source.steering:
        return steered_as(source.steering, problem_of(source._replace(steering="")))
    return _read(source.file, Budget(READING_SECONDS))


@lru_cache(maxsize=64)
def matrix_of(source: FileVersion, translation: str = "standard") -> Matrix:
    budget = Budget(READING_SECONDS)
    return Matrix(clausal_form(problem_of(source), translation, budget), budget)


def problem_matrix() -> Matrix:
    kernel_ready()
    return matrix_of(source(), here().translation)


def problem() -> Problem:
    """As it is steered. All of that, also where the line on show is on a selection of its formulas."""
    kernel_ready()
    return problem_of(source())


def whole_problem() -> Problem:
    """As it is written."""
    return problem_of(source()._replace(steering=""))


def matrix() -> Matrix:
    """That of the line on show: the chosen lemma's, or else the problem's."""
    opened, place = kept_proof(), here()
    return opened.tableau_of(place.lemma - 1)[0] if opened and place.lemma else problem_matrix()


@st.cache_resource(max_entries=16, show_spinner="Checking the proof")
def _opened(version: FileVersion, key: str, _proof: Proof | None = None) -> OpenedProof:
    return OpenedProof(_proof or proof_kept_as(key, problem_of(version)))


def kept_proof() -> OpenedProof | None:
    """One that is gone or does not fit, as from an old link, is dropped with its lemma."""
    place, opened = here(), None
    if place.proof:
        problem()  # A fault of the problem is not one of the proof.
        try:
            opened = _opened(source(), place.proof)
        except D2PError:
            st.toast("That proof is not in this workspace or does not fit the problem, so it was dropped.")
            place.proof = ""
    if place.lemma and not (opened and place.lemma <= len(opened.by_lemmas.lemmas)):
        place.follow((), place.translation)
    return opened


@lru_cache(maxsize=8)
def _opened_line(current: Matrix, line: tuple[int, ...]) -> OpenedProof:
    return OpenedProof(checked_proof(current, line))


def proof_on_show() -> OpenedProof | None:
    """The kept proof, unless the line on show is another proof of the whole problem."""
    opened, place = kept_proof(), here()
    if place.lemma or not replay().proof or (opened and opened.line == place.line):
        return opened
    return _opened_line(matrix(), place.line)


def show_proof(proof: Proof, step: int = 1) -> str:
    """Of the chosen problem. A long proof by lemmas starts in its last. Returns its key."""
    place = here()
    place.steer(keep_steering(proof.form.problem))
    place.proof = keep_proof(proof)
    opened = _opened(source(), place.proof, proof)
    is_whole = (opened.is_short or opened.proof.steps) and opened.line
    enter_lemma(opened, 0 if is_whole else len(opened.by_lemmas.lemmas), step)
    return place.proof


def enter_lemma(opened: OpenedProof, number: int, step: int = 1) -> None:
    """Puts that lemma's tableau on show or, for 0, the whole proof's."""
    place = here()
    try:
        line = opened.tableau_of(number - 1)[1] if number else opened.line
    except D2PError as error:
        st.toast(f"Lemma {number:,} cannot be stepped: {error}.")
        line, number = (), 0
    if opened is not kept_proof():
        place.proof = keep_proof(opened.proof)
    place.follow(line, opened.proof.form.translation, step)
    place.lemma = number
    place.notes.pop("help", None)


def shown_by(status: str) -> str:
    """What a closed tableau of the matrix on show establishes."""
    return f"Lemma {here().lemma:,}" if here().lemma else status


@st.cache_resource(show_spinner="Loading the kernel. The first time it is compiled, in about a minute.")
def kernel_ready() -> None:
    make_planner(records=True)


def notation() -> Notation:
    return Notation(matrix().signature, here().tptp)


@lru_cache(maxsize=32)
def replay_of(matrix: Matrix, line: tuple[int, ...], tptp: bool) -> Replay:
    return replay_line(matrix, line, tptp)


def replay() -> Replay:
    """Of the line on show. One that does not fit the problem, as from an old link, is dropped."""
    place = here()
    if not (place.line or place.proof or place.lemma):
        problem()  # Read, but not translated: a search may need only a few of a large one's formulas.
        place.step = 0
        return Replay([], "", {}, None)
    current = matrix()
    try:
        told = replay_of(current, place.line, place.tptp)
    except InputError:
        st.toast("The steps in this link do not fit the problem, so they were dropped.")
        place.follow(())
        return replay()
    place.step = min(place.step, len(told.steps))
    return told


def glance_for_proof() -> None:
    """Gives a problem that has not been to the Proof page a line to step along, if one is quick to find."""
    place = here()
    if not (place.line or place.proof) and place.notes.keys().isdisjoint({"asked", "glanced"}):
        place.notes["glanced"] = True
        result = prove(
            problem(), time=GLANCE_SECONDS, inferences=_GLANCE_INFERENCES, model=models.weights().file
        )
        if result.proof:
            show_proof(result.proof, step=0)


def open_stored_proof(actions: Sequence[int], translation: str) -> None:
    """Of the chosen problem, from a run."""
    kernel_ready()
    open_in_proof(stored_proof_actions(matrix_of(source(), translation), actions), translation)


def open_proof(proof: Proof | None) -> NoReturn:
    """Of the chosen problem, which is searched if there is none. Leaves the page."""
    if proof:
        show_proof(proof)
    here().view = "Outline"
    st.switch_page("screens/proof.py")


def played() -> tuple[int, ...]:
    """The actions up to the selected step."""
    told = replay()
    return here().line[: told.actions_at(here().step)]
