"""The explorer's entry point. Streamlit runs it again on every click."""

import streamlit as st

from d2p.errors import D2PError
from d2p.paths import ASSETS
from explorer import sidebar
from explorer.text import note

PAGES = {
    "proof": "Proof",
    "search_tree": "Search tree",
    "latent_space": "Latent space",
    "dreams": "Dreams",
    "training": "Training",
}

st.set_page_config(page_title="D2P", page_icon=str(ASSETS / "icon.svg"), layout="wide")
st.html(ASSETS / "explorer.css")
page = st.navigation(
    [st.Page(f"screens/{name}.py", title=title) for name, title in PAGES.items()], position="top"
)
try:
    sidebar.draw()
    page.run()
except D2PError as error:
    note(f"{error.status}: {error}", "bad")
except OSError as error:
    note(str(error), "bad")
