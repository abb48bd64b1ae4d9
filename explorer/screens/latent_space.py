"""Goals as the model sees them."""

import streamlit as st

from d2p.data.examples import examples
from d2p.views.atlas import Atlas, map_goals
from explorer import session
from explorer.charts import picked_point
from explorer.figures.latent_space import atlas_figure
from explorer.sidebar import example_source
from explorer.text import heading, note, table

COMPANIONS = ("puzzles/rich_grandmother", "sets/distributive", "groups/undo", "orders/meet_monotone")
COLOURS = ("predicate", "problem", "sign", "tokens", "variables", "on_proof")


@st.cache_resource(max_entries=8, show_spinner="Collecting and embedding goals")
def atlas_of(sources: tuple[session.Source, ...], choice: session.ModelChoice) -> Atlas:
    return map_goals(session.model_of(choice), [session.matrix_of(source) for source in sources])


source = session.source()
heading(
    source.title, "Goals from proofs, failed attempts and random play, placed by their summaries. Click one."
)
left, right = st.columns(2, vertical_alignment="bottom")
colour = left.selectbox("Colour by", COLOURS, format_func=lambda name: name.replace("_", " "))
others = COMPANIONS if right.toggle("Add four other examples", True) else ()
sources = tuple(dict.fromkeys([source, *[example_source(examples()[name]) for name in others]]))
atlas = atlas_of(sources, session.model_choice())
if not atlas.goals:
    note("This problem has no goals to show.")
    st.stop()

drawing, details = st.columns([3, 2])
with drawing:
    index = picked_point(atlas_figure(atlas, colour), f"atlas {hash((sources, session.model_choice()))}")
with details:
    goal = atlas.goals[index]
    note(f"Goal: {goal.goal}")
    for origin, decoded in (("latent", goal.from_latent), ("summary", goal.from_summary)):
        note(f"Decoded from its {origin}: {decoded}", "good" if decoded == goal.goal else "bad")
    table(
        [{"nearest goals": atlas.goals[i].goal, "distance": round(d, 2)} for i, d in atlas.neighbours(index)]
    )

from_latents = sum(goal.from_latent == goal.goal for goal in atlas.goals)
from_summaries = sum(goal.from_summary == goal.goal for goal in atlas.goals)
st.caption(
    f"Of {len(atlas.goals)} goals, {from_latents} are decoded exactly from their latents, "
    f"and {from_summaries} from their summaries."
)
table(
    [
        {
            "problem": g.problem,
            "goal": g.goal,
            "from its latent": g.from_latent,
            "from its summary": g.from_summary,
        }
        for g in atlas.goals
    ]
)
