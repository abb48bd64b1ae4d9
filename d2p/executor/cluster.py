"""Workers as tasks on a Ray cluster. They need D2P installed, and share no file with this machine."""

import logging
import pickle
import socket
import sys
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ray

from d2p.errors import D2PError, InputError
from d2p.executor.base import Executor, WorkerDied
from d2p.executor.sources import Outgoing, ProblemSource

_POLL_SECONDS = 0.5


@lru_cache(2)
def _unpacked(work: ray.ObjectRef[bytes]) -> Any:
    return pickle.loads(ray.get(work))


@ray.remote(num_cpus=1, max_retries=0)  # The executor retries, and says so.
def _run_job(work: list[ray.ObjectRef[bytes]], job: bytes) -> Any:
    """Inside a list, the reference is passed as it is, so a worker fetches it only once."""
    return _unpacked(work[0])(pickle.loads(job))


class RayExecutor(Executor):
    def __init__(self, address: str, workers: int | None) -> None:
        _connect(address)
        if not (cores := int(ray.cluster_resources().get("CPU", 0))) and workers is None:
            ray.shutdown()
            raise InputError(
                f"the Ray cluster at {address} has no cores yet; give --workers to wait for some"
            )
        super().__init__(workers or cores)
        self._notices = redirect_stdout(sys.stderr)  # Ray prints the loss of a node among the results.
        self._notices.__enter__()

    def source(self, file: Path) -> ProblemSource:
        return Outgoing(file)

    def _share(self, work: bytes) -> ray.ObjectRef[bytes]:
        return ray.put(work)

    def _run(self, shared: ray.ObjectRef[bytes], job: object) -> Any:
        task = _run_job.remote([shared], pickle.dumps(job))
        try:
            while not ray.wait([task], timeout=_POLL_SECONDS)[0]:
                if self._closed:
                    raise WorkerDied("the executor was closed")
            return ray.get(task)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, ImportError):
                raise D2PError(f"every Ray node needs this version of D2P: {error.cause}") from None
            raise error.cause from None
        except ray.exceptions.RayError as error:
            raise WorkerDied(type(error).__name__) from None

    def _abandon_jobs(self) -> None:
        pass  # `_run` notices, and Ray ends a driver's tasks when it disconnects.

    def close(self) -> None:
        super().close()
        ray.shutdown()
        self._notices.__exit__(None, None, None)


def _connect(address: str) -> None:
    """Only ever joins a cluster: it starts none."""
    try:
        if address != "auto":  # Ray itself would go on trying for many minutes.
            place = urlsplit(f"//{address}")
            if not place.hostname or place.port is None or place.path:
                raise ValueError("give the head node's HOST:PORT, or auto")
            socket.create_connection((place.hostname, place.port), timeout=10).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot join the Ray cluster at {address}: {error}") from None
