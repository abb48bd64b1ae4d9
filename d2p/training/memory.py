"""How much memory this process holds, and giving back what it no longer needs."""

import ctypes
import gc
from time import monotonic

import psutil

_SECONDS_BETWEEN_COLLECTIONS, _COLLECTOR_SHARE = 30.0, 0.01
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
_next_collection = monotonic() + _SECONDS_BETWEEN_COLLECTIONS


def resident_megabytes() -> float:
    return round(psutil.Process().memory_info().rss / 2**20, 1)


def release_free_memory() -> None:
    """An iteration leaves cycles behind, too few to set the collector off. And batches come in every
    size, so glibc would keep what the largest one ever needed.
    """
    global _next_collection
    if (began := monotonic()) >= _next_collection:
        gc.collect()
        _next_collection = began + max(_SECONDS_BETWEEN_COLLECTIONS, (monotonic() - began) / _COLLECTOR_SHARE)
    if _trim is not None:
        _trim(0)
