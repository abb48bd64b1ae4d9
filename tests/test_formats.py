"""What each format version stored still opens. `tests/formats` keeps one small case of each."""

import shutil
import subprocess
import sys

import pytest

import d2p
from d2p.data.sets import open_set
from d2p.engines.tableau.episodes import checked_proof
from d2p.model import checkpoint
from d2p.paths import ROOT
from d2p.proof.json_format import format_version
from d2p.training import run_folder
from d2p.training.launch import change_plan
from d2p.training.loop import Trainer
from d2p.training.run_folder import RunFolder
from tests.helpers import matrix_of

FORMATS = ROOT / "tests" / "formats"
RUNS = [FORMATS / f"run-{version}" for version in range(1, run_folder.FORMAT_VERSION + 1)]


@pytest.fixture(params=RUNS, ids=lambda path: path.name)
def run(request, tmp_path):
    return RunFolder(shutil.copytree(request.param, tmp_path / "run"))


@pytest.mark.parametrize("style", ["tptp", "json"])
@pytest.mark.parametrize(("version", "problem"), [(1, "problem.p"), (2, "diamonds.p"), (3, "lemmas.p")])
def test_a_stored_proof_is_still_accepted(version, problem, style):
    proof = d2p.check(d2p.load(FORMATS / problem), (FORMATS / f"proof-{version}.{style}").read_text())
    assert (proof.status, format_version(proof)) == ("Theorem", version)


@pytest.mark.parametrize("style", ["tptp", "json"])
@pytest.mark.parametrize("problem", ["typed.p", "textbook.txt"])
def test_a_stored_answer_to_a_typed_or_textbook_question_is_still_accepted(problem, style):
    stored = (FORMATS / f"proof-3-{problem.partition('.')[0]}.{style}").read_text("utf-8")
    assert "answers" in stored and d2p.check(d2p.load(FORMATS / problem), stored).status == "Theorem"


@pytest.mark.parametrize("planner", ["auto", "priced", "mcts"])
@pytest.mark.parametrize("version", range(1, checkpoint.FORMAT_VERSION + 1))
def test_a_stored_checkpoint_still_proves(version, planner):
    model = FORMATS / f"checkpoint-{version}"
    assert d2p.prove(FORMATS / "problem.p", planner=planner, model=model, inferences=5_000).proof


def test_a_stored_run_opens_whole_and_resumes(run, executor):
    metrics, proofs, files = run.metrics(), run.proofs(), open_set(run.plan().problems)
    assert (run.status().state, run.status().step, max(run.checkpoints())) == ("finished", 4, 4)
    assert len({proof.key for proof in proofs}) == metrics[-1]["proofs"] > 0
    assert all(checked_proof(matrix_of(d2p.load(files[p.problem])), p.actions) for p in proofs)
    change_plan(run, iterations=3)
    Trainer(run, executor).train()
    *old, new = run.metrics()
    assert (old, run.proofs()[: len(proofs)]) == (metrics, proofs)
    assert new["step"] == 6 and new["problems_chosen"] == old[-1]["problems_chosen"] + 8
    assert new["proofs"] >= old[-1]["proofs"] and new["attempts"] >= old[-1]["attempts"] > 0


def test_watching_a_run_needs_no_torch(run):
    script = """import sys
from d2p.training.run_folder import RunFolder
run = RunFolder(sys.argv[1])
run.status(), run.metrics(), run.proofs(), run.checkpoints(), run.reconstructions()
assert "torch" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script, run.path], check=True)


def newer(data):
    return data.replace(b'"format_version": ', b'"format_version": 9')


def cut_short(data):
    return data[: len(data) * 2 // 5] + b"\n"


def one_bit_flipped(data):
    return data[:-8] + bytes([data[-8] ^ 1]) + data[-7:]


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("run.json", newer, "has format version 9"),
        ("model.json", newer, "has format version 9"),
        *[(name, cut_short, "is damaged") for name in ("run.json", "model.json", "model.safetensors")],
        *[
            (name, cut_short, "is damaged")
            for name in ("trainer.safetensors", "proofs.jsonl", "metrics.jsonl")
        ],
        *[
            (f"{name}.safetensors", one_bit_flipped, "is damaged: its checksum")
            for name in ("model", "trainer")
        ],
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_as_it_is(tmp_path, executor, name, damage, cause):
    file = shutil.copytree(RUNS[-1], tmp_path / "run") / name
    file.write_bytes(damaged := damage(file.read_bytes()))
    with pytest.raises(d2p.D2PError, match=f"{name} {cause}"):
        checkpoint.read_checkpoint(file.parent)
        Trainer(RunFolder(file.parent), executor)
    assert file.read_bytes() == damaged
