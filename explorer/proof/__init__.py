"""The Proof page's parts: the search, and one module for each view."""
