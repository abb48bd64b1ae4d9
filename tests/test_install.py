"""The wheel, in a new environment outside the checkout. It borrows only the other packages."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from d2p.paths import ROOT
from scripts.driving import chromium, new_tab, served
from tests.runs import TINY


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def contents(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*")}


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    """Root can write to a read-only folder, so afterwards it must also be unchanged."""
    home = tmp_path_factory.mktemp("installed")
    venv.create(home / "environment", symlinks=True)
    python = home / "environment" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", "--no-deps", "--no-index", wheel], check=True)
    (packages,) = (home / "environment").glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    before = contents(packages)
    subprocess.run(["chmod", "-R", "a-w", packages], check=True)
    # Compiling everything again takes over a minute, so only the model finder is left to compile.
    compiled, finder = user_cache_path("d2p") / "compiled", shutil.ignore_patterns("*finite_models*")
    shutil.copytree(compiled, home / "cache" / "d2p" / "compiled", ignore=finder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.delenv("PYTHONPATH", raising=False)
        yield python
    subprocess.run(["chmod", "-R", "u+w", packages], check=True)
    assert contents(packages) == before


@pytest.fixture
def d2p(python, tmp_path):
    def run(*arguments, **options):
        command = [python.with_name("d2p"), *arguments]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600, **options)
        assert ran.returncode == 0, ran.stderr
        return ran

    return run


def test_the_wheel_adds_one_top_level_package(wheel):
    tops = {Path(name).parts[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"d2p"}


def test_it_proves_an_example_with_the_shipped_model_and_compiles_only_once(d2p, python, tmp_path):
    where = subprocess.check_output(
        [python, "-c", "import d2p.paths as p; print(p.ROOT)"], cwd=tmp_path, text=True
    )
    assert where.startswith(str(python.parents[1]))
    first, second = (d2p("prove", "examples/sets/cantor", "--time", "5") for _ in range(2))
    assert ["Compiling" in ran.stderr for ran in (first, second)] == [True, False]
    assert "The proof is right" in d2p("check", "examples/sets/cantor", "-", input=first.stdout).stdout


def test_it_has_the_prolog_engine(d2p):
    assert "status Theorem" in d2p("prove", "examples/puzzles/socrates", "--planner", "leancop").stdout


def test_without_prolog_it_proves_and_says_what_the_prolog_engine_needs(d2p):
    bare = os.environ | {"PATH": os.devnull}
    assert "status Theorem" in d2p("prove", "examples/puzzles/socrates", env=bare).stdout
    with pytest.raises(AssertionError, match="apt install swi-prolog-nox"):
        d2p("prove", "examples/puzzles/socrates", "--planner", "leancop", env=bare)


def test_it_trains_on_from_the_shipped_model(d2p, tmp_path):
    (tmp_path / "tiny.toml").write_text(
        f'preset = "quick"\n{TINY}'.replace("meta_features = true", "world = true")
    )
    d2p(
        "train",
        "examples",
        "--preset",
        "tiny.toml",
        "--iterations",
        "1",
        "--model",
        "shipped",
        "--out",
        "run",
    )
    assert "status Theorem" in d2p("prove", "examples/puzzles/drinker", "--model", "run").stdout


def test_its_explorer_shows_a_proof(python, tmp_path):
    with served(tmp_path, "examples/puzzles/socrates", python=python) as address, chromium() as browser:
        (page := new_tab(browser)).goto(address)
        page.locator(".outline .line").first.wait_for()
        assert page.get_by_text("passed by the checker").is_visible()
