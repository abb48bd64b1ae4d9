"""What more workers gain, on the two kinds of work that they do."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from d2p.executor import Executor, open_executor
from d2p.measure.conditions import Conditions
from d2p.measure.evaluation import Evaluator, sample_of
from d2p.model.checkpoint import read_checkpoint
from d2p.model.config import ModelConfig
from d2p.training.collection import Collection
from d2p.training.config import QueryConfig, TrainConfig
from d2p.training.figures import Figures
from d2p.training.schedule import Progress
from d2p.training.tasks import Tasks

_INFERENCES = 60_000  # As in the first stage of `full`.
_WARM_UP_PROBLEMS = 16  # For each worker.


def throughputs(problems: dict[str, Path], workers: int, model: str | None) -> list[dict[str, Any]]:
    """The same searches each time. Starting the workers is not timed, and no learner competes with them."""
    evaluator, weights = Evaluator(Conditions(model=model, inferences=_INFERENCES)), read_checkpoint(model)

    def evaluate(some: dict[str, Path], executor: Executor) -> int:
        return sum(record["inferences"] for record in evaluator.over(some, executor))

    def collect(some: dict[str, Path], executor: Executor) -> int:
        queries = QueryConfig(priced=len(some), inferences=_INFERENCES)
        config, progress = TrainConfig(model=ModelConfig(world=False), queries=queries), Progress()
        Collection(executor, config, Figures()).planned_queries(Tasks(some, 1), progress, weights)()
        return progress.real_steps

    def timed(work: Callable[[dict[str, Path], Executor], int], count: int) -> tuple[float, int]:
        with open_executor(count) as executor:
            work(sample_of(problems, _WARM_UP_PROBLEMS * count), executor)
            began, inferences = perf_counter(), work(problems, executor)
            return len(problems) / (perf_counter() - began), inferences

    rows = []
    for name, work in (("evaluation", evaluate), ("collection", collect)):
        results = {count: timed(work, count) for count in (1, workers)}
        for count, (rate, inferences) in results.items():
            rates = {"problems a second": round(rate, 1), "times one worker": round(rate / results[1][0], 2)}
            rows.append({"work": name, "workers": count, "inferences": inferences, **rates})
    return rows
