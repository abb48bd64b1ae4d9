"""How far a run has come, and how far it has to go. With the seed, these counters fix every random draw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from d2p.training.config import TrainConfig


@dataclass
class Progress:
    step: int = 0
    iteration: int = 0
    problems_chosen: int = 0
    real_steps: int = 0
    seconds: float = 0.0
    stage: int = 0
    stage_step: int = 0  # These three are where the stage began.
    stage_iteration: int = 0
    stage_seconds: float = 0.0
    first_problems: int = 0  # Those of the stage that have had their first attempts.
    unguided_rate: float | None = None  # On the stage's held-out problems.
    # What follows is replaced and never changed, since a mark shares it.
    proved: Sequence[str] = ()  # The problems that the run has a proof of.
    wins: Mapping[str, float] = field(default_factory=dict)  # Recent ones in `auto`, by planner.
    # The inferences that `auto` needs for each held-out problem that it decides: by the model that the run
    # started from, and by the run's own. And the best speed-up that came with as many problems.
    before: Mapping[str, int] | None = None
    after: Mapping[str, int] | None = None
    best_speed_up: float = 1.0

    @property
    def steps_in_stage(self) -> int:
        return self.step - self.stage_step

    def begin_next_stage(self) -> None:
        self.stage, self.first_problems, self.unguided_rate = self.stage + 1, 0, None
        self.before = self.after = None  # A stage may validate on other terms.
        self.stage_step, self.stage_iteration, self.stage_seconds = self.step, self.iteration, self.seconds


def _pace(progress: Progress) -> float:
    """Seconds an iteration, in this stage. Before its first, any positive guess will do."""
    done = progress.iteration - progress.stage_iteration
    return max(progress.seconds - progress.stage_seconds, 0.001) / max(done, 1)


def stage_seconds_left(config: TrainConfig, progress: Progress) -> float:
    """A stage's `iterations` end it; its `minutes` do so only if it has none."""
    stage = config.stages[progress.stage] if config.stages else {}
    if "iterations" in stage:
        return max(0, progress.stage_iteration + stage["iterations"] - progress.iteration) * _pace(progress)
    return max(0.0, progress.stage_seconds + 60 * stage.get("minutes", math.inf) - progress.seconds)


def seconds_left(config: TrainConfig, progress: Progress) -> float:
    """An estimate, but zero exactly when the run is finished."""
    pace = _pace(progress)
    later = [
        60 * stage["minutes"] if "minutes" in stage else pace * stage.get("iterations", math.inf)
        for stage in config.stages[progress.stage + 1 :]
    ]
    by_stages = stage_seconds_left(config, progress) + sum(later)
    by_iterations = pace * ((config.iterations or math.inf) - progress.iteration)
    by_minutes = 60 * config.minutes - progress.seconds if progress.step else 60 * config.minutes
    return max(0.0, min(by_stages, by_iterations, by_minutes))
