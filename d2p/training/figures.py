"""The figures of one iteration, on their way to its line of metrics."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean


class Figures:
    def __init__(self) -> None:
        self._samples: dict[str, list[float]] = defaultdict(list)
        self._totals: dict[str, float] = defaultdict(int)

    def note(self, figures: Mapping[str, float]) -> None:
        """These are averaged."""
        for name, value in figures.items():
            self._samples[name].append(value)

    def add(self, name: str, amount: float) -> None:
        """These are summed."""
        self._totals[name] += amount

    def take(self) -> dict[str, float]:
        figures = {name: fmean(values) for name, values in self._samples.items()} | self._totals
        self._samples.clear()
        self._totals.clear()
        return {name: round(value, 5) for name, value in figures.items()}
