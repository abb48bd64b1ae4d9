"""The time and the inferences that one attempt at one problem may spend."""

import math
from time import perf_counter

from d2p.errors import OutOfTime


class Budget:
    """Starts running when made. Every long loop calls `check_time`, so no signal is needed."""

    def __init__(self, seconds: float | None = None, inferences: int | None = None) -> None:
        self.started = perf_counter()
        self.deadline = math.inf if seconds is None else self.started + seconds
        self.inference_limit = 2**62 if inferences is None else inferences
        self.inferences = 0
        self.uncounted = 0.0  # Further work, in inferences' worth. A schedule minds it; the limit does not.
        self.uncounted_limit = math.inf  # Where the slice that is under way must pause.
        self._whole: Budget | None = None

    @property
    def seconds(self) -> float:
        return perf_counter() - self.started

    @property
    def seconds_left(self) -> float:
        return self.deadline - perf_counter()

    @property
    def inferences_left(self) -> int:
        return self.inference_limit - self.inferences

    def part(self, seconds: float | None = None, inferences: int | None = None) -> Budget:
        """Limits of its own, but it runs out of time with this one, also if this one is cut short later."""
        part = Budget(seconds, inferences)
        part.deadline, part._whole = min(part.deadline, self.deadline), self
        return part

    def check_time(self) -> None:
        if self._whole:
            self._whole.check_time()
        if perf_counter() > self.deadline:
            raise OutOfTime("the time ran out")


UNLIMITED = Budget()
