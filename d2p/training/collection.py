"""Sends queries to an executor's workers, and gathers what they found.

A query's random draws follow from the seed and its problem's place in the run, and attempts are
taken in the order of asking. So neither the number of workers nor a worker's death changes a run.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from time import monotonic

from d2p.executor import Executor, Lost
from d2p.model.checkpoint import Checkpoint
from d2p.training.attempts import Attempt, Method
from d2p.training.config import TrainConfig
from d2p.training.figures import Figures
from d2p.training.heads import EXAMPLE_OF_TRACE
from d2p.training.queries import JobReport, Querier, Query, QueryJob
from d2p.training.schedule import Progress
from d2p.training.tasks import Tasks

_QUERIES_PER_JOB, _SEARCHES_PER_JOB = 8, 2
_BY_WINS = 0.65
_PROBLEMS_FOR_LEMMAS, _MOST_LEMMAS = 4, 24
_PLAYED_TOGETHER = {"greedy": 12}  # The model sees these episodes as one batch.
_QUERY_STREAM = 1
log = logging.getLogger(__name__)

Pending = Callable[[], list[Attempt]]  # Waits for the workers.


class Collection:
    def __init__(
        self,
        executor: Executor,
        config: TrainConfig,
        figures: Figures,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> None:
        self._executor, self._config, self._figures = executor, config, figures
        self._while_waiting = while_waiting

    def first_attempts(self, tasks: Tasks, progress: Progress, weights: Checkpoint) -> Pending:
        """Random play and unguided search, on the next few of the stage's first problems."""
        replay = self._config.replay
        left = max(0, min(replay.first_problems, len(tasks.names)) - progress.first_problems)
        count, first = min(left, replay.first_at_once), progress.problems_chosen
        progress.first_problems += count
        progress.problems_chosen += count
        methods = [Method("random", teaches="episodes")] * self._config.model.world
        methods += [Method("unguided", replay.first_inferences, "proofs")] * (replay.first_inferences > 0)
        jobs = [job for method in methods for job in self._jobs(method, tasks, first, count, progress.proved)]
        return self._start(jobs, tasks, weights, progress)

    def planned_queries(self, tasks: Tasks, progress: Progress, weights: Checkpoint) -> Pending:
        queries, jobs = self._config.queries, list[QueryJob]()
        for method, count in self._counts(progress.wins).items():
            jobs += self._jobs(method, tasks, progress.problems_chosen, count, progress.proved)
            progress.problems_chosen += count
        if queries.real_steps is not None:  # A cap on all of them needs them in one place.
            jobs = [QueryJob([query for job in jobs for query in job.queries], queries.real_steps)]
        return self._start(jobs, tasks, weights, progress)

    def solve_rate(self, planner: str, held_out: Tasks, weights: Checkpoint) -> float | None:
        count = min(self._config.validation_problems, len(held_out.names))
        method = Method(planner, self._config.validation_inferences)
        found = self._start(list(self._jobs(method, held_out, 0, count)), held_out, weights, None)()
        return sum(attempt.is_proved for attempt in found) / len(found) if found else None

    def auto_attempts(self, held_out: Tasks, tasks: Tasks, weights: Checkpoint) -> list[Attempt]:
        """With no problem held out, it attempts held-out lemmas of the first few others."""
        config, method = self._config, Method("auto", self._config.auto.inferences)
        count = min(config.validation_problems, len(held_out.names))
        if not held_out.names and config.validation_problems:
            held_out, count = tasks, min(_PROBLEMS_FOR_LEMMAS, len(tasks.names))
            method = method._replace(lemmas=-(-min(config.validation_problems, _MOST_LEMMAS) // count))
        return self._start(list(self._jobs(method, held_out, 0, count)), held_out, weights, None)()

    def _counts(self, wins: Mapping[str, float]) -> Mapping[Method, int]:
        queries, traced = self._config.queries, self._config.traced
        episodes = {"random": queries.random, "greedy": queries.greedy, "mcts": queries.mcts}
        episodes = (episodes if self._config.model.world else {}) | {"optimistic": queries.optimistic}
        counts = {Method(planner, teaches="episodes"): count for planner, count in episodes.items()}
        counts[Method("priced", queries.inferences, "proofs")] = queries.priced
        # The engines' searches go mostly to the one that wins in `auto`.
        engines = {name: head.problems for name, head in traced.items() if name in EXAMPLE_OF_TRACE}
        if won := sum(wins.get(name, 0) for name in engines):
            spare = _BY_WINS * sum(engines.values()) / won
            engines = {n: round((1 - _BY_WINS) * own + spare * wins.get(n, 0)) for n, own in engines.items()}
        searches = {name: engines.get(name, head.problems) for name, head in traced.items()}
        return counts | {Method(n, traced[n].inferences, "traces"): count for n, count in searches.items()}

    def _jobs(
        self, method: Method, tasks: Tasks, first: int, count: int, proved: Sequence[str] = ()
    ) -> Iterator[QueryJob]:
        order = self._config.seed if method.teaches else self._config.split_seed
        names, together = tasks.in_turn(first, count, order), _PLAYED_TOGETHER.get(method.planner, 1)
        queries, unproved = [], frozenset(names).difference(proved) if method.teaches else frozenset()
        for place in range(0, count, together):
            usable = [name for name in names[place : place + together] if name not in tasks.unusable]
            seed = [self._config.seed, _QUERY_STREAM, first + place + 1]
            if method.teaches == "traces" and self._config.traced[method.planner].harden:
                problems = [(name, tasks.hardened(name, Random(str(seed)))) for name in usable]
                queries.append(Query(method, problems, seed))
            else:
                problems = [(name, self._executor.source(tasks.files[name])) for name in usable]
                queries.append(Query(method, problems, seed, unproved.intersection(usable)))
        per_job = max(1, (_QUERIES_PER_JOB if method.is_by_tableaux else _SEARCHES_PER_JOB) // together)
        return (QueryJob(queries[place : place + per_job]) for place in range(0, len(queries), per_job))

    def _start(
        self, jobs: list[QueryJob], tasks: Tasks, weights: Checkpoint, progress: Progress | None
    ) -> Pending:
        if not jobs:
            return list
        outcomes = self._executor.map(Querier(self._config, weights), jobs, self._while_waiting)

        def gather() -> list[Attempt]:
            began, by_job = monotonic(), {id(job): outcome for job, outcome in outcomes}
            self._figures.add("seconds_waiting", monotonic() - began)
            reports = [self._reported(job, by_job[id(job)], tasks) for job in jobs]
            if progress is not None:
                progress.real_steps += sum(report.real_steps for report in reports)
                tasks.check_some_are_usable()
            return [attempt for report in reports for attempt in report.found]

        return gather

    def _reported(self, job: QueryJob, report: JobReport | Lost, tasks: Tasks) -> JobReport:
        if isinstance(report, Lost):
            names = ", ".join(name for query in job.queries for name, _ in query.problems)
            report = JobReport(failures=[f"Gave up a job on {names}: {report.cause}"])
        for name, cause in report.unusable.items():
            tasks.pass_over(name, cause)
        for failure in report.failures:
            log.warning("%s", failure)
            self._figures.add("failed_queries", 1)
        self._figures.add("seconds_collecting", report.seconds)
        self._figures.note({"worker_memory_mb": report.megabytes} if report.megabytes else {})
        return report
