"""What watching a search costs, in CPU time: `python -m scripts.speed.recording FILE...`.

Each problem is searched for the same inferences: plainly, recorded, and recorded while another thread asks
for the Search view's data as often as the explorer does. Of each, the fastest of a few runs counts.
"""

import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from d2p.budget import Budget
from d2p.logic.problem import Problem, load
from d2p.prover import Result, attempt
from d2p.search.planners import Planner, make_planner
from d2p.views.search_scene import Cursor, search_scene
from d2p.views.watched_search import WatchedSearch

_PLANNERS = ("auto", "priced", "paths", "saturation", "countermodels")
_INFERENCES, _RUNS, _REFRESH_SECONDS = 10_000_000, 4, 0.4


def plainly(problem: Problem, planner: Planner) -> Result:
    return attempt(problem.name, lambda _: problem, planner, Budget(inferences=_INFERENCES))


def watched(is_shown: bool, problem: Problem, planner: Planner) -> Result:
    search, has_ended = WatchedSearch(problem, planner), threading.Event()

    def show() -> None:
        while not has_ended.wait(_REFRESH_SECONDS) and is_shown:
            search_scene(search, Cursor())

    (page := threading.Thread(target=show)).start()
    result = search.run(Budget(inferences=_INFERENCES))
    has_ended.set()
    page.join()
    return result


def cpu_seconds(search: Callable[[], Result]) -> tuple[float, Result]:
    began, result = time.process_time(), search()
    return time.process_time() - began, result


def main() -> None:
    problems, ways = [*map(load, sys.argv[1:])], (plainly, partial(watched, False), partial(watched, True))
    print("| planner | plain, s | recorded | and shown |\n|---|---|---|---|")
    for name in _PLANNERS:
        make_planner(name, records=True)
        planner, totals = make_planner(name), [0.0] * len(ways)
        for problem in problems:
            runs = [[cpu_seconds(partial(way, problem, planner)) for way in ways] for _ in range(_RUNS)]
            if any(result.counters != runs[0][0][1].counters for run in runs for _, result in run):
                sys.exit(f"Watching changed the search of {problem.name} by {name}.")
            totals = [total + min(run[way][0] for run in runs) for way, total in enumerate(totals)]
        plain, *others = totals
        print(
            f"| {name} | {plain:.2f} | {' | '.join(f'{one / plain - 1:+.1%}' for one in others)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
