"""numba's decorators, with a disk cache that notices a change in any compiled file."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Files that compile nothing, but whose constants are compiled in.
_CONSTANTS = ("calculus/layout.py", "calculus/prices.py")


def _cache_folder() -> str:
    # numba checks only a function's own file, and would miss a change in what it calls.
    package = Path(__file__).parent
    digest = hashlib.sha256(b"".join((package / file).read_bytes() for file in _CONSTANTS))
    for text in map(Path.read_bytes, sorted(package.rglob("*.py"))):
        digest.update(text if b"from d2p.compiled import" in text else b"")
    return str(user_cache_path("d2p") / "compiled" / digest.hexdigest()[:16])


_CACHE_FOLDER = _cache_folder()


def compiled(function: Function) -> Function:
    """A compiled function that Python calls."""
    folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE_FOLDER
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    finally:
        numba.config.CACHE_DIR = folder


def inlined(function: Function) -> Function:
    """Part of a hot loop: it allocates nothing, so it counts no references."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(_nrt=False, forceinline=True, **options)(function))


class _CompileNotice(event.Listener):
    given = False

    def on_start(self, event: event.Event) -> None:
        if not self.given:
            self.given = True
            print("% Compiling the kernel. This happens once.", file=sys.stderr, flush=True)

    def on_end(self, event: event.Event) -> None:
        pass


def announce_compilation() -> None:
    event.register("numba:compile", _CompileNotice())
