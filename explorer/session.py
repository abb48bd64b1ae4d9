"""The chosen problem and model, and what is computed from them once and kept."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from d2p.calculus.matrix import Matrix
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import parse
from d2p.prover import Result, prove
from d2p.search.warm_up import warm_up
from d2p.training.run_folder import RunFolder

if TYPE_CHECKING:
    from d2p.model.networks import Model

DEFAULT_SECONDS = 3.0


class Source(NamedTuple):
    file: str
    text: str
    title: str
    about: str = ""
    folder: str | None = None


class ModelChoice(NamedTuple):
    path: str
    modified: int  # Part of every cache key, so that a run's newer checkpoint is picked up.


def source() -> Source:
    if (chosen := st.session_state.get("source")) is None:
        st.info("Paste or upload a TPTP problem in the sidebar.")
        st.stop()
    return Source(*chosen)


def model_choice() -> ModelChoice:
    return ModelChoice(*st.session_state["model_choice"])


def runs_folder() -> Path:
    return Path(os.environ.get("D2P_RUNS", "runs"))


def runs() -> dict[str, RunFolder]:
    """By name, the newest first."""
    plans = sorted(runs_folder().glob("*/run.json"), key=lambda plan: -plan.stat().st_mtime)
    return {plan.parent.name: RunFolder(plan.parent) for plan in plans}


@st.cache_resource(show_spinner="Loading the kernel. The first time, it is compiled: about half a minute.")
def _kernel_ready() -> None:
    warm_up()


@st.cache_resource(max_entries=80, show_spinner="Reading the problem")
def matrix_of(source: Source) -> Matrix:
    problem = parse(source.text, source.file, Path(source.folder) if source.folder else None)
    _kernel_ready()
    return Matrix(clausal_form(problem))


@st.cache_resource(max_entries=32, show_spinner="Proving")
def result_of(
    source: Source, model: ModelChoice, planner: str = "auto", seconds: float = DEFAULT_SECONDS
) -> Result:
    return prove(matrix_of(source).form.problem, time=seconds, planner=planner, model=model.path)


@st.cache_resource(max_entries=4, show_spinner="Loading the model")
def model_of(choice: ModelChoice) -> "Model":
    from d2p.model.networks import load_model  # The Proof page opens without waiting for torch.

    return load_model(choice.path)
