"""The Proof page's two ways through a tableau: along the proof found, and by hand."""

import streamlit as st

from d2p.calculus.episodes import checked_proof
from d2p.calculus.kernel import Kernel
from d2p.calculus.matrix import Matrix
from d2p.calculus.proof_writing import explain_step
from d2p.prover import Result
from d2p.search.engines import ENGINES, open_engine
from d2p.views.replay import tableau_after
from explorer.charts import chart
from explorer.figures.tableau import tableau_figure
from explorer.text import clipped, headline, note, state_rows, table

MOST_STEPS_DRAWN = 3_000


def step_through(matrix: Matrix, result: Result, identity: int) -> None:
    assert result.proof is not None
    last = len(result.proof.steps)
    if last > MOST_STEPS_DRAWN:
        note(f"Tableaux of up to {MOST_STEPS_DRAWN:,} steps are drawn. This one is under Printed proof.")
        return
    key = f"step {identity} {hash(result.actions)}"
    step = st.session_state.setdefault(key, 1)
    with st.container(horizontal=True, vertical_alignment="center"):
        for name, target in (("First", 1), ("Back", step - 1), ("Next", step + 1), ("Last", last)):
            st.button(
                name,
                type="primary" if name == "Next" else "secondary",
                disabled=target == step or not 1 <= target <= last,
                on_click=st.session_state.__setitem__,
                args=(key, target),
            )
        if last > 1:
            st.slider("Step", 1, last, key=key, label_visibility="collapsed")
        follow = not st.toggle("Fit the whole tableau")
    shown = tableau_after(matrix, result, step)
    ending = " Every branch is closed." if step == last else ""
    note(f"Step {step} of {last}. {explain_step(shown, shown.steps[-1])}{ending}")
    chart(tableau_figure(shown, result.proof, follow), "tableau")


def step_by_hand(matrix: Matrix, identity: int) -> None:
    actions: list[int] = st.session_state.setdefault(f"actions {identity}", [])
    engine = open_engine(st.radio("Engine", list(ENGINES), horizontal=True), matrix)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices, buttons = st.container(), st.container(horizontal=True, width="content")
    # These two come first, so that a state too large to show can still be left.
    buttons.button("Undo", disabled=not actions, on_click=actions.__delitem__, args=(slice(-1, None),))
    buttons.button("Start again", disabled=not actions, on_click=actions.clear)
    engine.go_to(actions)
    state = engine.state()
    with choices.container(horizontal=True, vertical_alignment="bottom"):
        action = st.selectbox(
            "Legal actions",
            state.legal,
            format_func=lambda a: f"{a}. {clipped(matrix.describe(a), 300)}",
            key=f"action {identity} {actions}",
        )
        st.button("Apply", type="primary", disabled=action is None, on_click=actions.append, args=(action,))
    if state.proved:
        note(f"You proved it, and the checker agrees: {checked_proof(matrix, actions).status}.", "good")
    else:
        note(f"Now: {headline(matrix, state)}", "bad" if state.dead_end else "open")
    if actions:
        kernel = Kernel(matrix)
        kernel.go_to(actions)
        tableau = kernel.tableau()
        chart(tableau_figure(tableau, tableau), "by hand")
    if state.slots:
        table(state_rows(matrix, state))
