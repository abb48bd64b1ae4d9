import os
import signal

# Before numpy and torch load: threads only fight over two cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from d2p.data import downloads
from d2p.model.networks import load_model
from d2p.search.warm_up import warm_up

pytest_plugins = ["tests.runs"]

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_kernel():
    warm_up()


@pytest.fixture(autouse=True)
def private_workspace(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("D2P_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path_factory.getbasetemp() / "no cache")
    monkeypatch.delenv("TPTP", raising=False)


@pytest.fixture(scope="session")
def model():
    return load_model()
