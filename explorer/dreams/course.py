"""The dreamed course of a search beside the real one."""

import streamlit as st

from d2p.search.planners import make_planner
from d2p.views.dreamed_course import DreamedCourse, dreamed_course
from explorer import library, models
from explorer.charts import chart
from explorer.figures.courses import course_figure
from explorer.jobs import Job, awaited
from explorer.text import counted, note
from explorer.widgets import kept

ABOUT = "How the scheduler expects a search by auto to go, from the problem alone, beside how it really goes."
_MOST_SECONDS = 30

Made = list[DreamedCourse | None] | None  # In a list, since a job that made None was stopped.


def draw() -> None:
    matrix, weights = library.matrix(), models.weights()
    millions = st.sidebar.slider(
        "Millions of inferences", 1, 40, 3, help="For the real search.", **kept("millions")
    )

    def search(job: Job[Made]) -> Made:
        auto, budget = make_planner("auto", weights.file), job.spend(_MOST_SECONDS, millions * 10**6)
        job.progress = lambda: (budget.inferences / budget.inference_limit, "Searching")
        course = dreamed_course(matrix, auto, budget)
        return None if job.cancelled else [course]

    if (made := awaited("course", (matrix, weights, millions), search)) is None:
        return
    if (course := made[0]) is None:
        note(
            "The search ends in its opening, before the scheduler has a turn. Choose a harder problem.",
            "open",
        )
        return
    last, turns = course.real[-1], counted(len(course.real), "turn")
    ending = (
        f"{last.strategy} decides it after {turns}"
        if course.is_decided
        else f"There is no verdict in {turns}"
    )
    alike = course.turns_alike
    parting = f"It first differs at turn {alike + 1}." if course.real[alike:] else "It foresaw every turn."
    note(f"{ending}. The dream gave a verdict by then a chance of {course.chance_by_the_end:.0%}. {parting}")
    chart(course_figure(course), "course")
