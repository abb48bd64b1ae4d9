"""Surveying the chosen problems, with the chosen model or with a run's earlier checkpoint."""

from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import streamlit as st

from d2p.budget import Budget
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError
from d2p.model.checkpoint import weights_file
from d2p.views.survey import Survey, episode_along, survey
from explorer import library, models, sets
from explorer.jobs import MOST_SECONDS, Job, awaited
from explorer.place import here
from explorer.source import FileVersion

MOST_PROBLEMS = 3_000


class Gathered(NamedTuple):
    names: list[str]  # The problem on show comes first.
    surveys: tuple[Survey, ...]
    skipped: int


def gather(count: int) -> Gathered | None:
    """The problem on show, with the line on show, and a seeded sample of the rest of its set."""
    place, matrix, weights = here(), library.matrix(), models.weights()
    problems, line = sets.problems_of(place.set), place.line

    def work(job: Job[Gathered]) -> Gathered:
        shuffled = Random(0).sample(list(problems), len(problems))
        others = [name for name in shuffled if name != own][: count - 1]
        job.report(0, f"Embedding problem 1 of {count:,}")
        surveys = {own: _own_survey(matrix, line, weights, job.budget)}
        for done, name in enumerate(others, 1):
            job.report(done / count, f"Embedding problem {done + 1:,} of {count:,}")
            with suppress(D2PError, OSError):
                surveys[name] = _survey(FileVersion.of(problems[name]), weights, job.budget)
        job.budget.check_time()  # Or a last problem that was cancelled would pass for an unreadable one.
        return Gathered(list(surveys), tuple(surveys.values()), 1 + len(others) - len(surveys))

    own = place.problem
    return awaited("survey", (matrix, line, weights, place.set, count), work, MOST_SECONDS)


def surveyed_again(surveys: tuple[Survey, ...], checkpoint: Path) -> tuple[Survey, ...] | None:
    """The same episodes, and so the same items, under other weights."""

    def work(job: Job[tuple[Survey, ...]]) -> tuple[Survey, ...]:
        again = []
        for done, one in enumerate(surveys):
            job.report(done / len(surveys), "Embedding with that checkpoint")
            again.append(_survey_again(one, weights, job.budget)[1])
        return tuple(again)

    weights = FileVersion.of(weights_file(checkpoint))
    return awaited("checkpoint", (surveys, weights), work, MOST_SECONDS)


# An argument whose name begins with an underscore is no part of a cache's key.
@st.cache_resource(max_entries=16, show_spinner=False, hash_funcs={Matrix: id})
def _own_survey(matrix: Matrix, line: tuple[int, ...], weights: FileVersion, _budget: Budget) -> Survey:
    episodes = [episode_along(matrix, line)] if line else []
    return survey(models.model_of(weights), matrix, episodes, budget=_budget)


@st.cache_resource(max_entries=256, show_spinner=False)
def _survey(source: FileVersion, weights: FileVersion, _budget: Budget) -> Survey:
    return survey(models.model_of(weights), library.read_matrix(source, within=_budget), budget=_budget)


@st.cache_resource(max_entries=512, show_spinner=False, hash_funcs={Survey: id})
def _survey_again(earlier: Survey, weights: FileVersion, _budget: Budget) -> tuple[Survey, Survey]:
    """The cache holds `earlier` too, so that no other survey can take its place in memory, and so its key."""
    return earlier, survey(models.model_of(weights), earlier.matrix, earlier.episodes, False, _budget)
