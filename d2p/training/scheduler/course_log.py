"""The scheduler's dataset: the courses of a run's searches by `auto`, a line each."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from d2p.errors import InputError
from d2p.model.scheduler.course import REPORT_WIDTH, Course, UsualShare, turn_length
from d2p.system.files import append_lines, as_lines, read_lines, write_atomically

_SCALE = 50  # Reports are stored as whole numbers.


def within(course: Course, inferences: float) -> Course:
    """Less the turns that a limit might have cut short. Among those, only the lucky would be seen to end."""
    turns = int((turn_length(course.given()).cumsum() <= inferences).sum())
    kept = {name: getattr(course, name)[:turns] for name in ("places", "reports", "gave_up", "seconds")}
    return course._replace(**kept, is_decided=course.is_decided and turns == len(course.places))


def _line(course: Course, iteration: int) -> dict[str, Any]:
    return course._asdict() | {
        "iteration": iteration,
        "features": course.features.astype(float).round(3).tolist(),
        "reports": (_SCALE * course.reports).round().astype(int).tolist(),
        "seconds": [round(seconds, 5) for seconds in course.seconds],
    }


def _course(line: dict[str, Any]) -> Course:
    return Course(*[line[name] for name in Course._fields])._replace(
        features=np.array(line["features"], np.float32),
        strategies=[UsualShare(*strategy) for strategy in line["strategies"]],
        reports=(np.reshape(line["reports"], (-1, REPORT_WIDTH)) / _SCALE).astype(np.float32),
    )


def read_courses(file: Path, last_iteration: float = np.inf) -> list[Course]:
    try:
        return [_course(line) for line in read_lines(file) if line["iteration"] <= last_iteration]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{file} is damaged: {error!r}") from None


class CourseLog:
    def __init__(self, file: Path, iteration: int, inherited: Sequence[Course] = ()) -> None:
        """Iterations that were logged but not saved are about to be run again."""
        self._file, self.courses = file, list[Course]()
        kept = read_courses(file, iteration) if iteration else inherited
        if kept or file.exists():
            write_atomically(file, as_lines(_line(course, iteration) for course in kept))
        self.courses += kept

    def add(self, courses: Iterable[Course], iteration: int) -> None:
        if lines := [_line(course, iteration) for course in courses if course.places]:
            append_lines(self._file, lines, durably=False)
            self.courses += map(_course, lines)  # As a resumed run would read them.
