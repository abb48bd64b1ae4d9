"""Choosing the problem and the model, for every page."""

import os
from pathlib import Path

import streamlit as st

from d2p.data.examples import Example, examples
from d2p.logic.problem import read_file, read_text
from d2p.model.checkpoint import weights_file
from d2p.paths import SHIPPED_MODEL
from explorer.session import ModelChoice, Source, runs

FIRST_EXAMPLE = "puzzles/lighthouse"
_PLACEHOLDER = (
    "fof(all_men, axiom, ![X]: (man(X) => mortal(X))).\nfof(goal, conjecture, man(a) => mortal(a))."
)


def example_source(example: Example) -> Source:
    return Source(example.file.name, read_file(example.file), example.title, example.about)


def draw() -> None:
    with st.sidebar:
        st.header("D2P")
        st.caption("Dreaming to Prove")
        st.session_state["source"] = _problem()
        st.session_state["model_choice"] = _model()


def _problem() -> Source | None:
    opened = os.environ.get("D2P_OPEN")
    ways = ["File"] * bool(opened) + ["Example", "Paste", "Upload"]
    way = st.radio("Problem", ways, horizontal=True)
    if opened and way == "File":
        path = Path(opened)
        return Source(path.name, read_file(path), path.name, folder=str(path.parent))
    if way == "Paste":
        # Streamlit forgets a widget that is not drawn, so the text is kept beside it.
        st.session_state.setdefault("paste_box", st.session_state.get("pasted", ""))
        text = st.session_state["pasted"] = st.text_area(
            "TPTP text", key="paste_box", height=280, placeholder=_PLACEHOLDER
        )
        st.button("Read it")
        return Source("pasted", text, "Pasted problem") if text.strip() else None
    if way == "Upload":
        if (upload := st.file_uploader("A TPTP file, in FOF or CNF")) is None:
            return None
        upload.seek(0)
        return Source(upload.name, read_text(upload, upload.name), upload.name)
    known = examples()
    st.session_state.setdefault("example", FIRST_EXAMPLE)
    name = st.selectbox(
        "Example", list(known), key="example", format_func=lambda n: f"{known[n].title} ({known[n].topic})"
    )
    return example_source(known[name])


def _model() -> ModelChoice:
    paths = {"Shipped model": str(SHIPPED_MODEL)} | {
        f"Run: {n}": str(run.path) for n, run in runs().items() if run.has_checkpoint
    }
    path = paths[st.selectbox("Model", list(paths), key="model")]
    return ModelChoice(path, weights_file(path).stat().st_mtime_ns)
