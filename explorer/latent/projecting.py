"""Choosing a projection, and computing the slow ones."""

from collections.abc import Hashable

import numpy as np
import streamlit as st

from d2p.views.projection import METHODS, Projection, project
from explorer.jobs import MOST_SECONDS, Job, awaited
from explorer.place import here
from explorer.text import remark
from explorer.widgets import UNLABELLED, kept, switch

_DECIMALS = 6  # Finer than any axis that a projection keeps.


def projection_choice() -> tuple[str, int]:
    """The method and the dimensions."""
    method = st.selectbox("Projection", METHODS, width=100, **kept("method"), **UNLABELLED)
    return method, switch("Dimensions", [2, 3], format_func="{}D".format)


def projected(owner: Hashable, vectors: np.ndarray, method: str, dimensions: int) -> Projection | None:
    if method == "PCA":
        return project(vectors, method, dimensions)
    made, key = here().notes.setdefault("projections", {}), (owner, method, dimensions)
    if key not in made:
        remark(f"{method} keeps neighbours together better than PCA, and takes from seconds to minutes.")
        st.button(f"Compute {method}", type="primary", on_click=made.update, args=({key: None},))
        return None

    def work(job: Job[Projection]) -> Projection:
        def report(share: float) -> None:
            job.report(
                share, f"{method}: {'fitting' if share else 'preparing'}, {job.budget.seconds:.0f} s so far"
            )

        return project(vectors, method, dimensions, report)

    made[key] = made[key] or awaited("projection", key, work, MOST_SECONDS)
    return made[key]


def placed(points: np.ndarray, frame: np.ndarray) -> dict[str, object]:
    """For the cloud: its points, in a box that holds those of `frame`."""
    box = {"low": frame.min(0).tolist(), "high": frame.max(0).tolist()}
    return {"points": np.round(points.astype(float), _DECIMALS).tolist(), "frame": box}
