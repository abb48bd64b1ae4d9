"""Long work in a thread, with its progress on the page and a button that cancels it."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from d2p.budget import Budget
from d2p.errors import D2PError, OutOfTime
from explorer.text import note

USUAL_SECONDS, MOST_SECONDS = 600.0, 3600.0
_PATIENCE_SECONDS, _POLL_SECONDS = 0.75, 0.3


class Job[Made]:
    """The work reads the clock through `budget`, which runs out after `seconds`, or on cancelling."""

    def __init__(self, key: Hashable, work: Callable[[Job[Made]], Made], seconds: float) -> None:
        self.key, self.seconds, self.budget, self.cancelled = key, seconds, Budget(seconds), False
        self.progress: Callable[[], tuple[float, str]] = lambda: (0.0, "Starting")
        self.on_cancel: Callable[[], None] = lambda: None
        self.made: Made | None = None
        self.so_far: Any = None  # What the work lets a page look at meanwhile.
        self.error: Exception | None = None
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self.thread.start()

    def spend(self, seconds: float, inferences: int | None = None) -> Budget:
        """Starts the clock anew, for the part of the work that the user has set limits on."""
        self.budget = Budget(seconds, inferences)
        if self.cancelled:
            self.cancel()
        return self.budget

    def report(self, share: float, text: str) -> None:
        self.progress = lambda: (share, text)
        self.budget.check_time()

    def cancel(self) -> None:
        if self.thread.is_alive():
            self.cancelled, self.budget.deadline = True, -math.inf
            self.on_cancel()

    def _run(self, work: Callable[[Job[Made]], Made]) -> None:
        try:
            self.made = work(self)
        except Exception as error:  # It is raised again on the page.
            self.error = None if self.cancelled and isinstance(error, D2PError | OSError) else error


def _cancel_all(jobs: dict[str, Job[Any]]) -> None:
    for job in jobs.values():
        job.cancel()


@st.cache_resource(scope="session", on_release=_cancel_all, show_spinner=False)
def _jobs() -> dict[str, Job[Any]]:
    return {}


def job_for[Made](
    name: str, key: Hashable, work: Callable[[Job[Made]], Made], seconds: float = USUAL_SECONDS
) -> Job[Made]:
    """A tab has one job of each name. A new key cancels the one before, and so does closing the tab."""
    jobs = _jobs()
    if (job := jobs.get(name)) is None or job.key != key:
        forget(name)
        job = jobs[name] = Job(key, work, seconds)
        job.thread.join(_PATIENCE_SECONDS)  # A later run of the page may forget it meanwhile.
    return job


def forget(name: str) -> None:
    if job := _jobs().pop(name, None):
        job.cancel()


def is_done(job: Job[Any], name: str) -> bool:
    """Shows the progress until it is, and then draws the page again."""
    if job.thread.is_alive():
        _watch(job, name)
        return False
    if job.error and not isinstance(job.error, OutOfTime):
        raise job.error
    return True


def awaited[Made](
    name: str, key: Hashable, work: Callable[[Job[Made]], Made], seconds: float = USUAL_SECONDS
) -> Made | None:
    """What the work made. Until then, its progress; or if it was stopped, a way to start again."""
    job = job_for(name, key, work, seconds)
    if not is_done(job, name):
        return None
    if job.made is None:
        note("Cancelled." if job.cancelled else f"Stopped at its limit of {job.seconds:g} seconds.", "open")
        st.button("Start again", key=f"restart {name}", on_click=forget, args=(name,))
    return job.made


@st.fragment(run_every=_POLL_SECONDS)
def _watch(job: Job[Any], name: str) -> None:
    if not job.thread.is_alive():
        st.rerun()
    share, text = job.progress()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(max(0.0, min(1.0, share)), text)
        st.button("Cancel", key=f"cancel {name}", on_click=job.cancel, disabled=job.cancelled)
