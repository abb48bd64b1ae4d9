"""Wall time, and the most memory that a process and those it started held at once."""

import threading
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

import psutil

_POLL_SECONDS = 0.05


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.{3 if self.seconds < 0.1 else 2}f} s, {self.megabytes:,.0f} MB"


def cost_of(work: Callable[[], object], process: psutil.Process) -> Cost:
    seen, is_done = [0], threading.Event()

    def look() -> None:
        with suppress(psutil.Error):  # One of them has just ended.
            seen.append(sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))

    def watch() -> None:
        while not is_done.wait(_POLL_SECONDS):
            look()

    threading.Thread(target=watch, daemon=True).start()
    began = perf_counter()
    try:
        work()
        seconds = perf_counter() - began
    finally:
        is_done.set()
    look()
    return Cost(seconds, max(seen) / 2**20)
