"""The files that `d2p eval` writes, and what can be read from them. It needs no kernel."""

import json
import os
from collections.abc import Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from d2p.errors import InputError
from d2p.system.files import as_csv

if TYPE_CHECKING:
    import plotly.graph_objects as go

PROVED = ("Theorem", "Unsatisfiable", "ContradictoryAxioms")
VERDICTS = dict.fromkeys(PROVED, "proved") | dict.fromkeys(("CounterSatisfiable", "Satisfiable"), "disproved")

# Always `problem`, `status`, `inferences` and `seconds`. docs/formats.md lists the other keys,
# which older files lack.
Record = dict[str, Any]
_ALWAYS: dict[str, Any] = {"problem": str, "status": str, "seconds": (int, float)}

# Okabe and Ito's colours, which colour-blind readers can tell apart; dashes tell the rest.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999999")
_DASHES = ("solid", "dash", "dot")
_SHORTEST_SECONDS = 1e-4  # The time axis is logarithmic.


def parse_results(data: bytes, file: object) -> list[Record]:
    return list(results_by_line(data, file).values())


def results_by_line(data: bytes, file: object) -> dict[int, Record]:
    """A last line that an interruption left unfinished is passed over."""
    lines, records = data.decode("utf-8-sig", "replace").split("\n"), {}
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            if not all(isinstance(record[key], kind) for key, kind in _ALWAYS.items()):
                raise TypeError
            records[number] = record
        except ValueError, KeyError, TypeError, RecursionError:
            is_unfinished = number == len(lines) and '{"problem"'.startswith(line[:10])
            if line.strip() and not is_unfinished:
                raise InputError(f"line {number} of {file} is not a result of `d2p eval`") from None
    return records


def read_results(file: str | os.PathLike[str]) -> list[Record]:
    """One for each problem. Where lines repeat a problem, the last counts."""
    try:
        records = parse_results(Path(file).read_bytes(), file)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    return list({record["problem"]: record for record in records}.values())


def planned(records: Sequence[Record]) -> int | None:
    """How many problems the evaluation set out to attempt. Older files do not say."""
    counts = [count for record in records if isinstance(count := record.get("planned"), int)]
    return max(len(records), *counts) if counts else None


def results_as_csv(results: Mapping[str, Sequence[Record]]) -> str:
    columns = ["problem", "status", "inferences", "seconds", "steps"]
    rows = [[label, *map(record.get, columns)] for label, records in results.items() for record in records]
    return as_csv([["results", *columns], *rows])


def proved(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if record["status"] in PROVED]


def proved_only_by(results: Mapping[str, Sequence[Record]]) -> dict[str, list[str]]:
    """For each label, the problems that no other proves."""
    names = {label: {record["problem"] for record in proved(records)} for label, records in results.items()}
    return {
        label: sorted(mine.difference(*[theirs for other, theirs in names.items() if other != label]))
        for label, mine in names.items()
    }


def time_curve(records: Sequence[Record]) -> tuple[list[float], list[int], list[str]]:
    """Seconds, the count proved by then, and the problem. The last point is the longest attempt's end."""
    ordered = sorted(records, key=lambda record: record["seconds"])
    counts = accumulate(int(record["status"] in PROVED) for record in ordered)
    points = [
        (max(record["seconds"], _SHORTEST_SECONDS), count, record["problem"] * (record["status"] in PROVED))
        for record, count in zip(ordered, counts, strict=True)
        if record["status"] in PROVED or record is ordered[-1]
    ]
    return [p[0] for p in points], [p[1] for p in points], [p[2] for p in points]


def proved_against_time(results: Mapping[str, Sequence[Record]]) -> go.Figure:
    """A curve for each label. A point's `customdata` is its label and its problem, or "" at the end."""
    from html import escape

    import plotly.graph_objects as go

    figure = go.Figure()
    for index, (label, records) in enumerate(results.items()):
        seconds, counts, problems = time_curve(records)
        dash, colour = divmod(index, len(COLOURS))
        figure.add_scatter(
            x=seconds,
            y=counts,
            name=escape(label, quote=False),
            mode="lines+markers",
            line={"shape": "hv", "color": COLOURS[colour], "dash": _DASHES[dash % len(_DASHES)]},
            marker={"size": 4},
            customdata=[[label, problem] for problem in problems],
            text=[escape(problem, quote=False) for problem in problems],
            hovertemplate="%{text}<br>%{y} proved within %{x:.3g} s",
        )
    figure.update_xaxes(title="seconds for each problem", type="log", minorloglabels="complete")
    return figure.update_yaxes(title="problems proved", rangemode="tozero").update_layout(showlegend=True)
