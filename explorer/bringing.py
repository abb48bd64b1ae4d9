"""One's own problems: uploading, typing and editing, renaming and deleting them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from d2p.data.sets import open_set
from d2p.errors import D2PError, InputError
from d2p.logic.converting import as_understood
from d2p.logic.problem import Problem, is_tptp, read_text
from d2p.views.advice import likely_typos
from d2p.views.drafts import TYPED, Draft
from d2p.views.saved_proofs import is_proof
from d2p.views.uploads import (
    LONGEST_TITLE,
    as_problem_name,
    delete_upload,
    is_archive,
    rename_upload,
    save_upload,
    upload_titles,
)
from explorer import library, models, sets
from explorer.components import Event, show
from explorer.memory import remembered, tab_memory
from explorer.place import FIRST_EXAMPLE, here
from explorer.proof.reopening import open_saved_proof
from explorer.text import counted, errors_as_notes, note
from explorer.widgets import take_files

_USE, _OVERWRITE, _COPY = "Use this problem", "Save changes", "Save as new"
_MOST_UNDERSTOOD, _MOST_NOTES = 60, 20
_TEXTBOOK_SIGNS = {
    "∀x": "or forall x",
    "∃x": "or exists x",
    "¬": "or ~",
    "∧": "or &",
    "∨": "or |",
    "→": "or ->",
    "↔": "or <->",
    "≠": "or !=",
    "⊢": "or |-",
    "?": "begins a question",
}
_TPTP_SIGNS = {
    "fof(name, axiom, …).": "is given",
    "fof(name, conjecture, …).": "is to be proved",
    "ann": "a name",
    "X": "a variable",
    "~": "not",
    "&": "and",
    "|": "or",
    "=>": "implies",
    "<=>": "exactly if",
    "=": "is",
    "!=": "is not",
    "![X]: (…)": "for all",
    "?[X]: (…)": "for some",
}


def uploaded_set(uploads: Sequence[UploadedFile]) -> str:
    """Stores the files, and returns the name of the set that they make."""
    names = [upload.name for upload in uploads]
    if len(names) == 1:
        names = [as_problem_name(names[0])]
    files = {name: upload.getvalue() for name, upload in zip(names, uploads, strict=True)}
    folder = save_upload(dict(sorted(files.items(), key=lambda file: not file[0].endswith(".p"))))
    try:
        open_set(str(folder))
    except InputError as error:
        delete_upload(folder)
        raise InputError(str(error).replace(str(folder), "the upload")) from None
    return sets.set_at(str(folder))


@st.dialog("Upload a problem")
def upload_dialog() -> None:
    label = (
        "A file in textbook notation or TPTP with its includes, a .zip or .tar.* of many, or a saved proof"
    )
    take_files(label, _open_uploads, "Open these files")
    st.caption("An include reaches the files uploaded with it, and the TPTP library if its variable is set.")


def _open_uploads(uploads: Sequence[UploadedFile]) -> None:
    open_if_proof(uploads)
    here().open(uploaded_set(uploads))
    st.rerun()


def open_if_proof(uploads: Sequence[UploadedFile]) -> None:
    """Leaves the page if one of the files is a saved proof. The others may hold its problem."""
    texts = [
        ("" if is_archive(one.name) else read_text(BytesIO(one.getvalue()), one.name)) for one in uploads
    ]
    proofs = list(filter(is_proof, texts))
    others = [one for one, text in zip(uploads, texts, strict=True) if text not in proofs]
    if len(proofs) > 1:
        raise InputError(f"{len(proofs)} of these files are saved proofs; open one at a time")
    if proofs:
        open_saved_proof(proofs[0], [uploaded_set(others)] if others else [])


@st.dialog("Type a problem, in textbook notation or TPTP", width="large")
def type_dialog(is_new: bool) -> None:
    name = ("draft",) if is_new else ("draft", here().set, here().problem)
    fresh = Draft() if is_new else _fresh_draft()
    draft = remembered(name, fresh, about=(fresh.text, fresh.upload))

    def heard(event: Event) -> None:
        draft.text, draft.title = event["text"], event["title"]
        here().notes["saving"] = event.get("button")

    button = here().notes.pop("saving", None)
    data: dict[str, Any] = {"text": draft.text, "title": draft.title}
    data |= (
        {"signs": _TPTP_SIGNS} if draft.text.strip() and is_tptp(draft.text) else {"keys": _TEXTBOOK_SIGNS}
    )
    data |= {"buttons": [_OVERWRITE, _COPY] if draft.upload else [_USE], "longest": LONGEST_TITLE}
    try:
        problem = draft.read()
        if button:
            file = draft.save_over_original() if button == _OVERWRITE else draft.save_as_new()
            del tab_memory()[name]
            here().open(*sets.holder_of(file))
            st.rerun()
        formulas, conjectures = len(problem.statements), len(problem.conjectures)
        verdict = f"It reads: {counted(formulas, 'formula')}, with {counted(conjectures, 'conjecture')}."
        data |= {"verdict": " ".join([verdict, *likely_typos(problem)]), "usual": draft.usual_title(problem)}
        data |= _reading(problem)
    except (D2PError, OSError) as error:
        span = error.span if isinstance(error, D2PError) else None
        data |= {"verdict": str(error).removeprefix(f"{TYPED}, "), "isWrong": True}
        data |= {"span": span[1:] if span and span[0] == TYPED else None}
    show("editor", data, "editor", heard)


def _reading(problem: Problem) -> dict[str, Any]:
    """How the text was understood."""
    first = replace(problem, statements=problem.statements[:_MOST_UNDERSTOOD])
    more = len(problem.statements) - len(first.statements)
    return {
        "understood": [one._asdict() for one in as_understood(first)],
        "more": f"And {counted(more, 'more formula')}." if more else "",
        "notes": [one._asdict() for one in problem.notes[:_MOST_NOTES]],
    }


def _fresh_draft() -> Draft:
    with suppress(D2PError, OSError):
        return Draft.of(library.source().file, sets.upload_of(here().set))
    return Draft()


@st.dialog("Rename")
def rename_dialog() -> None:
    if (upload := sets.upload_of(here().set)) is None:
        st.rerun()
    with st.form("renaming", border=False), errors_as_notes():
        title = st.text_input("Name", upload_titles()[upload], LONGEST_TITLE)
        if st.form_submit_button("Save the name", type="primary"):
            rename_upload(upload, title)
            st.rerun()


@st.dialog("Delete this from your problems?")
def delete_dialog() -> None:
    if (upload := sets.upload_of(here().set)) is None:
        st.rerun()
    note(f"The files of {upload_titles()[upload]} will be deleted. This cannot be undone.")
    if runs := models.runs_on(str(upload)):
        note(f"These runs use them, and cannot go on without them: {', '.join(runs)}.", "open")
    if st.button("Delete for good", type="primary"):
        with errors_as_notes():
            delete_upload(upload)
            sets.problems_of.clear()
            here().open("examples", FIRST_EXAMPLE)
            st.rerun()
