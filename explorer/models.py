"""The runs and the models on offer."""

import os
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from d2p.errors import InputError
from d2p.model.checkpoint import weights_file
from d2p.paths import SHIPPED_MODEL
from d2p.system.workspace import runs_folder
from d2p.training.run_folder import RunFolder, RunPlan
from explorer.place import here
from explorer.sets import set_at
from explorer.source import FileVersion

if TYPE_CHECKING:
    from d2p.model.networks import Model


def runs_home() -> Path:
    return Path(os.environ.get("D2P_RUNS") or runs_folder())


def runs() -> dict[str, RunFolder]:
    """By name, the newest first."""
    newest = sorted(runs_home().glob("*/run.json"), key=lambda plan: -plan.stat().st_mtime)
    return {plan.parent.name: RunFolder(plan.parent) for plan in newest}


def title(name: str) -> str:
    return f"Run: {name}" if name else "Shipped model"


def _plans() -> dict[str, RunPlan]:
    plans = {}
    for name, run in runs().items():
        with suppress(InputError):  # Its own page says what is wrong with it.
            plans[name] = run.plan()
    return plans


def training_sets() -> list[str]:
    return [set_at(plan.problems) for plan in _plans().values()]


def runs_on(problems: str) -> list[str]:
    return [name for name, plan in _plans().items() if problems in (plan.problems, plan.valid)]


def weights() -> FileVersion:
    """A run that is training writes new weights all the time. A tab keeps its own until it asks for those."""
    name = here().model
    if name and name not in runs():
        raise InputError(f"there is no run {name}; choose a model in the sidebar")
    latest = FileVersion.of(weights_file(runs()[name].path if name else SHIPPED_MODEL))
    if st.session_state.get("weights", latest).file != latest.file:
        del st.session_state["weights"]
    held: FileVersion = st.session_state.setdefault("weights", latest)
    return held


def model_of(weights: FileVersion) -> Model:
    from d2p.model.networks import model_as_of

    return model_as_of(weights.file, weights.modified)


@st.cache_resource(show_spinner="Loading PyTorch")
def torch_ready() -> None:
    """Only the pages that run the world model wait for it."""
    import torch

    torch.set_num_threads(1)


@st.cache_resource(show_spinner=False)
def preload_torch() -> None:
    """While the first proof is being read."""
    threading.Thread(target=import_module, args=("torch",)).start()
