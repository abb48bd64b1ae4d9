"""Each feature as a command, from the start of its process to its end."""

import sys
import tempfile
from subprocess import DEVNULL, PIPE

import psutil

from scripts.speed.meter import Cost, cost_of
from scripts.speed.workloads import INFERENCES, SIMULATIONS, Workload


def commands(work: Workload, out: str) -> dict[str, list[object]]:
    return {
        "prove": ["prove", work.problem],
        "outline": ["prove", work.problem, "--text"],
        "textbook": ["prove", work.file("textbook")],
        "convert": ["convert", work.file("textbook")],
        "typed": ["prove", work.file("typed"), "--text"],
        "question": ["prove", work.file("question"), "--text"],
        "countermodel": ["prove", work.file("countermodel"), "--planner", "countermodels", "--text"],
        "large_theory": ["prove", work.file("large")],
        "serve": ["serve", work.file("theory")],
        "steer": ["prove", work.problem, "--without", "a3", "--lemma", work.lemma],
        "check": ["check", work.problem, work.proof],
        "tree_search": ["prove", work.problem, "--planner", "mcts", "--simulations", SIMULATIONS],
        "evaluate": ["eval", work.problems, "--inferences", INFERENCES, "--out", f"{out}/results.jsonl"],
        "train": ["train", work.problems, "--preset", "quick", "--iterations", 1, "--out", out],
        "report": ["report", work.problems, "--problems", work.reported],
        "lab": ["lab", "bandits", "--rounds", work.rounds],
        "generate": ["data", "generate", "sets", "--count", 3 * work.set_size, "--out", out],
    }


def measure(feature: str, work: Workload) -> Cost | None:
    if (arguments := commands(work, tempfile.mkdtemp(dir=work.folder)).get(feature)) is None:
        return None
    command = [sys.executable, "-m", "d2p", *map(str, arguments)]
    with psutil.Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, text=True) as process:

        def wait() -> None:
            errors = process.communicate(work.requests)[1]
            if process.returncode:
                raise RuntimeError(f"{' '.join(command)} failed: {errors}")

        return cost_of(wait, process)
