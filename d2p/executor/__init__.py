"""Where jobs run: in processes of this machine, or on a Ray cluster."""

from d2p.errors import InputError
from d2p.executor.base import Executor, Lost
from d2p.executor.local import LocalExecutor

__all__ = ["Executor", "Lost", "open_executor"]


def open_executor(workers: int | None = None, ray: str | None = None) -> Executor:
    """By default one local worker, or every core of the cluster at the address `ray`."""
    if ray is None:
        return LocalExecutor(workers or 1)
    from importlib.util import find_spec

    if find_spec("ray") is None:
        raise InputError("--ray needs Ray: pip install 'd2p[ray]'")
    from d2p.executor.cluster import RayExecutor

    return RayExecutor(ray, workers)
