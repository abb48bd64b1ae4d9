"""A dreamed trajectory beside the real one."""

from itertools import zip_longest

import streamlit as st

from d2p.views.dreams import DreamedStep, actor_episode, dream_beside_reality
from explorer import session
from explorer.charts import chart
from explorer.figures.curves import dream_figure
from explorer.text import clipped, heading, headline, note, state_rows, table

PLAYERS = ("The proof", "The actor", "Random play")
_MOST_STEPS = 200


@st.cache_resource(max_entries=16, show_spinner="Dreaming")
def dreamed(
    source: session.Source,
    choice: session.ModelChoice,
    actions: tuple[int, ...] | None,
    epsilon: float,
    seed: int,
) -> list[DreamedStep]:
    model, matrix = session.model_of(choice), session.matrix_of(source)
    return dream_beside_reality(model, matrix, actions or actor_episode(model, matrix, epsilon, seed))


source, choice = session.source(), session.model_choice()
heading(
    source.title,
    "The same actions in the real calculus and in the model's dream, which never sees a real state.",
)
left, right = st.columns([3, 1], vertical_alignment="bottom")
player = left.radio("Actions from", PLAYERS, horizontal=True)
seed = right.number_input("Seed", 0, 10**6, disabled=player != "Random play")
matrix = session.matrix_of(source)
proof = (
    session.result_of(source, choice, "auto", session.DEFAULT_SECONDS).actions
    if player == "The proof"
    else None
)
if proof == ():
    note("No proof was found, so these are the actor's actions.", "open")
steps = dreamed(source, choice, proof and proof[:_MOST_STEPS], float(player == "Random play"), seed)
if not steps:
    note("This problem offers no action.")
    st.stop()

right_goals = sum(step.goal_is_right for step in steps)
part = (
    f" These are the first {len(steps)} of {len(proof)} actions." if proof and len(proof) > len(steps) else ""
)
note(
    f"The dream has the current goal exactly at {right_goals} of {len(steps)} steps.{part}",
    "good" if right_goals == len(steps) else "open",
)
table(
    [
        {
            "step": number,
            "real goal": headline(matrix, step.real),
            "dreamed goal": headline(matrix, step.dreamed) if step.dreamed else "(lost)",
            "same": "✓" if step.goal_is_right else "✗",
            "after the action": clipped(matrix.describe(step.action)),
        }
        for number, step in enumerate(steps, 1)
    ]
)
chart(dream_figure(steps), "dream")
step = steps[
    st.slider("The whole state after step", 1, len(steps), (len(steps) + 1) // 2) - 1 if len(steps) > 1 else 0
]
pairs = zip_longest(
    state_rows(matrix, step.real),
    state_rows(matrix, step.dreamed) if step.dreamed else [],
    fillvalue=dict[str, object](),
)
rows = [
    {
        "role": (a or b)["role"],
        "depth": (a or b)["depth"],
        "real": a.get("literal"),
        "dreamed": b.get("literal"),
        "same": "✓" if a == b else "✗",
    }
    for a, b in pairs
]
if rows:
    table(rows)
