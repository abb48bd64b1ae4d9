"""Saving the proof on show, and opening a saved one."""

import re
from collections.abc import Callable

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from d2p.errors import InputError
from d2p.export.latex import proof_as_latex
from d2p.export.page import proof_as_page
from d2p.export.svg import proof_as_svg
from d2p.logic.notation import clipped
from d2p.output import format_result
from d2p.proof.lemmas import Proof
from d2p.prover import Result
from d2p.views.opened_proof import OpenedProof
from explorer import library
from explorer.bringing import open_if_proof
from explorer.jobs import Job, awaited
from explorer.place import here
from explorer.proof.searching import is_found
from explorer.text import listing, note
from explorer.widgets import take_files

_LONGEST_LISTING = 60_000
_Format = tuple[str, str, Callable[[], str]]  # A suffix, what it is for, and its writer.


def export(found: Result | None) -> None:
    saving, opening = st.columns([5, 2])
    with saving:
        _save(found)
    with opening:
        about = "As exported here or printed by `d2p prove`. If its problem is in no set, give that too."
        take_files("Open a saved proof (TPTP or JSON)", _open, help=about)


def _save(found: Result | None) -> None:
    place, opened = here(), library.proof_on_show()
    name, tptp, title = library.problem().name, place.tptp, library.title_and_story(False)[0]
    if opened:
        result: Result | Proof = found if found and is_found(opened) else opened.proof
    elif found and found.countermodel and found.status != "GaveUp":  # Of all the axioms.
        result = found
    else:
        note("There is no finished proof on show, so there is nothing to save.")
        return
    formats: dict[str, _Format] = {
        "Text": ("txt", "For people.", lambda: format_result(result, "text") + "\n"),
        "TPTP": ("tptp", "`d2p check` verifies it.", lambda: format_result(result) + "\n"),
        "JSON": ("json", "For programs. `d2p check` verifies it too.", lambda: format_result(result, "json")),
    }
    stem = re.sub(r"[^\w+-]+", "_", name) + ("-proof" if opened else "-countermodel")
    with st.container(horizontal=True):
        for label, (suffix, about, write) in (
            formats | (_handouts(opened, title, tptp) if opened else {})
        ).items():
            st.download_button(
                label, write, f"{stem}.{suffix}", help=about, icon=":material/download:", on_click="ignore"
            )
    style = "tptp" if tptp or not opened else "text"  # A countermodel's tables are on show already.

    def write_out(job: Job[tuple[object, str]]) -> tuple[object, str]:
        job.report(0, "Writing it out")
        return result, clipped(
            format_result(result, style), _LONGEST_LISTING
        )  # Held, so that its id stays its own.

    if written := awaited("listing", (id(result), style), write_out):
        listing(written[1])


def _handouts(opened: OpenedProof, title: str, tptp: bool) -> dict[str, _Format]:
    proof = opened.proof
    return {
        "HTML replay": (
            "html",
            "One file for students: it needs no D2P and no network.",
            lambda: proof_as_page(proof, title, tptp),
        ),
        "SVG": ("svg", "A picture.", lambda: proof_as_svg(proof, tptp)),
        "LaTeX": ("tex", "A document for pdflatex.", lambda: proof_as_latex(proof)),
    }


def _open(uploads: list[UploadedFile]) -> None:
    open_if_proof(uploads)
    raise InputError(f"{uploads[0].name} is not a proof as D2P saves them")
