"""Where jobs run: in processes of this machine, or on a Ray cluster."""

import os
from importlib.util import find_spec

from d2p.errors import InputError
from d2p.executor.base import Executor, Lost
from d2p.executor.local import LocalExecutor

__all__ = ["Executor", "Lost", "open_executor"]


def open_executor(workers: int | None = None, ray: str | None = None) -> Executor:
    """By default one local worker, or every core of the cluster at the address `ray`."""
    if ray is None:
        return LocalExecutor(workers or 1)
    if find_spec("ray") is None:
        raise InputError("--ray needs Ray: pip install 'd2p[ray]'")
    # Ray reads these as it is imported. Without the second, it swaps loopback for an outside address.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if ray.startswith(("127.", "localhost:", "[::1]:")):
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    from d2p.executor.cluster import RayExecutor

    return RayExecutor(ray, workers)
