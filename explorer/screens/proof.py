"""Prove a problem, and step through its tableau."""

import streamlit as st

from d2p.logic.printing import show_clause
from d2p.output import format_result
from d2p.search.names import PLANNERS
from explorer import session
from explorer.stepping import step_by_hand, step_through
from explorer.text import clipped, heading, note, table

_LONGEST_LISTING, _MOST_CLAUSES = 100_000, 5_000
_WITHOUT_PROOF = {
    "CounterSatisfiable": "a complete search ran dry, so the conjecture does not follow",
    "Satisfiable": "a complete search ran dry, so the formulas are consistent",
    "Timeout": "no proof in the time given",
}

source = session.source()
title, controls = st.columns([5, 4], vertical_alignment="bottom")
with title:
    heading(source.title, source.about)
with controls, st.form("search", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
    planner = st.selectbox(
        "Planner", list(PLANNERS), help="\n".join(f"- **{n}**: {a}" for n, a in PLANNERS.items())
    )
    seconds = st.number_input("Seconds", 0.1, 60.0, session.DEFAULT_SECONDS, 1.0, format="%.1f")
    st.form_submit_button("Prove")

matrix = session.matrix_of(source)
result = session.result_of(source, session.model_choice(), planner, seconds)
effort = f"{result.inferences:,} inferences in {result.seconds:.3f} s"
if result.proof:
    note(
        f"{result.status}: a proof of {len(result.proof.steps)} steps, passed by the checker. {effort}.",
        "good",
    )
else:
    note(
        f"{result.status}: {_WITHOUT_PROOF.get(result.status, 'this planner found no proof')}. {effort}.",
        "open",
    )

views = (
    ["Step through", "Try it yourself", "Problem", "Printed proof"]
    if result.proof
    else ["Problem", "Try it yourself"]
)
view = st.segmented_control("View", views, default=views[0], required=True, label_visibility="collapsed")
if view == "Step through":
    step_through(matrix, result, hash(source))
elif view == "Try it yourself":
    step_by_hand(matrix, hash(source))
elif view == "Problem":
    st.code(clipped(source.text, _LONGEST_LISTING), language=None, wrap_lines=True)
    clauses = matrix.form.clauses[:_MOST_CLAUSES]
    st.caption(
        f"Clausal form, with the conjecture negated: {len(clauses):,} of {len(matrix.form.clauses):,} clauses"
    )
    table([{"from": c.label, "clause": clipped(show_clause(c.literals, matrix.signature))} for c in clauses])
else:
    with st.container(horizontal=True):
        style = st.radio("Format", ["text", "tptp", "json"], horizontal=True, label_visibility="collapsed")
        printed = format_result(result, style)
        st.download_button("Download", printed, f"proof.{'txt' if style == 'text' else style}")
    st.code(clipped(printed, _LONGEST_LISTING), language=None, wrap_lines=True)
