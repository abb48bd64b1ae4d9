"""Run the experiments on the methods that D2P is built from."""

import shlex
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from d2p.engines.tableau.matrix import Matrix
from d2p.lab import run_experiment
from d2p.lab.experiments import EXPERIMENTS, EXPLORED_STATES, Knob
from d2p.lab.findings import Findings
from d2p.logic.notation import Notation, clipped
from explorer import library, models
from explorer.charts import chart
from explorer.components import Row, table
from explorer.figures.lab import exact_figure, lab_figure
from explorer.jobs import MOST_SECONDS, Job, awaited
from explorer.place import here, open_in_proof
from explorer.text import heading, note
from explorer.widgets import kept, switch

if TYPE_CHECKING:
    from d2p.lab.exact import ExactValues

TITLES = {
    "bandits": "Bandits",
    "values": "Values",
    "exact": "This problem's values",
    "lock": "Lock",
    "lock-proofs": "Lock as proofs",
    "gradients": "Gradients",
}
_MOST_ROWS = 200


@st.cache_resource(max_entries=64, show_spinner=False)
def findings_of(name: str, settings: dict[str, Any], _job: Job[Findings]) -> Findings:
    return run_experiment(name, lambda share: _job.report(share, "Running the experiment"), **settings)


def draw() -> None:
    heading("Lab", "", "Seeded experiments. Bands are 95% confidence intervals, and dashed lines are theory.")
    name = switch("Experiment", list(TITLES), format_func=TITLES.get)
    if name == "exact":
        exact()
        return
    about, knobs = EXPERIMENTS[name]
    settings = sliders(name, knobs)
    if name == "lock-proofs":
        library.kernel_ready()
    found = awaited("lab", (name, *settings.values()), partial(findings_of, name, settings), MOST_SECONDS)
    if found:
        findings(name, about, found)
    command(name, settings, knobs)


def findings(name: str, about: str, found: Findings) -> None:
    for index, (column, plot) in enumerate(zip(st.columns(len(found.plots)), found.plots, strict=True)):
        with column:
            chart(lab_figure(plot), f"{name} {index}")
    st.caption(f"{about} {found.remark}")
    table("Results", list(found.rows[0]), [Row(cells_of(row)) for row in found.rows], height="480px")


def command(name: str, settings: Mapping[str, float], knobs: Mapping[str, Knob], *more: str) -> None:
    changed = {key: value for key, value in settings.items() if value != knobs[key].default}
    options = [f"--{key}" if value is True else f"--{key} {value}" for key, value in changed.items()]
    st.code(" ".join([shlex.join(["d2p", "lab", name, *more]), *options]), None, wrap_lines=True)


def sliders(experiment: str, knobs: Mapping[str, Knob]) -> dict[str, float]:
    settings: dict[str, float] = {}
    row = st.container(horizontal=True, key="knobs")
    for name, knob in knobs.items():
        label = name.capitalize()
        usual: dict[str, Any] = kept(f"{experiment} {name}") | {"help": knob.about}
        if isinstance(knob.default, bool):
            settings[name] = row.toggle(label, **usual)
        else:
            widget = row.number_input if name == "seed" else row.slider
            settings[name] = widget(label, knob.low, knob.high, knob.default, knob.step, **usual)
    return settings


def cells_of(row: Mapping[str, Any]) -> list[str]:
    return ["–" if cell is None else clipped(str(cell), 200) for cell in row.values()]


def exact() -> None:
    models.torch_ready()
    from d2p.lab.exact import exact_values

    library.kernel_ready()
    place, source, weights, knobs = here(), library.source(), models.weights(), {"states": EXPLORED_STATES}
    matrix, model, settings = library.matrix_of(source), models.model_of(weights), sliders("exact", knobs)
    key = matrix, weights, (most := int(settings["states"]))
    if values := awaited("exact", key, lambda job: exact_values(model, matrix, most, job.budget)):
        states(values, matrix, hash(key))
    if place.steering:
        st.caption("A command repeats this once the steering is undone, in Proof.")
        return
    file = f"examples/{place.problem}" if place.set == "examples" else str(source.file)
    command("exact", settings, knobs, file, *["--model", str(weights.file.parent)] * bool(place.model))


def states(values: ExactValues, matrix: Matrix, identity: int) -> None:
    note(values.summary())
    drawing, listing = st.columns([2, 3])
    with drawing:
        chart(exact_figure(values), "exact")
    with listing:
        rows = values.rows(Notation(matrix.signature, here().tptp))[:_MOST_ROWS]
        shown = [Row(cells_of(row), row["state"]) for row in rows]
        picked = table("States", list(rows[0]), shown, height="360px", identity=identity)
        more = f" These are the first {len(rows)}." * (len(rows) < len(values.critic))
        st.caption(f"Click a state to open it in Proof.{more}")
    if picked is not None:
        line = tuple(values.proofs.lines[picked])
        open_in_proof(line, matrix.form.translation, step=len(library.replay_of(matrix, line, False).steps))


draw()
