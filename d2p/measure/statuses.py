"""No wrong status: `auto`, its planners and each of their strategies, against the problems' headers.

Only this benchmark reads a header. A search gets the clauses, as it always does.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from d2p.budget import Budget
from d2p.engines.interface import Engine, Policy, Refuted, Satisfied, Scheduler, Strategy
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import Inappropriate, LimitExceeded, OutOfTime
from d2p.executor import Executor, Lost
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import parse, read_file
from d2p.measure.results import VERDICTS
from d2p.search.planners import Planner, make_planner
from d2p.search.premise_selection import with_selections
from d2p.search.registry import PLANNERS
from d2p.system.progress import progress_bar

_HEADER_STATUS = re.compile(r"^%\s*Status\s*:\s*(\w+)", re.MULTILINE)
_READING_SECONDS = 30
_COLUMNS = ("proved", "disproved", "undecided", "errors", "wrong")


class Answer(NamedTuple):
    search: str
    verdict: str  # One of the first four columns.
    message: str = ""


class Answers(NamedTuple):
    header: str | None
    answers: list[Answer]  # None at all, if the problem is in another language or too large.


class _PricedOnce(Policy):
    """Twenty searches of a problem want the same prices, which take longer to set than a brief search."""

    def __init__(self, policy: Policy) -> None:
        self._policy, self._known = policy, dict[tuple[str, str], Any]()

    def connection_prices(self, matrix: Matrix, budget: Budget) -> Any:
        return self._ask(self._policy.connection_prices, matrix, budget)

    def instance_prices(self, matrix: Matrix, budget: Budget) -> Any:
        return self._ask(self._policy.instance_prices, matrix, budget)

    def clause_prices(self, matrix: Matrix, budget: Budget) -> Any:
        return self._ask(self._policy.clause_prices, matrix, budget)

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        return self._policy.scheduler(matrix, strategies)

    def _ask(self, method: Callable[[Matrix, Budget], Any], matrix: Matrix, budget: Budget) -> Any:
        if (key := (method.__name__, matrix.checksum)) not in self._known:
            self._known[key] = method(matrix, budget)
        return self._known[key]


class Examiner:
    """Reads a problem once, and gives each search a budget of its own."""

    def __init__(self, inferences: int, seconds: float, model: str | None) -> None:
        self._inferences, self._seconds, self._model = inferences, seconds, model

    @cached_property
    def planners(self) -> list[Planner]:
        """Each as `auto` has it: with its selections of axioms, if it searches those there."""
        planners = [make_planner("auto", self._model)]
        for name, entry in PLANNERS.items():
            if entry.in_auto:
                planner = make_planner(name, self._model)
                selecting = planner._replace(strategies=partial(with_selections, entry.strategies))
                planners.append(selecting if entry.in_auto.on_selections else planner)
        return planners

    def __call__(self, file: Path) -> Answers:
        try:
            text, budget = read_file(file), Budget(_READING_SECONDS)
            problem = parse(text, str(file), file.parent, budget)
            matrix = Matrix(clausal_form(problem, budget=budget), budget)
        except Inappropriate, LimitExceeded, OutOfTime:
            return Answers(None, [])
        except Exception as error:
            return Answers(None, [Answer("reading", "errors", repr(error))])
        header = _HEADER_STATUS.search(text)
        policy, answers = _PricedOnce(self.planners[0].setup.policy.for_problem(matrix)), list[Answer]()
        for planner in self.planners:
            answers += self._answers(planner._replace(setup=replace(planner.setup, policy=policy)), matrix)
        return Answers(header[1] if header else None, answers)

    def _answers(self, planner: Planner, matrix: Matrix) -> Iterator[Answer]:
        names: list[str] = []

        def whole(budget: Budget) -> Engine:
            names.extend(strategy.name for strategy in planner.strategies(matrix, planner.setup, budget))
            return planner.start(matrix, budget)

        def alone(place: int, budget: Budget) -> Engine:
            """Listed anew, since strategies that are listed together may share what they find."""
            return planner.strategies(matrix, planner.setup, budget)[place].start(budget)

        yield self._answer(planner.name, whole, matrix)
        if names != [planner.name]:
            for place, name in enumerate(names):
                yield self._answer(f"{planner.name} / {name}", partial(alone, place), matrix)

    def _answer(self, search: str, start: Callable[[Budget], Engine], matrix: Matrix) -> Answer:
        budget = Budget(self._seconds, self._inferences)
        try:
            match start(budget).finish(budget):
                case Refuted() as refuted:
                    refuted.checked(matrix)  # With no limit, which could hide a rejection.
                    return Answer(search, "proved")
                case Satisfied():
                    return Answer(search, "disproved")
        except LimitExceeded, OutOfTime:
            pass
        except Exception as error:
            return Answer(search, "errors", repr(error))
        return Answer(search, "undecided")


def examine(problems: dict[str, Path], examiner: Examiner, executor: Executor) -> dict[str, Any]:
    found = {}
    with progress_bar("statuses", len(problems), " problems") as bar:
        for file, answers in executor.map(examiner, problems.values()):
            if isinstance(answers, Lost):
                answers = Answers(None, [Answer("workers", "errors", answers.cause)])
            found[file] = answers
            bar.update()
    return judged({name: found[file] for name, file in problems.items()})


def judged(found: dict[str, Answers]) -> dict[str, Any]:
    """Where no header gives a status, a checked proof does."""
    counts = defaultdict[str, Counter[str]](Counter)
    faults: dict[str, list[dict[str, str]]] = {"wrong": [], "errors": []}
    for problem, (header, answers) in found.items():
        truth, witness = VERDICTS.get(header or ""), f"its header says {header}"
        if truth is None and (provers := [answer.search for answer in answers if answer.verdict == "proved"]):
            truth, witness = "proved", f"{provers[0]} proved it"
        for search, column, message in answers:
            if {column, truth} == {"proved", "disproved"}:
                column, message = "wrong", f"{column}, but {witness}"
            counts[search][column] += 1
            if column in faults:
                faults[column].append({"problem": problem, "search": search, "fault": message})
    rows = [{"search": name} | {c: counts[name][c] for c in _COLUMNS} for name in sorted(counts)]
    return {
        "problems": len(found),
        "in another language, or too large": sum(not one.answers for one in found.values()),
        "checked against a header": sum(one.header in VERDICTS for one in found.values()),
        "searches": rows,
    } | faults
