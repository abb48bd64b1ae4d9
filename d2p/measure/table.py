"""Every planner and peer on the same problems: a table, and plots of problems proved against time."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from d2p.data.sets import open_set, short_name
from d2p.errors import InputError
from d2p.executor import Executor
from d2p.measure.conditions import Conditions
from d2p.measure.evaluation import sample_of
from d2p.measure.peers import PEERS
from d2p.measure.plot import printed
from d2p.measure.result_file import evaluate_into, usual_file
from d2p.measure.results import VERDICTS, Record, proved_against_time
from d2p.system.files import write_atomically

log = logging.getLogger(__name__)


def installed(planners: Iterable[str]) -> list[str]:
    usable = []
    for name in planners:
        try:
            if name in PEERS:
                PEERS[name].working_version()
            elif name == "leancop" and shutil.which("swipl") is None:
                raise InputError("swipl is not on the PATH")
            usable.append(name)
        except InputError as error:
            log.warning("Leaving out %s: %s", name, error)
    return usable


def _count(records: Sequence[Record], verdict: str) -> int:
    return sum(VERDICTS.get(record["status"]) == verdict for record in records)


@dataclass(frozen=True)
class Comparison:
    planners: Sequence[str]
    limits: Sequence[Conditions]
    executor: Executor
    folder: Path | None = None
    fresh: bool = False
    models: Sequence[str | None] = (None,)
    seeds: int = 1

    def table(self, set_names: Sequence[str], sample: int | None) -> list[dict[str, Any]]:
        """A row for each planner, and a column for each set and limit. A peer has no limit on inferences."""
        sets = {name: open_set(name) for name in set_names}
        if len(set(map(short_name, sets))) < len(sets):
            raise InputError("two of the sets have one name, so their results would share a folder")
        if len({model and short_name(model) for model in self.models}) < len(self.models):
            raise InputError("two of the models have one name, so their results would share a file")
        rows: dict[str, dict[str, Any]] = {label: {"planner": label} for label in self._contestants()}
        for name, problems in sets.items():
            wanted = list(sample_of(problems, sample))
            for limit in self.limits:
                column = f"{short_name(name)} ({len(wanted):,}), {limit.limits}"
                log.info("%s", column)
                runs = [
                    self._results(name, problems, wanted, limit._replace(seed=n)) for n in range(self.seeds)
                ]
                for verdict, heading in (("proved", column), ("disproved", f"{column}, disproved")):
                    counts = {label: [_count(run[label], verdict) for run in runs] for label in runs[0]}
                    if verdict == "proved" or any(map(any, counts.values())):
                        for label, row in rows.items():
                            row |= self._cells(heading, counts.get(label))
                if limit.time is not None:
                    self._plot(name, limit, runs[0], column)
        return list(rows.values())

    def _cells(self, heading: str, counts: list[int] | None) -> dict[str, Any]:
        if self.seeds == 1:
            return {heading: counts[0] if counts else None}
        figures = (round(fmean(counts), 1), min(counts), max(counts)) if counts else (None,) * 3
        return {
            f"{heading}, {name}": figure for name, figure in zip(("mean", "min", "max"), figures, strict=True)
        }

    def _contestants(self) -> dict[str, Conditions]:
        """With several models, a planner that uses one has a row for each."""
        contestants = {}
        for one in (Conditions(planner, model) for planner in self.planners for model in self.models):
            is_named = one.uses_model and len(self.models) > 1
            contestants[one.planner + f", {short_name(one.model or 'shipped')}" * is_named] = one
        return contestants

    def _plot(self, name: str, limit: Conditions, results: dict[str, list[Record]], title: str) -> None:
        named = limit._replace(planner="proved", model=None if self.models[1:] else self.models[0])
        file = usual_file(name, named, self.folder).with_suffix(".svg")
        write_atomically(file, printed(proved_against_time(results).update_layout(title=title), "svg"))
        log.info("The plot is %s", file)

    def _results(
        self, name: str, problems: dict[str, Path], wanted: list[str], limit: Conditions
    ) -> dict[str, list[Record]]:
        results = {}
        for label, contestant in self._contestants().items():
            if contestant.planner not in PEERS or limit.inferences is None:
                seed = None if contestant.planner in PEERS else limit.seed
                conditions = contestant._replace(time=limit.time, inferences=limit.inferences, seed=seed)
                file = usual_file(name, conditions, self.folder)
                results[label] = evaluate_into(file, problems, conditions, self.executor, wanted, self.fresh)
        return results
