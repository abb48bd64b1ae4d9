"""Evaluating into a file that survives interruptions, and never mixes or loses results."""

import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from d2p.data.sets import lasting_name, open_set, short_name
from d2p.errors import InputError
from d2p.executor import Executor
from d2p.measure.checksums import checksums_of
from d2p.measure.conditions import Conditions
from d2p.measure.evaluation import Evaluator
from d2p.measure.results import Record, parse_results, planned
from d2p.system.files import append_lines, as_lines, exclusively, is_held, write_atomically
from d2p.system.progress import progress_bar
from d2p.system.workspace import results_folder

log = logging.getLogger(__name__)
LAUNCH = ".launch"  # The suffix of the record of an evaluation in the background. It names its problems.


def usual_file(set_name: str, conditions: Conditions, folder: Path | None = None) -> Path:
    """Such as `m2k/auto-1s.jsonl`, by default under the workspace's results."""
    parts = [conditions.planner, conditions.limits.replace(", ", "-")]
    parts += [f"{name}={value}" for name, value in conditions.tuning._asdict().items() if value is not None]
    if conditions.uses_model and conditions.model is not None:
        parts.append(short_name(conditions.model))
    parts += [conditions.policy.rpartition(":")[2]] if conditions.policy else []
    parts += [f"seed={conditions.seed}"] if conditions.seed else []
    name = re.sub(r"[ ,]", "", "-".join(parts))
    return _folder_for(set_name, folder or results_folder()) / f"{name}.jsonl"


def _folder_for(problems: str, home: Path) -> Path:
    """The set's name or, if that is another set's, a longer one: `B-problems` for `B/problems`."""
    name = short_name(problems)
    longer = f"{Path(lasting_name(problems)).parent.name}-{name}".lstrip("-.")
    names = chain([name, longer], (f"{longer}-{number}" for number in count(2)))
    return next(home / name for name in names if _is_free_for(problems, home / name))


def _is_free_for(problems: str, folder: Path) -> bool:
    for record in folder.glob(f"*{LAUNCH}"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            return bool(json.loads(record.read_bytes())["problems"] == lasting_name(problems))
    for file in folder.glob("*.jsonl"):
        with suppress(OSError, ValueError, TypeError, KeyError), file.open("rb") as lines:
            line = json.loads(next(lines, b""))
            if not os.path.exists(line["file"]):  # Its set has moved or changed, and may well be this one.
                continue
            return bool(line["file"] == os.path.abspath(open_set(problems).get(line["problem"], "")))
    return True


def evaluate_into(
    file: Path,
    problems: dict[str, Path],
    conditions: Conditions,
    executor: Executor,
    wanted: Iterable[str] | None = None,
    fresh: bool = False,
    keeps_proofs: bool = False,
) -> list[Record]:
    """The records of the `wanted` problems, by default all. Only those that `file` lacks are attempted."""
    stamp, evaluator = conditions.stamp(), Evaluator(conditions, keeps_proofs)
    names = list(problems if wanted is None else wanted)
    checksums = checksums_of(problems)

    def missing_from(records: dict[str, Record], total: int) -> Iterator[Record]:
        missing = {n: problems[n] for n in names if n not in records}
        with progress_bar(conditions.planner, len(names), " problems", len(names) - len(missing)) as bar:
            for record in evaluator.over(missing, executor):
                name = record["problem"]
                records[name] = record | {"conditions": stamp, "checksum": checksums[name], "planned": total}
                if "message" in record:
                    log.warning("%s: %s", name, record["message"])
                yield records[name]
                bar.update()

    def still_holds(record: Record) -> bool:
        is_same_problem = record.get("checksum", "") == checksums.get(record["problem"])
        return not fresh and is_same_problem and record.get("conditions") == stamp

    records: dict[str, Record] = {}
    if _is_stream(file):
        with file.open("a") as stream:
            for record in missing_from(records, len(names)):
                print(json.dumps(record), file=stream, flush=True)
        return [records[name] for name in names]
    file = file.resolve() if file.is_symlink() else file
    file.parent.mkdir(parents=True, exist_ok=True)
    lock_file = _lock_of(file)
    with exclusively(lock_file, f"{file} is being written by another process"):
        try:
            for record in _reusable(file, still_holds):
                lacks_proof = keeps_proofs and "actions" in record and "proof" not in record
                # A failure may have been the machine's, so it is tried again.
                if "message" not in record and not lacks_proof:
                    name = record["problem"]
                    records[name] = record | {"file": os.path.abspath(problems[name])}
            # A smaller sample must not make an evaluation that was stopped look whole.
            total = min(len(problems), max(len({*records, *names}), planned([*records.values()]) or 0))
            records = {name: record | {"planned": total} for name, record in records.items()}
            if records:
                log.info("Going on from the %d results in %s.", len(records), file)
            write_atomically(file, as_lines(records.values()))
            for record in missing_from(records, total):
                append_lines(file, [record], durably=False)
            write_atomically(file, as_lines(records[name] for name in problems if name in records))
        finally:
            lock_file.unlink(missing_ok=True)
    return [records[name] for name in names]


def is_being_written(file: Path) -> bool:
    return is_held(_lock_of(file.resolve()))


def _lock_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.lock")


def _reusable(file: Path, still_holds: Callable[[Record], bool]) -> list[Record]:
    """If the file holds anything else, a copy of it is set aside."""
    if not file.exists():
        return []
    kept: list[Record] = []
    with suppress(InputError):
        records = parse_results(file.read_bytes(), file)
        if (kept := list(filter(still_holds, records))) == records:
            return kept
    aside = next(path for n in count(1) if not (path := file.with_stem(f"{file.stem}.old{n}")).exists())
    shutil.copyfile(file, aside)
    log.warning("%s held other results, or was made under other conditions. It is kept as %s.", file, aside)
    return kept


def _is_stream(file: Path) -> bool:
    return str(file).startswith(("/dev/std", "/dev/fd/")) or (file.exists() and not file.is_file())
