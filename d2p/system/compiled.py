"""numba's decorators, with a disk cache that is never stale, and that may be damaged or read-only.

numba's own cache watches only a function's own file, and so misses a change in what it calls and in
its constants. Here the key covers the function's module and all of D2P that it imports, however indirectly.
"""

import hashlib
import io
import pickle
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import environment, event, serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from d2p.paths import PACKAGE

_TOOLS = sys.implementation.cache_tag, numba.__version__, np.__version__
_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Parsing the files would slow every command's start. A test holds this pattern to what the parser finds.
_IMPORT = re.compile(r"^ *(?:from (d2p\S*) )?import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _source(module: str) -> str | None:
    path = PACKAGE.parent.joinpath(*module.split("."))
    files = (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file())
    return next((file.read_text("utf-8") for file in files), None)


@cache
def imported_by(module: str) -> frozenset[str]:
    """D2P's modules that it imports directly, also inside functions and for annotations alone."""
    modules = set[str]()
    for parent, listed in _IMPORT.findall(_source(module) or ""):
        for name in re.findall(r"\w[\w.]*", listed):
            if not parent:
                modules.add(name)
            elif _source(child := f"{parent}.{name}") is None:
                modules.add(parent)
            else:  # The root is left out, since it imports the whole package.
                modules |= {child, parent} - {"d2p"}
    return frozenset(name for name in modules if name.partition(".")[0] == "d2p")


@cache
def _sources_digest(module: str) -> str:
    reached = [module]
    for importer in reached:
        reached += imported_by(importer).difference(reached)
    return _digest([(name, _source(name)) for name in sorted(reached)])


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _layout(types: Iterable[Any]) -> list[object]:
    """numba prints a named tuple's type without its class's module or its fields."""
    return [
        (kind, getattr(kind, "instance_class", None), getattr(kind, "fields", None), _layout(kind))
        if isinstance(kind, numba.types.BaseTuple)
        else kind
        for kind in types
    ]


def _environment(module: str, constants: list[object], name: str) -> Any:
    """Compiled code never reads the globals of numba's array functions, and importing those loads scipy."""
    return environment._rebuild_env("numba" if module.startswith("numba.np.") else module, constants, name)


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return _environment if found is environment._rebuild_env else found


class _Cache(NullCache):
    """A file for each signature, led by its checksum. A damaged one is compiled and written again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        sources = _sources_digest(function.__module__)
        self._folder = user_cache_path("d2p") / "compiled" / f"{function.__module__}-{sources}"
        self._function = function

    def _file(self, signature: Any, context: Any) -> Path:
        captured = serialize.dumps([cell.cell_contents for cell in self._function.__closure__ or ()])
        line, processor = self._function.__code__.co_firstlineno, context.codegen().magic_tuple()
        key = _digest((line, captured, _layout(signature), processor, _TOOLS))
        return self._folder / f"{self._function.__name__}-{key}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports its whole compiler, a third of a command's start. This needs none."""
        rtsys.initialize(context)
        with suppress(OSError):
            stored = self._file(signature, context).read_bytes()
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(data).digest() == checksum:
                return CompileResult._rebuild(context, *_Unpickler(io.BytesIO(data)).load())
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        data = serialize.dumps(result._reduce())
        with suppress(OSError):  # Then every process compiles.
            self._folder.mkdir(parents=True, exist_ok=True)
            self._file(signature, result.target_context).write_bytes(hashlib.sha256(data).digest() + data)


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """A compiled function that Python calls."""
    dispatcher = numba.njit(nogil=True)(function)
    if _source(function.__module__) is not None:  # Otherwise nothing would show a change.
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


# Only compiled code calls it, and it allocates nothing, so it counts no references.
_INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy", "_nrt": False}


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Part of a hot loop."""
    return cast(Function, numba.njit(forceinline=True, **_INNER)(function))


def subroutine[Function: Callable[..., Any]](function: Function) -> Function:
    """As `inlined`, for a function with many callers and few arguments. It compiles much sooner.

    numba would compile it again for each constant and each width of integer that it is called with.
    """
    dispatcher = numba.njit(**_INNER)(function)
    plain = {int: numba.int64, bool: numba.boolean}
    declared = [plain.get(kind) for name, kind in function.__annotations__.items() if name != "return"]
    template_for = dispatcher.get_call_template

    def widened(arguments: Any, keywords: Any) -> Any:
        return template_for(
            [kind or given for kind, given in zip(declared, arguments, strict=True)], keywords
        )

    dispatcher.get_call_template = widened
    return cast(Function, dispatcher)


class _CompileNotice(event.Listener):
    """Names each folder of compiled code as its turn comes."""

    def __init__(self) -> None:
        self._named: set[str] = set()

    def on_start(self, event: event.Event) -> None:
        if not self._named:
            self._tell(
                "",
                f"% Compiling, for about a minute. Later runs load the result from {user_cache_path('d2p')}",
            )
        match event.data["dispatcher"].py_func.__module__.split("."):
            case ["d2p", _, folder, _, *_] if folder not in self._named:
                self._tell(folder, f"%   {folder.replace('_', ' ')}")

    def _tell(self, name: str, line: str) -> None:
        self._named.add(name)
        print(line, file=sys.stderr, flush=True)

    def on_end(self, event: event.Event) -> None:
        pass


def announce_compilation() -> None:
    event.register("numba:compile", _CompileNotice())
