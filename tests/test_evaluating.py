"""Evaluations in the background, as the explorer starts them and finds them again."""

import os
import signal
import time

import pytest

from d2p.cli.main import main
from d2p.errors import InputError
from d2p.measure.conditions import Conditions
from d2p.system.files import as_lines
from d2p.system.workspace import results_folder
from d2p.views.evaluating import Evaluation, launches
from tests.helpers import ENDLESS
from tests.pages import click, drawn, on_page

LONG = [Conditions("unguided", time=600.0)]


def problems(folder):
    folder.mkdir(parents=True)
    (folder / "endless.p").write_text(ENDLESS)
    return str(folder)


def ended(launched):
    while launched.is_running:
        time.sleep(0.05)
    return launched


@pytest.fixture(autouse=True)
def nothing_left_running():
    yield
    for launched in launches():
        launched.stop()


def test_an_explorer_that_did_not_start_an_evaluation_shows_it_and_stops_it(tmp_path):
    evaluation = Evaluation(problems(tmp_path / "hard"), LONG)
    launched = evaluation.start()
    app = on_page("benchmarks", problem="puzzles/socrates")
    assert app.get("progress")[0].proto.text == "Evaluating: 0 of 1 attempts"
    with pytest.raises(InputError, match="being evaluated"):
        evaluation.start()
    click(app, "Stop")
    assert not ended(launched).failure
    assert "failed" not in drawn(app) and not app.get("progress")


def test_a_failure_has_its_cause_and_never_a_progress_bar(tmp_path):
    folder = problems(tmp_path / "hard")
    killed = Evaluation(folder, LONG).start()
    os.killpg(killed.process_group, signal.SIGKILL)
    assert "was killed" in ended(killed).failure
    failed = ended(Evaluation(folder, [Conditions(model=str(tmp_path / "gone"))]).start())
    with failed.files[0].with_suffix(".log").open("a") as log:
        log.write("auto:  50%|#####     | 1/2 [00:01<00:01]\n")
    assert failed.failure.startswith("d2p: ") and "gone" in failed.failure


def test_sets_of_one_name_keep_their_results_apart(tmp_path):
    first, second, third = (problems(tmp_path / place / "problems") for place in ("A", "B", "other/B"))
    record = {"problem": "endless", "status": "Timeout", "seconds": 1, "file": f"{first}/endless.p"}
    (results_folder() / "problems").mkdir(parents=True)
    (results_folder() / "problems" / "earlier.jsonl").write_bytes(as_lines([record]))
    Evaluation(second, LONG).start().stop()
    folders = [Evaluation(name, LONG).files[0].parent.name for name in (first, second, third)]
    assert folders == ["problems", "B-problems", "B-problems-2"]


def test_the_terminal_keeps_them_apart_too_and_goes_on_with_a_set_that_has_moved(tmp_path):
    def evaluated(folder):
        assert not main(["eval", str(folder), "--planner", "unguided", "--inferences", "10"])
        return sorted(file.parent.name for file in results_folder().glob("*/*.jsonl"))

    first, second = (problems(tmp_path / place / "problems") for place in "AB")
    assert evaluated(first) == ["problems"]
    assert evaluated(second) == evaluated(first) == evaluated(second) == ["B-problems", "problems"]
    assert evaluated((tmp_path / "A").rename(tmp_path / "C") / "problems") == ["B-problems", "problems"]
