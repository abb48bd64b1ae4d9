"""Workers as processes of this machine. One that dies is replaced, and the others never notice.

No library's pool is used, because each breaks a guarantee that the tests hold this one to:
- A worker's death costs only its own job. In concurrent.futures and loky it fails every running job.
- A worker, and any Prolog or E that it started, ends when its parent is killed. Those two and Pebble
  leave them running.
- The caller's script is not run again, as it is by every pool that spawns through multiprocessing.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import Pipe
from queue import LifoQueue
from typing import Any

from d2p.executor.base import Executor, WorkerDied
from d2p.system.threads import ONE_THREAD


class _Worker:
    """A process in a group of its own: Ctrl-C passes it by, and what it started ends with it."""

    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        self._work: bytes | None = None
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "d2p.executor.worker", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                start_new_session=True,
            )

    def run(self, work: bytes, job: object) -> Any:
        try:
            self._connection.send((None if work is self._work else work, job))
            self._work = work
            outcome, error = self._connection.recv()
        except EOFError, OSError:
            status = self.close()
            raise WorkerDied(signal.strsignal(-status) if status < 0 else f"exit status {status}") from None
        if error is not None:
            raise error
        return outcome

    def kill(self) -> None:
        if self._process.returncode is None:  # Once it is reaped, its number may be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> int:
        self.kill()
        self._connection.close()
        with self._process as process:
            return process.wait()


class LocalExecutor(Executor):
    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._idle: LifoQueue[_Worker | None] = LifoQueue()
        self._started: set[_Worker] = set()
        self._starting = threading.Lock()
        for _ in range(workers):
            self._idle.put(None)  # A place whose process starts with its first job.

    def _share(self, work: bytes) -> bytes:
        return work

    def _run(self, shared: bytes, job: object) -> Any:
        worker = self._idle.get()
        try:
            worker = worker or self._start()
            return worker.run(shared, job)
        except WorkerDied:
            with self._starting:
                self._started.discard(worker)
            worker = None
            raise
        finally:
            self._idle.put(worker)

    def _start(self) -> _Worker:
        with self._starting:
            if self._closed:
                raise WorkerDied("the executor was closed")
            self._started.add(worker := _Worker())
            return worker

    def _abandon_jobs(self) -> None:
        with self._starting:
            for worker in self._started:
                worker.kill()

    def close(self) -> None:
        super().close()
        while self._started:
            self._started.pop().close()
