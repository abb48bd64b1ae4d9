"""A local worker's process. It answers jobs over a connection, and ends when its parent does."""

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NoReturn


def _end() -> NoReturn:
    os.killpg(0, signal.SIGKILL)  # The group also holds any Prolog or E that this process started.
    raise SystemExit


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # The parent never writes: this returns when it is gone.
    _end()


def _serve(connection: Connection) -> None:
    work = None
    while True:
        new_work, job = connection.recv()
        try:
            work = work if new_work is None else pickle.loads(new_work)
            assert work is not None
            connection.send((work(job), None))
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            connection.send((None, error))


if __name__ == "__main__":
    gc.set_threshold(200_000, 50, 100)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        _serve(Connection(int(sys.argv[1])))
    _end()
