"""Goals, actions and states as the model sees them."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from d2p.logic.notation import clipped
from d2p.model.checkpoint import weights_file
from d2p.model.world.encoded_batch import EncodedBatch
from d2p.views.atlas import PROPERTIES, Atlas, accuracy_by_length, accuracy_by_state_size
from d2p.views.survey import KINDS, Survey
from explorer import library, models, sets
from explorer.charts import chart
from explorer.components import Event, show
from explorer.figures.accuracy import accuracy_figure
from explorer.latent import tools
from explorer.latent.gathering import MOST_PROBLEMS, Gathered, gather, surveyed_again
from explorer.latent.projecting import placed, projected, projection_choice
from explorer.latent.search_clauses import search_clauses
from explorer.memory import remembered
from explorer.place import here, open_in_proof
from explorer.proof.steering import link_to_axioms
from explorer.sidebar import step_slider
from explorer.source import FileVersion
from explorer.text import counted, errors_as_notes, heading, note, remark
from explorer.widgets import UNLABELLED, kept, switch, synced

TOOLS = ("Point", "Selection", "Type a goal", "Between")
_COUNTS = (1, 10, 30, 100, 300, 1_000)
_EXAMPLES_AT_FIRST = 10  # They are tiny. Of any other set, ten problems would take seconds.


def draw() -> None:
    about = "Each point is a {goal}, {action}, {state} or {clause}, placed by a {projection} of its {latent}."
    heading(*library.title_and_story(), about)
    models.torch_ready()
    link_to_axioms()
    step_slider()
    with st.container(horizontal=True, vertical_alignment="center"):
        view = switch("Show", [*KINDS, "clauses", "accuracy"], format_func=str.title)
        controls = st.container(horizontal=True, vertical_alignment="center", key="beside")
    if view == "clauses":
        search_clauses(controls)
        return
    size = min(len(sets.problems_of(here().set)), MOST_PROBLEMS)
    count, counts = 1, [*[count for count in _COUNTS if count < size], size]
    if size > 1:
        about = "The problem on show, and a sample of the rest of its set."
        first = _EXAMPLES_AT_FIRST if here().set == "examples" else 1
        count = st.sidebar.select_slider(
            "Problems", counts, first, help=about, **kept(f"problems of {here().set}")
        )
    if (gathered := gather(count)) is None:
        return
    if gathered.skipped:
        st.sidebar.caption(f"Unreadable, or too large for the model: {counted(gathered.skipped, 'problem')}.")
    if view == "accuracy":
        accuracy(gathered.surveys)
    else:
        space(gathered, view, controls)


def accuracy(surveys: tuple[Survey, ...]) -> None:
    remark(
        f"Exact {{reconstructions|reconstruction}} in {counted(len(surveys), 'problem')}. n is the sample."
    )
    left, right = st.columns(2)
    with left:
        chart(
            accuracy_figure(accuracy_by_length(surveys), "Against goal length", "tokens in the goal"),
            "by length",
        )
    with right:
        chart(
            accuracy_figure(accuracy_by_state_size(surveys), "Against state size", "literals in the state"),
            "by size",
        )


@st.cache_resource(max_entries=16, show_spinner=False, hash_funcs={Survey: id})
def atlas_of(surveys: tuple[Survey, ...], kind: str) -> Atlas:
    return Atlas(surveys, kind)


def space(gathered: Gathered, kind: str, controls: DeltaGenerator) -> None:
    place, atlas = here(), atlas_of(gathered.surveys, kind)
    with controls:
        method, dimensions = projection_choice()
        colour = st.selectbox(
            "Colour by",
            list(PROPERTIES),
            format_func="Colour: {}".format,
            width=220,
            **kept("colour"),
            **UNLABELLED,
        )
        wanted = st.text_input(
            "Search", placeholder="Search", live=True, **kept("search"), **UNLABELLED
        ).strip()
    if not atlas.items:
        note(f"No {kind} were met in this problem.")
        return
    if (projection := projected(atlas, atlas.vectors, method, dimensions)) is None:
        return
    first: dict[str, Any] = {"point": 0, "lasso": None, "tool": "Point"}
    drawn_from = library.matrix_identity(), place.line, models.weights(), tuple(gathered.names)
    memory = remembered(("latent", kind), first, about=(drawn_from, len(atlas.items)))
    shown, weights = at_checkpoint(atlas, method)
    points = projection.points if shown is atlas else projection.place(shown.vectors)
    labels = [clipped(text, 160) for text in atlas.texts(place.tptp)]
    lit = memory["lasso"]
    if wanted:
        found = atlas.mentioning(wanted)
        lit = sorted(set(found).intersection(lit or found))

    def heard(event: Event) -> None:
        if "lasso" in event:
            memory.update(lasso=event["lasso"] or None, tool="Selection")
        else:
            select(event["point"])

    def select(index: int) -> None:
        memory.update(point=min(index, len(labels) - 1), tool="Point")

    drawn = "attempt" if place.line and not library.replay().proof else "proof"
    is_drawn = st.sidebar.toggle(f"Draw the {drawn}'s path", True, **kept("path"))
    trails = path(atlas, points) if is_drawn else []
    drawing, panel = st.columns([8, 5])
    with panel, errors_as_notes():
        offered = TOOLS if kind == "goals" else TOOLS[:2]
        chosen = synced("tool", memory["tool"], lambda tool: memory.update(tool=tool))
        tool = switch("Tool", offered, **chosen)
        if tool == "Point":
            tools.point_details(shown, memory["point"], select)
            open_button(gathered, atlas, memory["point"])
        elif tool == "Selection":
            tools.selection(shown, lit, projection._replace(points=points), select)
        else:
            encoded = EncodedBatch(models.model_of(weights), [library.matrix()])
            is_typed = tool == "Type a goal"
            trails = (
                tools.typed_goal(shown, projection, encoded, select)
                if is_typed
                else tools.between_goals(shown, projection, encoded)
            )
    is_pointing = memory["tool"] == "Point"
    data = placed(points, projection.points) | {
        "identity": f"{id(atlas)} {method} {dimensions}",
        "labels": labels,
        "property": colour,
        "values": shown.column(colour),
        "selected": memory["point"] if is_pointing else None,
        "near": [index for index, _ in shown.neighbours(memory["point"])] if is_pointing else [],
        "lit": lit,
        "trails": trails,
    }
    with drawing:
        show("cloud", data, "cloud", heard)
    if wanted:
        controls.caption(f"{len(lit):,} found", width="content")


def at_checkpoint(atlas: Atlas, method: str) -> tuple[Atlas, FileVersion]:
    """The same items as an earlier checkpoint of the chosen run sees them."""
    run = models.runs().get(here().model)
    past = list(run.checkpoints().items()) if run else []
    if len(past) > 1:
        about = "The same points on the same axes, as the run saw them at earlier steps. It needs PCA."
        names = {f"step {step:,}": folder for step, folder in past}
        name = st.sidebar.select_slider(
            "Checkpoint",
            [*names, "latest"],
            "latest",
            help=about,
            disabled=method != "PCA",
            **kept(f"checkpoint of {here().model}"),
        )
        if name in names and method == "PCA":
            with st.sidebar:
                surveys = surveyed_again(tuple(atlas.surveys), names[name])
            if surveys:
                return atlas_of(surveys, atlas.kind), FileVersion.of(weights_file(names[name]))
    return atlas, models.weights()


def path(atlas: Atlas, points: np.ndarray) -> list[tools.Trail]:
    """Of the line on show, or else of the proof that the survey found."""
    own = atlas.surveys[0]
    episode, walk = own.episodes[0], own.embedded[atlas.kind].walks[0]
    if not walk or not (here().line or episode.kind == "proof"):
        st.sidebar.caption("There is no proof to draw.")
        return []
    if episode.is_cut:
        followed = len(episode.states) - 1
        st.sidebar.caption(f"The path shows the first {followed} of {len(episode.actions):,} actions.")
    captions = {0: "start", len(walk) - 1: "end"}
    if here().line and atlas.kind != "actions" and 0 < (done := len(library.played())) <= len(walk):
        captions[done - 1] = f"after step {here().step}"
    return [tools.trail(points[walk], captions)]


def open_button(gathered: Gathered, atlas: Atlas, index: int) -> None:
    if st.button("Open in Proof"):
        place, line = here(), atlas.items[index].line
        if owner := atlas.owners[index]:
            place.open(place.set, gathered.names[owner])
        open_in_proof(line, step=len(library.replay_of(atlas.matrix_of(index), line, place.tptp).steps))


draw()
