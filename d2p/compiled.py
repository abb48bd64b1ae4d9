"""numba's decorators, with a disk cache that notices a change in any compiled file."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from d2p.paths import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])

# Files that compile nothing, but whose constants are compiled in.
_CONSTANTS = ("calculus/layout.py", "calculus/prices.py")


def _cache_folder() -> str:
    # numba checks only a function's own file, and would miss a change in what it calls.
    digest = hashlib.sha256(b"".join((PACKAGE / file).read_bytes() for file in _CONSTANTS))
    for text in map(Path.read_bytes, sorted(PACKAGE.rglob("*.py"))):
        digest.update(text if b"from d2p.compiled import" in text else b"")
    return str(user_cache_path("d2p") / "compiled" / digest.hexdigest()[:16])


_CACHE_FOLDER = _cache_folder()


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, a third of a command's start. This needs none."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def compiled(function: Function) -> Function:
    """A compiled function that Python calls."""
    dispatcher = numba.njit(nogil=True)(function)
    folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    with suppress(RuntimeError):  # No folder can be written, so every process compiles.
        dispatcher._cache = _Cache(function)
    numba.config.CACHE_DIR = folder
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Part of a hot loop: it allocates nothing, so it counts no references."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **options)(function))


class _CompileNotice(event.Listener):
    given = False

    def on_start(self, event: event.Event) -> None:
        if not self.given:
            self.given = True
            print(
                f"% Compiling, for up to a minute. Later runs load the result from {user_cache_path('d2p')}",
                file=sys.stderr,
                flush=True,
            )

    def on_end(self, event: event.Event) -> None:
        pass


def announce_compilation() -> None:
    event.register("numba:compile", _CompileNotice())
