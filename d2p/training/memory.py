"""How much memory this process holds, and giving back what it no longer needs."""

import ctypes
import resource
import sys
from pathlib import Path


def resident_megabytes() -> float:
    """Where the system does not tell the present figure, the peak stands in for it."""
    try:
        pages = int(Path("/proc/self/statm").read_text().split()[1])
    except OSError:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return round(peak / (2**20 if sys.platform == "darwin" else 2**10), 1)
    return round(pages * resource.getpagesize() / 2**20, 1)


def release_free_memory() -> None:
    """Batches come in every size, and glibc would keep what the largest one ever needed."""
    if (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)) is not None:
        trim(0)
