"""Watch MCTS spend its simulations."""

import streamlit as st

from d2p.budget import Budget
from d2p.calculus.episodes import checked_proof, states_along
from d2p.calculus.state import State
from d2p.model.environment import decode_state
from d2p.search.guidance import DreamWorld
from d2p.search.mcts import TreeSearch
from d2p.search.neural import tree_search
from explorer import session
from explorer.charts import picked_point
from explorer.figures.search_tree import search_tree_figure
from explorer.text import clipped, heading, headline, note, state_rows, table

WORLDS = ("Real, with the model", "Dreamed", "Real, with no model")


@st.cache_resource(max_entries=8, show_spinner="Searching")
def searched(source: session.Source, choice: session.ModelChoice, world: str, simulations: int) -> TreeSearch:
    model, budget = None if world == WORLDS[2] else session.model_of(choice), Budget()
    search = tree_search(model, session.matrix_of(source), budget, dream=world == "Dreamed")
    search.run(budget, simulations)
    return search


source = session.source()
heading(
    source.title,
    "Monte Carlo tree search. Size shows visits and colour shows value; click a node to open it.",
)
left, right = st.columns(2)
world = left.radio("World", WORLDS, horizontal=True)
simulations = right.select_slider("Most simulations", [10, 25, 50, 100, 200, 500, 1000], 200)
matrix, inputs = session.matrix_of(source), (source, session.model_choice(), world, simulations)
search = searched(*inputs)
if search.proof:
    status = checked_proof(matrix, search.proof).status
    note(f"{status}: proved after {search.simulations} simulations, and passed by the checker.", "good")
else:
    note(
        f"No proof after {search.simulations} simulations."
        + " Nothing is left to try." * search.root.blocked,
        "open",
    )

drawing, details = st.columns([3, 2])
with drawing:
    node = search.nodes()[picked_point(search_tree_figure(search, matrix), f"tree {hash(inputs)}")]
with details:
    assert node.leaf is not None
    if isinstance(search.world, DreamWorld):
        slots = tuple(decode_state(search.world.scene, node.leaf.state))
        states = [State(slots, tuple(node.leaf.priors), node.leaf.proved, ())]
    else:
        states = states_along(matrix, node.actions(), len(node.actions()))
    for state in states:
        note(f"After {len(node.actions())} actions: {headline(matrix, state)}")
    if node.children:
        children = sorted(node.children, key=lambda child: (-child.visits, -child.prior))
        table(
            [
                {
                    "visits": c.visits,
                    "prior": round(c.prior, 3),
                    "value": round(c.value, 3) if c.leaf else None,
                    "action": clipped(matrix.describe(c.action)),
                }
                for c in children
            ]
        )
    if states and states[0].slots:
        table(state_rows(matrix, states[0]))
