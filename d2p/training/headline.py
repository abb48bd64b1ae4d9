"""A run's headline: what `auto` decides of the held-out problems, beside the model that it started from."""

from collections.abc import Mapping, Sequence
from statistics import geometric_mean
from typing import Any, NamedTuple

_NOISE = 1.1  # A later model that is slower by less than this is taken to be as good.


class Headline(NamedTuple):
    problems: int
    before: int
    after: int
    speed_up: float  # In inferences, by the geometric mean over the problems that both decide.

    @classmethod
    def of(cls, problems: int, before: Mapping[str, int], after: Mapping[str, int]) -> Headline:
        ratios = [before[name] / inferences for name, inferences in after.items() if name in before]
        return cls(problems, len(before), len(after), geometric_mean(ratios or [1]))

    @classmethod
    def in_metrics(cls, lines: Sequence[Mapping[str, Any]]) -> Headline | None:
        """The latest."""
        measured = (line for line in reversed(lines) if "auto_after" in line)
        return next((cls(*[line[f"auto_{name}"] for name in cls._fields]) for line in measured), None)

    @property
    def warning(self) -> str:
        if self.after < self.before:
            return "That is fewer than before: this run's settings keep its last model, and not its best."
        return "So far, training has not made it better on those." * (self[2:] <= (self.before, 1))

    def figures(self) -> dict[str, float]:
        return {f"auto_{name}": value for name, value in self._asdict().items()}

    def is_as_good_as(self, decided: int, speed_up: float) -> bool:
        return (self.after, self.speed_up * _NOISE) >= (decided, speed_up)

    def __str__(self) -> str:
        counts = f"{self.after:.0f} of {self.problems:.0f} held out ({self.before:.0f} before)"
        return f"auto decides {counts}, {self.speed_up:.1f} times as fast"
