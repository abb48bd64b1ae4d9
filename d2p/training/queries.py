"""What a worker is asked, and what it answers.

A worker keeps nothing between jobs but the weights, so a job's report depends on the job alone.
"""

from dataclasses import dataclass, field
from time import process_time
from typing import NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.errors import D2PError, InputError, LimitExceeded
from d2p.executor.sources import ProblemSource
from d2p.proof.json_format import printed_as_json
from d2p.training.attempts import Attempt, Attempter, Method
from d2p.training.memory import release_free_memory, resident_megabytes
from d2p.training.tasks import read_task


class Query(NamedTuple):
    method: Method
    problems: list[tuple[str, ProblemSource]]
    seed: list[int]
    wanted: frozenset[str] = frozenset()  # The problems whose proofs are to be sent.


class QueryJob(NamedTuple):
    queries: list[Query]
    real_steps: int | None = None  # For all of them together.


@dataclass
class JobReport:
    found: list[Attempt] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    real_steps: int = 0
    seconds: float = 0.0
    megabytes: float = 0.0


class Querier(Attempter):
    def __call__(self, job: QueryJob) -> JobReport:
        report, spent, began = JobReport(), Budget(inferences=job.real_steps), process_time()
        for query in job.queries:
            if spent.inferences_left > 0:
                self._answer(query, spent, report)
        report.real_steps, report.seconds = spent.inferences, process_time() - began
        release_free_memory()
        report.megabytes = resident_megabytes()
        return report

    def _answer(self, query: Query, spent: Budget, report: JobReport) -> None:
        tasks = []
        for name, source in query.problems:
            try:
                task = read_task(name, source)
                if not query.method.is_by_tableaux or task.suits_tableaux:
                    tasks.append(task)
                elif not self._config.traced:
                    raise LimitExceeded("it is too large for the world model, or has no start clause")
            except D2PError as error:
                report.unusable[name] = str(error)
        try:
            found = (
                self.attempt(query.method, tasks, np.random.default_rng(query.seed), spent) if tasks else []
            )
            report.found += [_to_send(attempt, query.wanted) for attempt in found]
        except InputError:  # Such as a missing Prolog: every query would fail.
            raise
        except Exception as error:
            names = ", ".join(name for name, _ in query.problems)
            report.failures.append(f"{query.method.planner} failed on {names}: {error!r}")


def _to_send(attempt: Attempt, wanted: frozenset[str]) -> Attempt:
    proof = attempt.proof if attempt.name in wanted and not attempt.is_in_hindsight else None
    return attempt._replace(proof=None, printed=printed_as_json(proof) if proof else "")
