"""Dreams beside reality: of steps in a tableau, or of the course of a whole search."""

import streamlit as st

from explorer import library, models
from explorer.dreams import course, steps
from explorer.text import heading
from explorer.widgets import switch

VIEWS = {"Steps": steps, "Whole search": course}

with st.sidebar:
    view = VIEWS[switch("Dream of", list(VIEWS), label_visibility="visible")]
heading(*library.title_and_story(), view.ABOUT)
models.torch_ready()
view.draw()
