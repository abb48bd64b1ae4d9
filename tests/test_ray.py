import os
import shutil
import socket
import subprocess
import sys
import tempfile

import pytest

from d2p.data.examples import EXAMPLES
from d2p.measure.results import read_results
from d2p.paths import ROOT
from d2p.training.presets import load_preset
from d2p.training.run_folder import RunFolder
from tests.helpers import D2P, ENDLESS, run_d2p
from tests.runs import history, wait_until


@pytest.fixture
def cluster(monkeypatch):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Short enough for its sockets.
        monkeypatch.setenv("RAY_TMPDIR", folder)
        monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen([sys.executable, "-m", "tests.ray_cluster"], cwd=ROOT, **pipes) as process:
            process.address = process.stdout.readline().strip()
            assert process.address.startswith("127.0.0.1:")
            yield process
            process.communicate()


def test_a_cluster_trains_as_one_worker_does_and_evaluates_through_the_loss_of_a_node(
    cluster, tmp_path, problems, preset, trained
):
    ran = run_d2p(
        "train",
        problems,
        "--preset",
        preset,
        "--iterations=2",
        "--out=run",
        "--ray",
        cluster.address,
        cwd=tmp_path,
    )
    assert ran.returncode == 0, ran.stderr
    assert history(RunFolder(tmp_path / "run")) == history(
        trained("local", load_preset(preset, iterations=2))
    )

    # The set and the model go by relative paths, which lead nowhere for the cluster's workers.
    (folder := tmp_path / "set").mkdir()
    shutil.copy(EXAMPLES / "puzzles" / "socrates.p", folder / "axioms.ax")
    texts = {"a": "include('axioms.ax').", "b": "fof("} | {f"c{number:02}": ENDLESS for number in range(12)}
    for name, text in texts.items():
        (folder / f"{name}.p").write_text(text)
    out, options = tmp_path / "out.jsonl", ["--time=1", "--model=run", "--ray", cluster.address]
    command = [*D2P, "eval", "set", "--out", out, *options]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: out.exists() and len(read_results(out)) >= 3, process)
        print("lose a node", file=cluster.stdin)
        assert cluster.stdout.readline() == "lost\n"
        complaints = process.communicate(timeout=300)[1]
    assert process.returncode == 0 and "A worker died" in complaints, complaints
    statuses = [(record["problem"], record["status"]) for record in read_results(out)]
    assert statuses == list(zip(texts, ["Theorem", "SyntaxError", *["Timeout"] * 12], strict=True))


def test_an_address_with_no_cluster_is_refused_before_a_run_is_made(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = run_d2p("train", "sets", "--out=run", f"--ray=127.0.0.1:{deaf.getsockname()[1]}", cwd=tmp_path)
    assert (ran.returncode, "cannot join the Ray cluster" in ran.stderr, os.listdir(tmp_path)) == (
        1,
        True,
        [],
    )
