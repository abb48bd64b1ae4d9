"""The cache of compiled code, on three small modules that are added to a copy of the package."""

import os
import shutil
import subprocess
import sys

import pytest

from d2p.paths import PACKAGE
from d2p.system.compiled import imported_by
from tests.test_imports import SOURCES, imports_in

MODULES = {
    "constants": "STEP = 1\n",
    "between": "from d2p.probe.constants import STEP\n",
    "adding": """from d2p.system.compiled import compiled
from d2p.probe.between import STEP

@compiled
def add(pair):
    return pair.first + STEP
""",
}
# Root may write anywhere, so a hook stands in for permissions.
SCRIPT = """
import collections, os, sys

def refuse(event, arguments):
    writes = event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if writes and "read-only" in sys.argv:
        raise PermissionError(13, "Permission denied")

sys.addaudithook(refuse)
from d2p.probe.adding import add

Pair = collections.namedtuple("Pair", "second first" if "swapped" in sys.argv else "first second")
print(add(Pair(first=10, second=20)), "compiled" if add.stats.cache_misses else "loaded")
"""


@pytest.fixture
def run(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "d2p", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "d2p/probe").mkdir()
    for name, text in MODULES.items():
        (tmp_path / f"d2p/probe/{name}.py").write_text(text)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}

    def run(*words):
        command = [sys.executable, "-B", "-c", SCRIPT, *words]
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.stderr == ""
        return ran.stdout.strip()

    return run


def test_code_is_compiled_again_only_when_something_that_it_depends_on_changes(run, tmp_path):
    assert run() == "11 compiled"
    (tmp_path / "d2p/probe/unrelated.py").write_text(MODULES["adding"])
    assert run() == "11 loaded"
    (tmp_path / "d2p/probe/constants.py").write_text("STEP = 2\n")
    assert (run(), run("swapped")) == ("12 compiled", "12 compiled")


def test_a_damaged_file_is_compiled_again_and_mended(run, tmp_path):
    run()
    (file,) = (tmp_path / "cache").glob("d2p/compiled/*/*")
    whole = file.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]):
        file.write_bytes(damaged)
        assert run() == "11 compiled"
    assert run() == "11 loaded"


def test_a_cache_that_cannot_be_written_is_still_read(run):
    assert [run("read-only"), run(), run("read-only")] == ["11 compiled", "11 compiled", "11 loaded"]


def test_the_key_follows_every_import_that_the_parser_finds():
    for file, source in SOURCES.items():
        if file.startswith("d2p."):
            parsed = {name for name in imports_in(source) if name.split(".")[0] == "d2p"}
            assert parsed <= imported_by(file.removesuffix(".__init__")), file


def test_loading_the_engines_imports_no_scipy():
    script = "import sys, d2p; d2p.prove(d2p.parse('P')); print('scipy.linalg' in sys.modules)"
    *_, loaded = (subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2))
    assert loaded == "False\n"  # The first may have had to compile.


def test_after_the_warm_up_no_search_waits_for_compiled_code():
    script = """
import gc, numba, d2p
from d2p.data.sets import open_set

def loaded():
    functions = [one for one in gc.get_objects() if type(one) is numba.core.registry.CPUDispatcher]
    return {(function.__name__, len(function.signatures)) for function in functions if function.signatures}

d2p.prove(d2p.parse("P → P"))
before = loaded()
for file in open_set("examples").values():
    d2p.prove(file, inferences=200_000)
print(loaded() - before)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
