"""The form for a new run."""

import os
import shlex
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from d2p.data import store
from d2p.data.generators import FAMILIES, write_generated
from d2p.training.presets import load_preset, preset_names
from d2p.views.runs import LONGEST_NAME, Launch, run_path
from explorer import models, sets
from explorer.bringing import uploaded_set
from explorer.memory import tab_memory
from explorer.place import here
from explorer.text import counted, note
from explorer.widgets import kept, open_choice, switch, take_files

_ORIGINS = ("A set", "Generate", "Upload")


def launch_form() -> str | None:
    """Returns the name of a run that has just been started."""
    origin = switch("Problems", _ORIGINS, label_visibility="visible")
    problems, preparation, prepare = {"A set": _a_set, "Generate": _generated, "Upload": _uploaded}[origin]()
    action, (left, right) = st.container(), st.expander("Options").columns(2, gap="large")
    with left:
        titles = {"": "A seeded part of them"} | sets.set_titles(sets.set_names())
        held_out = st.selectbox(
            "Held-out problems",
            list(titles),
            format_func=lambda name: titles.get(name, name),
            **kept("held out"),
        )
        starts = {
            "As the preset says": None,
            "The model in the sidebar": str(models.weights().file.parent),
            "Random weights": "nothing",
        }
        start = starts[st.selectbox("Start from", list(starts), **kept("start from"))]
    with right:
        presets = sorted(preset_names(), key=lambda name: (name != "default", name != "quick"))
        about = "**default** improves the shipped model. **quick** trains a small one from nothing. "
        about += "For other settings, type the path of a TOML file with lines such as "
        about += '`preset = "quick"` and `dream.horizon = 8`.'
        with st.container(horizontal=True):
            preset = open_choice(
                "Preset",
                "preset",
                lambda chosen: {one: one for one in (*presets, chosen)},
                presets[0],
                help=about,
            )
            name = st.text_input(
                "Run name", placeholder="after the problems", max_chars=LONGEST_NAME, **kept("run name")
            ).strip()
        with st.container(horizontal=True):
            # An empty field leaves the preset's value, which may be one that the field could not hold.
            usual = load_preset(preset)
            minutes = st.number_input(
                "Minutes",
                0.01,
                100_000.0,
                None,
                1.0,
                "%g",
                placeholder=f"{usual.minutes:g}",
                **kept("minutes"),
            )
            seed = st.number_input("Seed", 0, 2**32, None, placeholder=str(usual.seed), **kept("seed"))
            workers = st.number_input(
                "Workers",
                1,
                os.cpu_count() or 1,
                None,
                placeholder=str(usual.local_workers or 1),
                help="Processes that collect episodes.",
                **kept("workers"),
            )
    if problems is None:
        return None
    launch = Launch(
        problems,
        run_path(models.runs_home(), name, problems),
        preset,
        minutes,
        seed,
        workers,
        sets.set_path(held_out) if held_out else None,
        start,
    )
    st.caption("The same from a terminal:")
    st.code(preparation + launch.command, language=None, wrap_lines=True)
    if not action.button("Improve the prover on this set", type="primary"):
        return None
    prepare()
    started = launch.start().path.name
    tab_memory().pop("run name", None)  # It is taken now.
    return started


class _Problems(NamedTuple):
    name: str | None
    command: str = ""  # That makes them.
    prepare: Callable[[], object] = lambda: None


def _a_set() -> _Problems:
    names = [here().set, "starter", *sets.set_names(), *models.training_sets()]
    return _Problems(sets.set_path(sets.set_choice("Training set", "training set", names, here().set)))


def _generated() -> _Problems:
    with st.container(horizontal=True):
        family = st.selectbox("Family", list(FAMILIES), **kept("family"))
        count = st.number_input("How many", 10, 20_000, 300, 100, **kept("how many"))
        seed = st.number_input("Their seed", 0, 2**32, **kept("their seed"))
    name = f"{family}-{count}-{seed}"
    folder = str(store.stored_folder(name))
    command = shlex.join(
        ["d2p", "data", "generate", family, "--count", str(count), "--seed", str(seed), "--out", folder]
    )
    return _Problems(
        folder, f"{command}\n", lambda: store.kept(name, lambda to: write_generated(family, count, seed, to))
    )


def _uploaded() -> _Problems:
    memory, label = tab_memory(), "TPTP files, or a .zip or .tar.* of them"
    take_files(label, lambda uploads: memory.update({"training upload": uploaded_set(uploads)}))
    if not (upload := sets.upload_of(name := memory.get("training upload", ""))):
        return _Problems(None)
    note(f"{sets.set_title(name)}, with {counted(len(sets.problems_of(name)), 'problem')}.")
    return _Problems(str(upload))
