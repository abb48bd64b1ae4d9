"""Who is training a run, how that process is asked to stop, and how it ended."""

import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

from d2p.errors import D2PError
from d2p.system.files import as_json, exclusively, is_held, write_atomically

LOG_FILE, LOCK_FILE = "log.txt", "lock"
_STARTING_SECONDS = 30

RunState = Literal["new", "starting", "training", "stopping", "stopped", "finished", "failed"]


class RunControl:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stop_file, self._lock_file, self._state_file = (
            path / "stop",
            path / LOCK_FILE,
            path / "state.json",
        )

    def state(self, has_begun: bool) -> tuple[RunState | None, str]:
        """And the cause of a failure. None if no process has noted one."""
        is_running, noted = self.is_running, self._noted_state()
        state: RunState | None = noted.get("state")
        is_running = is_running or (state == "training" and self.is_running)  # It may have just begun.
        if is_running or (state == "starting" and time.time() < noted["time"] + _STARTING_SECONDS):
            return "stopping" if self.stop_requested else "training" if has_begun else "starting", ""
        if state == "starting":
            return "failed", f"its process did not start; see {self.path / LOG_FILE}"
        if state == "training":
            return "failed", "its process was killed, perhaps for lack of memory. It can be resumed"
        return state, noted.get("cause", "")

    def _noted_state(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._state_file.read_bytes()))
        except OSError, ValueError, TypeError:
            return {}

    def note_state(self, state: RunState, cause: str = "") -> None:
        write_atomically(self._state_file, as_json({"state": state, "cause": cause, "time": time.time()}))

    def locked(self) -> AbstractContextManager[None]:
        return exclusively(self._lock_file, f"{self.path} is already being trained by another process")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Held while training. A failure's cause is noted for whoever watches."""
        with self.locked():
            try:
                if self._noted_state().get("state") == "training":
                    self.clear_stop()  # It was meant for a process that was killed.
                self.note_state("training")
                yield
            except Exception as error:
                is_plain = isinstance(error, D2PError | OSError)
                with suppress(OSError):
                    self.note_state("failed", str(error) if is_plain else repr(error))
                raise
            finally:
                self.clear_stop()

    @property
    def is_running(self) -> bool:
        return is_held(self._lock_file)

    @property
    def stop_requested(self) -> bool:
        return self._stop_file.exists()

    def request_stop(self) -> None:
        self._stop_file.touch()

    def clear_stop(self) -> None:
        self._stop_file.unlink(missing_ok=True)
