"""Launch or load evaluations, and compare them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from d2p.errors import D2PError, InputError
from d2p.logic.notation import mentions
from d2p.measure.conditions import Conditions
from d2p.measure.peers import PEERS
from d2p.measure.result_file import is_being_written
from d2p.measure.results import (
    Record,
    proved,
    proved_against_time,
    proved_only_by,
    read_results,
    results_as_csv,
)
from d2p.measure.verification import has_proof, proof_of
from d2p.search.registry import PLANNERS
from d2p.views.evaluating import Evaluation, Launched, launches
from d2p.views.evaluations import keep_results, kept_results, label_of, tally
from explorer import library, models, sets
from explorer.charts import export_buttons, picked_point
from explorer.components import Cell, Row, table
from explorer.figures.common import framed, logarithmic
from explorer.memory import remembered
from explorer.place import here
from explorer.source import FileVersion
from explorer.text import error_in_words, errors_as_notes, heading, note, remark
from explorer.widgets import UNLABELLED, kept, switch, synced, take_files

VIEWS = ("Results", "Launch", "Load")
_MOST_LISTED, _SHOWN_AT_FIRST, _REFRESH_SECONDS = 200, 6, 2
memory: dict[str, Any] = remembered(
    "benchmarks", {"view": None, "shown": None, "label": None, "refusals": []}
)


@st.cache_resource(max_entries=32, show_spinner=False)
def records_of(source: FileVersion) -> list[Record]:
    return read_results(source.file)


def draw() -> None:
    about = "How many problems each {planner} proves in a given time, and which only one of them proves."
    heading("Benchmarks", "", about)
    files, running = kept_results(), [one for one in launches() if one.is_running]
    view = memory["view"] or ("Results" if files or running else "Launch")
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = synced("benchmarks view", view, lambda view: memory.update(view=view, refusals=[]))
        switch("View", VIEWS, **chosen)
        if view == "Results":
            offered = list(
                dict.fromkeys([*[label_of(file) for one in running for file in one.files], *files])
            )
            alike = [label for label in offered if Path(label).parent == Path(offered[0]).parent]
            shown = (
                alike[:_SHOWN_AT_FIRST]
                if memory["shown"] is None
                else [s for s in memory["shown"] if s in offered]
            )
            chosen = synced("shown", shown, lambda labels: memory.update(shown=labels))
            st.multiselect("Results shown", offered, wrap=True, **UNLABELLED, **chosen)
    if view == "Launch":
        launch()
    elif view == "Load":
        take_files("Files that `d2p eval` wrote", load, "Load these")
    else:
        for refusal in memory["refusals"]:
            note(refusal, "bad")
        st.fragment(results, run_every=_REFRESH_SECONDS if running else None)(shown, running)


def launch() -> None:
    names = [here().set, *sets.set_names(), *models.training_sets()]
    trained = {name: str(run.path) for name, run in models.runs().items() if run.has_checkpoint}
    with st.container(horizontal=True):
        name = sets.set_choice("Problem set", "evaluated set", names, here().set)
        # A peer follows includes by itself where D2P cannot read a problem, so it gets no uploads.
        peers = [] if name.startswith(sets.UPLOAD) else list(filter(shutil.which, PEERS))
        planners = st.multiselect(
            "Planners", [*PLANNERS, *peers], ["auto", "unguided"], wrap=True, **kept("planners")
        )
        usual = [here().model if here().model in trained else ""]
        chosen = st.multiselect(
            "Models", ["", *trained], usual, format_func=models.title, wrap=True, **kept("models")
        )
    with st.container(horizontal=True):
        seconds = st.number_input(
            "Seconds for each problem", 0.01, 3600.0, 1.0, 0.5, "%g", **kept("time each")
        )
        inferences = st.number_input(
            "Inferences for each problem", 1, 10**12, None, placeholder="any", **kept("inferences each")
        )
        workers = st.number_input("Workers", 1, os.cpu_count() or 1, **kept("evaluating workers"))
    if not (planners and chosen):
        return
    limited = Conditions(time=seconds, inferences=inferences)
    everyone = [limited._replace(planner=p, model=trained.get(model)) for p in planners for model in chosen]
    conditions = list(dict.fromkeys(one if one.uses_model else one._replace(model=None) for one in everyone))
    evaluation = Evaluation(sets.set_path(name), conditions, workers)
    st.caption("The same from a terminal:")
    st.code(evaluation.command, language=None, wrap_lines=True)
    if st.button("Start evaluating", type="primary"):
        evaluation.start()
        memory.update(view="Results", shown=list(map(label_of, evaluation.files)))
        st.rerun()


def load(uploads: list[UploadedFile]) -> None:
    labels, refusals = [], []
    for upload in uploads:
        try:
            labels.append(label_of(keep_results(upload.name, upload.getvalue())))
        except (D2PError, OSError) as error:
            refusals.append(error)
    if not labels:
        raise InputError("\n".join(map(str, refusals)))
    memory.update(
        view="Results", shown=list(dict.fromkeys(labels)), refusals=[*map(error_in_words, refusals)]
    )
    st.rerun()


def results(shown: list[str], running: list[Launched]) -> None:
    if not all(one.is_running for one in running):
        st.rerun()
    if running:
        done, total = sum(one.done for one in running), sum(one.total for one in running)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(1.0, done / total), f"Evaluating: {done:,} of {total:,} attempts")
            if st.button("Stop"):
                for one in running:
                    one.stop()
    for age, one in enumerate(launches()):
        is_of_interest = not age or not set(map(label_of, one.files)).isdisjoint(shown)
        if is_of_interest and (failure := one.failure):
            note(f"The evaluation of {one.files[0].parent.name} failed: {failure}", "bad")
    files, loaded = kept_results(), {}
    for label in filter(files.__contains__, shown):
        with errors_as_notes():
            loaded[label] = records_of(FileVersion.of(files[label]))
    if loaded := {label: records for label, records in loaded.items() if records}:
        with errors_as_notes():
            compare(loaded, files)
    elif not running:
        note("No results are on show. Choose some above, launch an evaluation, or load its file.")


def compare(loaded: dict[str, list[Record]], files: dict[str, Path]) -> None:
    only = proved_only_by(loaded)
    label = memory["label"] if memory["label"] in loaded else next(iter(loaded))
    left, right = st.columns([6, 5])
    with left:
        figure = framed(proved_against_time(loaded), "Proved against time", 430)
        figure.update_xaxes(logarithmic([x for curve in figure.data for x in curve.x], 5))
        clicked = picked_point(figure, "times")
        with st.container(horizontal=True):
            export_buttons(figure, "benchmarks", lambda: results_as_csv(loaded))
        if len({frozenset(record["problem"] for record in records) for records in loaded.values()}) > 1:
            remark("These results do not all cover the same problems.")
    with right:
        rows = []
        for one, records in loaded.items():
            count, extent = tally(records, is_being_written(files[one]))
            cells: list[Cell] = [one, [count, {"small": extent}] if extent else count, f"{len(only[one]):,}"]
            rows.append(Row(cells, one, "chosen" if one == label else None))
        table(
            "Results",
            ["results", "proved", "by it alone"],
            rows,
            lambda name: memory.update(label=name),
            "170px",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            is_alone = st.toggle(
                "Only what no other proves",
                len(loaded) > 1 and bool(only[label]),
                **kept(f"alone {label} {len(loaded)}"),
            )
            wanted = st.text_input(
                "Find", placeholder="Find a problem", live=True, **kept(f"find in {label}"), **UNLABELLED
            )
        alone = set(only[label])
        proofs = [
            r
            for r in proved(loaded[label])
            if (r["problem"] in alone or not is_alone) and mentions(r["problem"], wanted)
        ]
        proofs.sort(key=lambda record: -record["seconds"])
        rows = [
            Row([r["problem"], f"{r['seconds']:.3g}", str(r.get("steps", "–"))], r["problem"])
            for r in proofs[:_MOST_LISTED]
        ]
        title = (
            f"the {_MOST_LISTED} slowest of {len(proofs):,}"
            if len(proofs) > len(rows)
            else "click one for its proof"
        )
        if name := table("Proofs", [title, "seconds", "steps"], rows, height="max(180px, 100vh - 400px)"):
            clicked = [label, name]
    if clicked and clicked[1]:
        open_record(clicked[0], next(r for r in loaded[clicked[0]] if r["problem"] == clicked[1]))


def open_record(label: str, record: Record) -> None:
    """A record with no proof, such as a peer's, opens its problem, which is then searched."""
    name, file = record["problem"], str(record.get("file", ""))
    likely = [
        here().set,
        *[one for one in sets.set_names() if one.removeprefix(sets.UPLOAD) == Path(label).parts[0]],
    ]
    holders = []
    for candidate in likely:
        with suppress(D2PError, KeyError):
            if os.path.abspath(sets.problems_of(candidate)[name]) == file or not os.path.isfile(file):
                holders.append((candidate, name))
    if not holders and not os.path.isfile(file):
        raise InputError(
            f"the file of {name} is not on this machine; choose its set in the sidebar, and click again"
        )
    here().open(*(holders[0] if holders else (file, "")))
    library.open_proof(proof_of(record, library.problem()) if has_proof(record) else None)


draw()
