"""One run as it trains, with others beside it for comparison."""

import math
from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from d2p.logic.problem import read_file
from d2p.proof.reading import check_printed
from d2p.training.headline import Headline
from d2p.training.launch import train_in_background
from d2p.training.proof_log import FoundProof
from d2p.training.run_control import LOG_FILE
from d2p.training.run_folder import RunFolder, RunStatus
from d2p.views.marking import marked_text
from d2p.views.runs import (
    auto_test,
    delete_run,
    found_by_dreaming,
    held_out_test,
    metrics_as_csv,
    newly_proved,
    plan_as_table,
)
from explorer import library, sets
from explorer.charts import chart, export_buttons
from explorer.components import Row, table
from explorer.figures.curves import (
    AXES,
    BY_AUTO,
    BY_TABLEAUX,
    THROUGHPUT,
    Runs,
    names_in,
    panels_figure,
    replay_figure,
    solve_rate_figure,
)
from explorer.place import here
from explorer.text import counted, errors_as_notes, listing, note, remark
from explorer.widgets import switch

VIEWS = ("Progress", "Losses", "Replay and speed", "Reconstructions", "Settings and log")
_REFRESH_SECONDS, _MORE_MINUTES = 3, 5
_MOST_LISTED, _LOG_BYTES, _PANELS_ACROSS = 100, 4_000, 3


def watch(runs: Mapping[str, RunFolder], view: str) -> None:
    """The chosen run comes first."""
    signs = _signs(runs)
    st.fragment(_live, run_every=_REFRESH_SECONDS if any(active for active, _ in signs) else None)(
        runs, view, signs
    )


def _signs(runs: Mapping[str, RunFolder]) -> list[tuple[bool, bool]]:
    return [(run.status().is_active, run.has_checkpoint) for run in runs.values()]


def _live(runs: Mapping[str, RunFolder], view: str, signs: list[tuple[bool, bool]]) -> None:
    with errors_as_notes():
        if _signs(runs) != signs:
            st.rerun()  # The sidebar lists checkpoints, and the timer stops with the run.
        run = next(iter(runs.values()))
        _controls(run, status := run.status())
        metrics = {name: one.metrics() for name, one in runs.items()}
        if view == "Settings and log" or not any(metrics.values()):
            _settings(runs, status)
        elif view == "Progress":
            _progress(runs, metrics)
        elif view == "Losses":
            _losses(metrics)
        elif view == "Reconstructions":
            _reconstructions(run)
        else:
            left, right = st.columns(2)
            with left:
                chart(replay_figure(next(iter(metrics.values()))), "replay")
            with right:
                chart(panels_figure(metrics, THROUGHPUT, "Throughput", 2, 190), "throughput")
        if len(runs) > 1 and view in ("Losses", "Replay and speed"):
            note(f"Bold figures are {run.path.name}'s.")


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return (
        f"{minutes // 60} h {minutes % 60} min"
        if minutes >= 60
        else f"{minutes} min " * (minutes > 0) + f"{seconds} s"
    )


def _controls(run: RunFolder, status: RunStatus) -> None:
    text = f"{status.state.title()}: step {status.step:,} after {_clock(status.seconds)}"
    is_finished = status.state == "finished"
    with st.container(horizontal=True, vertical_alignment="center"):
        share = status.seconds / max(status.seconds + status.seconds_left, 1e-9)
        st.progress(share, text if is_finished else f"{text}, with {_clock(status.seconds_left)} left")
        st.button(
            "Stop", disabled=status.state not in ("starting", "training"), on_click=run.control.request_stop
        )
        if st.button(
            f"Train {_MORE_MINUTES} more minutes" if is_finished else "Resume", disabled=status.is_active
        ):
            longer = max(run.plan().config.minutes, status.seconds / 60) + _MORE_MINUTES
            train_in_background(run, round(longer, 1) if is_finished else None)
            st.rerun()
        if st.button("Use as the model", disabled=not run.has_checkpoint or here().model == run.path.name):
            here().model = run.path.name
            st.rerun()
        if st.button("Delete", disabled=status.is_active):
            confirm_deletion(run)
    if status.state == "failed":
        note(f"This run failed: {status.cause}", "bad")


@st.dialog("Delete this run?")
def confirm_deletion(run: RunFolder) -> None:
    note(f"{run.path.name} will lose its checkpoints, curves and proofs. This cannot be undone.")
    if st.button("Delete for good", type="primary"):
        with errors_as_notes():
            delete_run(run)
            here().model = "" if here().model == run.path.name else here().model
            st.rerun()


def _progress(runs: Mapping[str, RunFolder], metrics: Runs) -> None:
    run = next(iter(runs.values()))
    if headline := Headline.in_metrics(next(iter(metrics.values()))):
        note(f"{headline}. {headline.warning}", "bad" if headline.after < headline.before else "good")
    left, right = st.columns([3, 2])
    with left:
        if names_in(metrics, "proved_held_out_unguided", "auto_after"):
            _solve_rates(runs, metrics)
        else:
            note("No held-out problems have been attempted.")
    with right:
        dreamed = found_by_dreaming(run)
        _proved(run, "230px" if dreamed else "370px")
        _dreamed(run, dreamed)


def _proved(run: RunFolder, height: str) -> None:
    proofs = newly_proved(run)
    rows = [Row([p.problem, p.planner, _when(p.seconds)], p.problem) for p in proofs[:_MOST_LISTED]]
    remark(f"{counted(len(proofs), 'problem')} proved by this run. {_invitation(len(proofs))}")
    if name := table("Newly proved", ["problem", "planner", "found"], rows, height=height):
        here().open(sets.set_at(run.plan().problems), name)
        if (file := run.proof_file(name)).exists():
            library.open_proof(check_printed(library.problem(), read_file(file)))
        tableau = next(proof for proof in run.proofs() if proof.problem == name)
        library.open_stored_proof(tableau.actions, tableau.translation)


def _dreamed(run: RunFolder, proofs: list[FoundProof]) -> None:
    if not proofs:
        remark("No proof was found by {dreaming|dream}.")
        return
    rows = [
        Row([p.problem, f"{len(p.actions):,}", _when(p.seconds)], p.problem) for p in proofs[:_MOST_LISTED]
    ]
    remark(f"{counted(len(proofs), 'proof')} found by {{dreaming|dream}}. {_invitation(len(proofs))}")
    if name := table("Found by dreaming", ["problem", "actions", "found"], rows, height="160px"):
        here().open(sets.set_at(run.plan().problems), name)
        tableau = next(proof for proof in proofs if proof.problem == name)
        library.open_stored_proof(tableau.actions, tableau.translation)


def _when(seconds: float | None) -> str:
    return "before" if seconds is None else _clock(seconds)


def _invitation(count: int) -> str:
    return f"Click one of the latest {_MOST_LISTED}." if count > _MOST_LISTED else "Click one for its proof."


def _losses(metrics: Runs) -> None:
    """In two halves, which go below each other on a narrow page."""
    names = names_in(metrics, "loss_", "dream_", "scheduler_")
    half = _PANELS_ACROSS * math.ceil(len(names) / (2 * _PANELS_ACROSS))
    parts = {"Losses": names[:half], "More losses and scores": names[half:]}
    for column, (title, part) in zip(st.columns(2), parts.items(), strict=True):
        if part:
            with column:
                chart(panels_figure(metrics, part, title, _PANELS_ACROSS, 105), title)


def _solve_rates(runs: Mapping[str, RunFolder], metrics: Runs) -> None:
    above, buttons = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        against = switch("Against", list(AXES), format_func=str.title)
        searches = {"auto": (BY_AUTO, auto_test), "tableaux": (BY_TABLEAUX, held_out_test)}
        measured = [name for name, (by, _) in searches.items() if names_in(metrics, by.curves[1][0])]
        by, test = searches[switch("Search", measured) if len(measured) > 1 else measured[0]]
        tests = {test(run.plan(), metrics[name]) for name, run in runs.items()}
        figure = solve_rate_figure(metrics, against, "solved" if len(tests) > 1 else min(tests).about, by)
        export_buttons(figure, "training", lambda: metrics_as_csv(metrics))
    with above:
        if len(tests) > 1:
            note("These runs are not tested alike. Benchmarks compares their models on one set.", "open")
        chart(figure, "solve rate")


def _reconstructions(run: RunFolder) -> None:
    if not (samples := run.reconstructions()):
        note("This run has no sample reconstructions yet. One that learns prices alone never has.")
        return
    remark(f"Sample {{reconstructions|reconstruction}} at step {samples[0].step:,}. Wrong tokens are marked.")
    rows = [
        Row(
            [
                s.problem,
                *[
                    {"marked": marked_text(s.goal, text, here().tptp)}
                    for text in (s.goal, s.decoded, s.from_summary)
                ],
            ]
        )
        for s in samples
    ]
    table("Reconstructions", ["problem", "goal", "from its latent", "from its summary"], rows, height="440px")


def _settings(runs: Mapping[str, RunFolder], status: RunStatus) -> None:
    """Those that differ between the runs come first."""
    settings = [plan_as_table(run.plan()) for run in runs.values()]
    cells = {name: [one.get(name, "") for one in settings] for name in settings[0]}
    rows = [
        Row([name, *values], tone="chosen" if len(set(values)) > 1 else None)
        for name, values in cells.items()
        if any(values)
    ]
    left, right = st.columns(2)
    with left:
        table("Settings", ["setting", *runs], sorted(rows, key=lambda row: not row.tone), height="490px")
    log = "The first curves come after the first iteration." if status.is_active else "The log is empty."
    with suppress(OSError):
        log = (next(iter(runs.values())).path / LOG_FILE).read_bytes()[-_LOG_BYTES:].decode(
            errors="replace"
        ) or log
    with right:
        listing(log)
