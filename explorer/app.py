"""The explorer's entry point. Streamlit runs it again on every click."""

import streamlit as st

from d2p.export.bundling import style
from d2p.paths import ASSETS
from explorer import models, sidebar
from explorer.address import keep_address
from explorer.text import errors_as_notes

PAGES = {
    "proof": "Proof",
    "search_tree": "Search tree",
    "latent_space": "Latent space",
    "dreams": "Dreams",
    "training": "Training",
    "benchmarks": "Benchmarks",
    "lab": "Lab",
}

st.set_page_config(
    page_title="D2P", page_icon=str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=260
)
st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"))
st.html(f"<style>{style()}{(ASSETS / 'explorer.css').read_text('utf-8')}</style>")
page = st.navigation(
    [st.Page(f"screens/{name}.py", title=title) for name, title in PAGES.items()], position="top"
)
address = st.container(key="address")
with errors_as_notes():
    with st.sidebar:
        sidebar.draw()
    page.run()
with address:
    keep_address()
models.preload_torch()
