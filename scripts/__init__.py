"""Scripts for developers, run from the repository's root as `python -m scripts.NAME`."""
