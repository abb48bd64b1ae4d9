"""The results of evaluations that the workspace keeps."""

from collections.abc import Sequence
from pathlib import Path

from d2p.errors import InputError
from d2p.measure.conditions import digest
from d2p.measure.results import Record, parse_results, planned, proved
from d2p.system.files import write_atomically
from d2p.system.workspace import results_folder
from d2p.views.uploads import base_name


def tally(records: Sequence[Record], is_running: bool) -> tuple[str, str]:
    """How many are proved, and how far the evaluation got, if that is not known to be the whole way."""
    count, done, total = len(proved(records)), len(records), planned(records)
    if total is None:
        return f"{count:,} of {done:,}", "in the file"
    if done == total:
        return f"{count:,} of {total:,}", ""
    return f"{count:,}", f"{'So far' if is_running else 'Stopped after'} {done:,} of {total:,}"


def kept_results() -> dict[str, Path]:
    """By their path in the workspace's results, the newest first."""
    files = sorted(results_folder().rglob("*.jsonl"), key=lambda file: -file.stat().st_mtime)
    return {label_of(file): file for file in files}


def label_of(file: Path) -> str:
    return file.relative_to(results_folder()).with_suffix("").as_posix()


def keep_results(name: str, data: bytes) -> Path:
    """Stores a file from elsewhere, under a name that overwrites no other."""
    if not (records := parse_results(data, name)):
        raise InputError(f"{name} holds no results")
    attempts = {
        (record["problem"], repr((record.get("planner"), record.get("conditions")))) for record in records
    }
    if len(attempts) > len({problem for problem, _ in attempts}):
        raise InputError(f"{name} mixes the results of several evaluations; load each one's file by itself")
    file = results_folder() / "loaded" / f"{Path(base_name(name)).stem[:80]}.jsonl"
    if file.exists() and file.read_bytes() != data:
        file = file.with_stem(f"{file.stem}-{digest([data])[:4]}")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, data)
    return file
