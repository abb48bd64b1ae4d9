"""What an experiment returns: a table, and curves with their confidence bands and bounds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

Report = Callable[[float], None]


class Curve(NamedTuple):
    name: str
    x: list[float]
    mean: list[float]
    margin: list[float]  # Half the width of the mean's 95% confidence interval.


class Bound(NamedTuple):
    """What theory says, of the curve named `of` or of all."""

    name: str
    x: list[float]
    y: list[float]
    of: str | None = None


class Plot(NamedTuple):
    title: str
    x: str
    y: str
    curves: list[Curve]
    bounds: Sequence[Bound] = ()
    logarithmic: str = ""  # The axes that are.


class Findings(NamedTuple):
    rows: list[dict[str, Any]]
    plots: list[Plot]
    remark: str = ""

    def as_json(self) -> dict[str, Any]:
        plots = [
            plot._asdict()
            | {part: [each._asdict() for each in getattr(plot, part)] for part in ("curves", "bounds")}
            for plot in self.plots
        ]
        return self._asdict() | {"plots": plots}


def stage(report: Report, number: int, stages: int) -> Report:
    """For one of so many equal stages, counted from 0. An experiment can be stopped only when it reports."""
    return lambda share: report((number + share) / stages)


def reporting[Item](items: Iterable[Item], count: int, report: Report) -> Iterator[Item]:
    for done, item in enumerate(items):
        report(done / count)
        yield item


def curve_of(name: str, x: ArrayLike, samples: ArrayLike) -> Curve:
    """samples: [points, runs]."""
    values = np.asarray(samples, float)
    if not len(values):
        return Curve(name, [], [], [])
    runs = values.shape[1]
    margin = stdtrit(runs - 1, 0.975) * values.std(1, ddof=1) / np.sqrt(runs)
    return Curve(name, np.asarray(x).tolist(), values.mean(1).tolist(), margin.tolist())


def ladder(first: int, last: int, rungs: int) -> list[int]:
    """Whole numbers, evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(first, last, rungs).round().astype(int)).tolist()


def brief(value: float) -> float:
    return float(f"{value:.3g}")
