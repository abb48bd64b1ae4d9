"""Launch a run and watch it. The run is a process of its own that writes files."""

from typing import Any

import streamlit as st

from d2p.errors import D2PError
from explorer import models
from explorer.memory import remembered
from explorer.text import heading
from explorer.training.launching import launch_form
from explorer.training.watching import VIEWS, confirm_deletion, watch
from explorer.widgets import switch, synced

NEW = "New run"

heading(
    "Training",
    "",
    "A {run} attempts a set of problems, and learns from its proofs. It is measured on {held-out} problems, "
    "beside the model that it started from.",
)
runs = models.runs()
memory: dict[str, Any] = remembered("training", {"run": None, "compared": [], "view": VIEWS[0]})
name = memory["run"] if memory["run"] in runs else next(iter(runs), None)
if name is not None:
    others = [other for other in runs if other != name]
    st.sidebar.selectbox("Run", list(runs), **synced("run", name, lambda run: memory.update(run=run)))
    compared = [other for other in memory["compared"] if other in others]
    chosen = synced("compared", compared, lambda names: memory.update(compared=names))
    st.sidebar.multiselect("Compare with", others, placeholder="Other runs", **chosen)
    chosen = synced("training view", memory["view"], lambda view: memory.update(view=view))
    switch("View", [*VIEWS, NEW], **chosen)

if name is None or memory["view"] == NEW:
    if started := launch_form():
        memory.update(run=started, view=VIEWS[0])
        st.rerun()
else:
    try:
        runs[name].status()
    except D2PError:
        if st.button("Delete"):  # A damaged run can be got rid of too.
            confirm_deletion(runs[name])
        raise
    watch({one: runs[one] for one in (name, *compared)}, memory["view"])
