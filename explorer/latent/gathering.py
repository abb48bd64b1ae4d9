"""Surveying the chosen problems, with the chosen model or with a run's earlier checkpoint."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from d2p.calculus.matrix import Matrix
from d2p.errors import D2PError
from d2p.model.checkpoint import weights_file
from d2p.views.survey import Survey, episode_along, survey
from explorer import library, models
from explorer.jobs import Job, awaited
from explorer.place import here
from explorer.source import Source

MOST_PROBLEMS = 3_000


class Gathered(NamedTuple):
    names: list[str]  # The problem on show comes first.
    surveys: tuple[Survey, ...]
    skipped: int


def gather(count: int) -> Gathered | None:
    """The problem on show, with the line on show, and a seeded sample of the rest of its set."""
    place, matrix, weights = here(), library.matrix(), models.weights()
    problems, line = library.problems_of(place.set), place.line

    def work(job: Job[Gathered]) -> Gathered:
        shuffled = Random(0).sample(list(problems), len(problems))
        others = [name for name in shuffled if name != own][: count - 1]
        surveys = {own: _own_survey(matrix, line, weights)}
        for done, name in enumerate(others, 1):
            job.report(done / count, f"Embedding problem {done + 1:,} of {count:,}")
            with suppress(D2PError, OSError):
                surveys[name] = _survey(Source.of(problems[name]), weights)
        return Gathered(list(surveys), tuple(surveys.values()), 1 + len(others) - len(surveys))

    own = place.problem
    return awaited("survey", (matrix, line, weights, place.set, count), work)


def surveyed_again(surveys: tuple[Survey, ...], checkpoint: Path) -> tuple[Survey, ...] | None:
    """The same episodes, and so the same items, under other weights."""

    def work(job: Job[tuple[Survey, ...]]) -> tuple[Survey, ...]:
        again = []
        for done, one in enumerate(surveys):
            job.report(done / len(surveys), "Embedding with that checkpoint")
            again.append(_survey_again(one, weights))
        return tuple(again)

    weights = Source.of(weights_file(checkpoint))
    return awaited("checkpoint", (surveys, weights), work)


@lru_cache(maxsize=16)
def _own_survey(matrix: Matrix, line: tuple[int, ...], weights: Source) -> Survey:
    return survey(models.model_of(weights), matrix, [episode_along(matrix, line)] if line else [])


@lru_cache(maxsize=256)
def _survey(source: Source, weights: Source) -> Survey:
    return survey(models.model_of(weights), library.read_matrix(source))


@lru_cache(maxsize=512)
def _survey_again(earlier: Survey, weights: Source) -> Survey:
    return survey(models.model_of(weights), earlier.matrix, earlier.episodes, samples=False)
