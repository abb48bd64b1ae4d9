"""Launch a run, watch its curves, and stop it. The run is a process of its own that writes files."""

import subprocess

import streamlit as st

from d2p.data.sets import available_sets
from d2p.errors import D2PError, InputError
from d2p.training.config import load_preset, preset_names
from d2p.training.launch import new_run, train_in_background
from d2p.training.run_folder import LOG_FILE, RunFolder
from explorer import session
from explorer.charts import chart
from explorer.figures.curves import PANELS, metrics_figure
from explorer.text import heading, note

_LONGEST_NAME, _LOG_LINES = 60, 12


@st.cache_resource
def launched() -> dict[str, subprocess.Popen[bytes]]:
    """Processes started here, which count as running before they have claimed their folder."""
    return {}


def is_active(run: RunFolder) -> bool:
    process = launched().get(run.path.name)
    return (process is not None and process.poll() is None) or run.is_running


def start(run: RunFolder, minutes: float | None = None) -> None:
    if not is_active(run):
        launched()[run.path.name] = train_in_background(run, minutes)


def launch_form() -> None:
    with st.form("launch"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Run name", placeholder="first-run", max_chars=_LONGEST_NAME).strip()
            problems = st.selectbox(
                "Problems",
                available_sets(),
                accept_new_options=True,
                help="Or type the path of a folder or an archive.",
            )
            preset = st.selectbox("Preset", preset_names(), preset_names().index("default"))
            minutes = st.number_input("Minutes", 0.1, 100_000.0, 5.0, 1.0, format="%.1f")
            seed = st.number_input("Seed", 0, 2**32)
            submitted = st.form_submit_button("Start training", type="primary")
        fine_tune = st.checkbox("Start from the model chosen in the sidebar, not from random weights")
    if not submitted:
        return
    name = name or next(
        f"run-{n}" for n in range(1, 10**6) if not (session.runs_folder() / f"run-{n}").exists()
    )
    try:
        if name.startswith(".") or not name.isprintable() or {"/", "\\"} & set(name):
            raise InputError(
                "a run's name is a folder's name: it has no slash, and does not start with a dot"
            )
        config, base = (
            load_preset(preset, minutes=minutes, seed=seed),
            session.model_choice().path if fine_tune else None,
        )
        start(new_run(session.runs_folder() / name, config, problems.strip(), start_from=base))
        st.session_state["run"] = name
    except D2PError as error:
        note(str(error), "bad")


def watch(run: RunFolder, was: tuple[bool, bool]) -> None:
    active = is_active(run)
    if (active, run.has_checkpoint) != was:
        st.rerun()  # The sidebar lists checkpoints, and the timer should stop with the run.
    try:
        metrics, minutes = run.metrics(), run.plan().config.minutes
    except D2PError as error:
        note(str(error), "bad")
        return
    spent, step = (metrics[-1]["seconds"] / 60, metrics[-1]["step"]) if metrics else (0.0, 0)
    process = launched().get(run.path.name)
    failed = not active and process is not None and process.returncode != 0
    ended = "Failed" if failed else "Finished" if spent >= minutes else "Stopped"
    state = (
        ended if not active else "Stopping" if run.stop_requested else "Training" if metrics else "Starting"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(1.0, spent / minutes), f"{state}: step {step:,}, {spent:.1f} of {minutes:g} minutes")
        st.button("Stop", disabled=not active or run.stop_requested, on_click=run.request_stop)
        longer = round(minutes + 5, 1) if spent >= minutes else None
        st.button(
            "Train 5 more minutes" if longer else "Resume",
            disabled=active,
            on_click=start,
            args=(run, longer),
        )
    if run.has_checkpoint:
        st.caption("Its checkpoint is in the sidebar, under Model.")
    figures = {panel: figure for panel in PANELS if (figure := metrics_figure(metrics, panel)).data}
    for column, (panel, figure) in zip(st.columns(3) * 2, figures.items(), strict=False):
        with column:
            chart(figure, panel)
    if (log := run.path / LOG_FILE).exists():
        with st.expander("Log", expanded=failed):
            st.code("\n".join(log.read_text(errors="replace").splitlines()[-_LOG_LINES:]), language=None)


heading(
    "Training",
    "A run collects real episodes, learns a world model from them, and trains its policy by dreaming.",
)
launch_form()
if runs := session.runs():
    run = runs[st.selectbox("Run", list(runs), key="run")]
    now = is_active(run), run.has_checkpoint
    st.fragment(watch, run_every=2 if now[0] else None)(run, now)
else:
    note("No runs yet. The starter set needs no download.")
