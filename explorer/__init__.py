"""The Streamlit explorer: thin screens over `d2p`, and figures that are pure functions."""
