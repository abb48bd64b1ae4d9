"""A model on the held-out problems, and the choice of the one that a run keeps."""

from d2p.model.checkpoint import Checkpoint
from d2p.training.collection import Collection
from d2p.training.config import TrainConfig
from d2p.training.headline import Headline
from d2p.training.heads import EXAMPLE_OF_TRACE
from d2p.training.schedule import Progress
from d2p.training.tasks import Tasks


class Validation:
    def __init__(self, collection: Collection, config: TrainConfig, tasks: Tasks, held_out: Tasks) -> None:
        self._collection, self._config, self._tasks, self._held_out = collection, config, tasks, held_out

    def planners_alone(self, weights: Checkpoint, progress: Progress) -> dict[str, float]:
        """The share that each proves in a short search."""
        solve_rate, held_out, figures = self._collection.solve_rate, self._held_out, {}
        if progress.unguided_rate is None:
            progress.unguided_rate = solve_rate("unguided", held_out, weights)
        if (
            rate := solve_rate("priced", held_out, weights)
        ) is not None and progress.unguided_rate is not None:
            figures = {"proved_held_out": rate, "proved_held_out_unguided": progress.unguided_rate}
            figures["held_out_problems"] = min(self._config.validation_problems, len(held_out.names))
        for planner in filter(self._config.traced.__contains__, EXAMPLE_OF_TRACE):
            if (rate := solve_rate(planner, held_out, weights)) is not None:
                figures[f"proved_held_out_{planner}"] = rate
        return figures

    def begin(self, start: Checkpoint, kept: Checkpoint | None, progress: Progress) -> None:
        """`kept` is the model that earlier stages have left."""
        progress.before = before = self._decided(start)[1]
        progress.after = after = self._decided(kept)[1] if kept else before
        progress.best_speed_up = Headline.of(0, before, after).speed_up

    def auto(self, weights: Checkpoint, progress: Progress) -> tuple[dict[str, float], bool]:
        """The figures, and whether these weights become the run's model.

        In a run that trains `auto`, they do unless they are worse than its best. In any other, they do.
        """
        assert progress.before is not None and progress.after is not None
        problems, decided = self._decided(weights)
        if not problems:
            return {}, True
        latest, kept = Headline.of(problems, progress.before, decided), len(progress.after)
        is_kept = not self._config.auto.problems or latest.is_as_good_as(kept, progress.best_speed_up)
        if is_kept:
            progress.best_speed_up = max(latest.speed_up, progress.best_speed_up * (latest.after == kept))
            progress.after = decided
        figures = {"latest_auto_decided": latest.after, "latest_auto_speed_up": latest.speed_up}
        return Headline.of(problems, progress.before, progress.after).figures() | figures, is_kept

    def _decided(self, weights: Checkpoint) -> tuple[int, dict[str, int]]:
        attempts = self._collection.auto_attempts(self._held_out, self._tasks, weights)
        return len(attempts), {found.name: found.inferences for found in attempts if found.inferences}
