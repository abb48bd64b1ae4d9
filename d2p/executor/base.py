"""What every executor does: run each job until it has one result, whatever happens to the workers."""

import logging
import pickle
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Self

from d2p.executor.sources import ProblemSource

ATTEMPTS = 3
_POLL_SECONDS = 0.2
log = logging.getLogger(__name__)


class WorkerDied(Exception):
    pass


class Lost(NamedTuple):
    """The outcome of a job that no worker survived."""

    cause: str


class Executor(ABC):
    def __init__(self, workers: int) -> None:
        self.workers, self.deaths, self._closed = workers, 0, False
        self._threads = ThreadPoolExecutor(workers)  # Each waits for one job at a time.

    def map[Job, Outcome](
        self,
        work: Callable[[Job], Outcome],
        jobs: Iterable[Job],
        while_waiting: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Job, Outcome | Lost]]:
        """Starts the jobs at once, and yields each exactly once, in the order in which they end.

        `work` is pickled now, and a worker receives it once, so it may be large and may cache.
        `while_waiting` is called often, and may raise to give up.
        """
        shared = self._share(pickle.dumps(work))
        return _as_they_end(
            {self._threads.submit(self._attempt, shared, job): job for job in jobs}, while_waiting
        )

    def preload(self, module: str) -> None:
        """Has the workers import a slow module now, while the caller does something else."""
        self.map(_import, [module] * self.workers)

    def source(self, file: Path) -> ProblemSource:
        """A problem file in the form in which a job can hold it."""
        return ProblemSource(file)

    def _attempt(self, shared: Any, job: object) -> Any:
        for _ in range(ATTEMPTS):
            try:
                return self._run(shared, job)
            except WorkerDied as death:
                if self._closed:
                    raise
                self.deaths, cause = self.deaths + 1, str(death)
                log.warning("A worker died (%s); its job goes to another.", cause)
        return Lost(f"{ATTEMPTS} workers died on it; the last: {cause}")

    @abstractmethod
    def _share(self, work: bytes) -> Any:
        """Makes pickled work available to the workers."""

    @abstractmethod
    def _run(self, shared: Any, job: object) -> Any:
        """Raises what the job raised, or WorkerDied."""

    @abstractmethod
    def _abandon_jobs(self) -> None:
        """Makes every `_run` return soon."""

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._abandon_jobs()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _import(module: str) -> None:
    import_module(module)


def _as_they_end[Outcome, Job](
    jobs: dict[Future[Outcome], Job], while_waiting: Callable[[], None]
) -> Iterator[tuple[Job, Outcome]]:
    ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
    for future in jobs:
        future.add_done_callback(ended.put)
    while jobs:
        while_waiting()
        try:
            future = ended.get(timeout=_POLL_SECONDS)
        except Empty:
            continue
        yield jobs.pop(future), future.result()
