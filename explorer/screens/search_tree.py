"""Watch MCTS spend its simulations."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from d2p.budget import Budget
from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.kernel import Kernel
from d2p.errors import OutOfTime
from d2p.logic.notation import clipped
from d2p.search.mcts.dreamed import DreamSimulator
from d2p.search.mcts.selection import selection_rule
from d2p.search.mcts.tree import TreeSearch
from d2p.search.neural import tree_search
from d2p.search.options import MAX_SIMULATIONS, SELECTIONS
from d2p.views.by_hand import describe
from d2p.views.glossary import GLOSSARY
from d2p.views.search_tree import TreeView
from explorer import library, models
from explorer.components import Row, meter, show, table
from explorer.jobs import Job, forget, is_done, job_for
from explorer.memory import remembered
from explorer.place import here, open_in_proof
from explorer.sidebar import step_slider
from explorer.text import counted, facts, heading, note, state_facts
from explorer.widgets import kept, switch, synced_slider

WORLDS = ("Real", "Latent", "Real, no model")
_BOUNDLESS = 500  # A bonus beyond this forces the choice.
_FIRST_SIMULATIONS, _UNFOLDED, _MOST_BRANCHES = 100, 120, 100


def draw() -> None:
    about = (
        "{MCTS} adds a {state} with each {simulation}, steered by the {prior} and the {critic}. Click one."
    )
    heading(*library.title_and_story(), about)
    models.torch_ready()
    step_slider()
    place, matrix, weights = here(), library.matrix(), models.weights()
    about = "\n".join(f"- **{name}**: {rule.about}" for name, rule in SELECTIONS.items())
    about += "\n\nA node has N visits, and its action n."
    rule = st.sidebar.selectbox("Selection rule", list(SELECTIONS), help=about, **kept("selection"))
    about = "c in the bonus for actions that are little tried. A higher one gives a wider tree."
    exploration = st.sidebar.slider(
        "Exploration constant", 0.0, 10.0, SELECTIONS[rule].exploration, 0.01, help=about, **kept(f"c {rule}")
    )
    more = st.sidebar.select_slider("Simulations to add", [10, 100, 1_000, 10_000], 100, **kept("more"))
    with st.container(horizontal=True, vertical_alignment="center"):
        world = switch("Environment", WORLDS)
        roots = ["From the start", "From the selected step"]
        root = switch("Root", roots, disabled=not place.line)
        start = library.played() if root == roots[1] else ()
        key = library.matrix_identity(), weights, world, start, rule, exploration
        if place.notes.get("tree", [None])[0] != (matrix, key):
            model = None if world == WORLDS[2] else models.model_of(weights)
            options: dict[str, Any] = {
                "dream": world == "Latent",
                "start": start,
                "bonus": selection_rule(rule, exploration),
            }
            search = tree_search(model, matrix, reading := Budget(library.READING_SECONDS), **options)
            reading.deadline = math.inf  # The tree keeps this budget, but grows on its jobs' clocks.
            place.notes["tree"] = (matrix, key), search
        first: dict[str, Any] = {"wanted": _FIRST_SIMULATIONS, "seen": None, "node": 0, "opened": {0}}
        memory = remembered("tree", first, about=key)
        search, buttons = place.notes["tree"][1], st.container(width="content")

    job = job_for("tree", (search, memory["wanted"]), lambda job: grow(job, search, memory["wanted"]))
    if not is_done(job, "tree"):
        return
    done = search.simulations
    if done < memory["wanted"] and not search.root.blocked:
        cause = "Cancelled" if job.cancelled else f"Stopped at its limit of {job.seconds:g} seconds"
        st.sidebar.caption(f"{cause}, after {done:,} of {memory['wanted']:,} simulations.")
    is_full = search.root.blocked or done >= MAX_SIMULATIONS

    def run_more() -> None:
        memory.update(wanted=min(done + more, MAX_SIMULATIONS), seen=None)
        forget("tree")  # One that was cancelled may have been for as many.

    buttons.button(f"Run {more:,} more", type="primary", disabled=is_full, on_click=run_more)
    seen = done if memory["seen"] is None else min(done, memory["seen"])
    view = TreeView(search, seen, has_model=world != WORLDS[2])
    selected = memory["node"] if memory["node"] <= seen else 0

    def select(node: int) -> None:
        memory["node"] = node
        memory["opened"].add(node)

    drawing, details = st.columns([8, 5])
    with drawing:
        data = {"nodes": tree_data(view, memory["opened"], start), "selected": selected, "glossary": GLOSSARY}
        show(
            "search_tree",
            data | {"identity": str(hash((key, done)))},
            "search tree",
            lambda e: select(e["node"]),
        )
        if done:
            synced_slider("Simulations", done, seen, lambda count: memory.update(seen=count))
    with details:
        verdict(view, start)
        node_details(view, selected, start, select)


def grow(job: Job[bool], search: TreeSearch, stop: int) -> bool:
    before = search.simulations
    job.progress = lambda: (
        (search.simulations - before) / max(stop - before, 1),
        f"{search.simulations:,} of {stop:,} simulations",
    )
    with suppress(OutOfTime):
        search.run(job.budget, stop, past_proof=True)
    return True


def tree_data(view: TreeView, opened: set[int], start: tuple[int, ...]) -> list[dict[str, Any]]:
    """A small tree is laid out whole, so that it holds still while its past is scrubbed."""
    matrix, notation, history = library.matrix(), library.notation(), view.search.history
    frame = TreeView(view.search) if len(history) <= _UNFOLDED else view
    shown, best, nodes = frame.unfolded(_UNFOLDED, opened), set(view.best_line()), []
    unfolded, leading = set(shown), set(frame.best_line())
    for number in shown:
        node: dict[str, Any] = {
            "number": number,
            "parent": frame.parents[number],
            "visits": 0,
            "leads": number in leading,
        }
        if number < len(view.nodes):
            rule, source, text = (
                describe(matrix, history[number].action, notation) if number else ("", "", "")
            )
            leaf = view.leaves[number]
            node |= {
                "visits": view.visits[number],
                "value": view.values[number],
                "critic": None if leaf.too_large else leaf.worth,
                "prior": history[number].prior,
                "source": clipped("reduction" if rule == "reduction" else source, 24),
                "action": clipped(f"{rule} with {source}: {text}", 300) if number else "the root",
                "ending": view.ending(number, matrix, start),
                "folded": sum(view.visits[child] for child in view.children[number] if child not in unfolded),
                "best": number in best,
            }
        nodes.append(node)
    return nodes


def verdict(view: TreeView, start: tuple[int, ...]) -> None:
    if view.proof is not None:
        status = checked_proof(library.matrix(), [*start, *view.nodes[view.proof].actions()]).status
        when = f"by simulation {view.proof:,}" if view.proof else "at the selected step"
        note(f"{library.shown_by(status)}: proved {when}, and passed by the checker.", "good")
    else:
        is_spent = view.search.root.blocked and len(view.nodes) == len(view.search.history)
        if not is_spent:
            ending = "The most visited line is marked."
        elif any(leaf.too_large for leaf in view.leaves):
            ending = f"What is left to try is {view.excess}."
        elif isinstance(view.search.world, DreamSimulator):
            ending = "The dream sees nothing left to try."
        else:
            ending = "Nothing is left to try."
        note(f"No proof after {counted(len(view.nodes) - 1, 'simulation')}. {ending}", "open")


def node_details(view: TreeView, number: int, start: tuple[int, ...], select: Callable[[int], None]) -> None:
    matrix, notation, leaf = library.matrix(), library.notation(), view.leaves[number]
    line, state = (*start, *view.nodes[number].actions()), view.state(number, matrix)
    scores = f"{view.visits[number]:,}; searched value {view.values[number]:.2f}"
    scores += "" if leaf.too_large else f", critic {leaf.worth:.2f}"
    where = f"after {counted(len(line), 'action')}: {view.ending(number, matrix, start) or 'open'}"
    facts({"Node": where, "{Visits|visits}": scores} | (state_facts(state, notation) if state else {}))
    rows = []
    for branch in view.branches(number)[:_MOST_BRANCHES]:
        rule, source, text = describe(matrix, branch.action, notation, state)
        cells = [
            [{"small": f"{rule} with {source}"}, text],
            f"{branch.visits:,}",
            meter(branch.prior),
            meter(branch.value),
        ]
        rows.append(Row([*cells, f"{branch.bonus:.2f}" if branch.bonus < _BOUNDLESS else "∞"], branch.node))
    if rows:
        columns = ["action", "visits", "prior", "value", "bonus"]
        table("Children", columns, rows, select, "max(160px, 100vh - 400px)", (id(view.search), number))
    if len(leaf.priors) > len(rows):
        st.caption(f"These are the first {len(rows)} of {len(leaf.priors):,} actions.")
    if st.button("Open in Proof", disabled=not line):
        real = Kernel(matrix)
        if not all(map(real.try_step, line)):
            st.toast(f"Only the first {len(real.actions)} of this dream's {len(line)} actions are legal.")
        open_in_proof(
            real.actions, step=len(library.replay_of(matrix, tuple(real.actions), here().tptp).steps)
        )


draw()
