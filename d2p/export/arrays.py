"""The traces and the embeddings of a whole set, as Parquet tables. docs/formats.md lists their columns."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from d2p.budget import Budget
from d2p.engines.records import NONE
from d2p.engines.tableau.episodes import states_along
from d2p.errors import D2PError, LimitExceeded
from d2p.logic.printing import show_clause, show_literal
from d2p.logic.problem import load
from d2p.prover import Result, attempt
from d2p.search.planners import Planner
from d2p.system.files import PARTIAL
from d2p.system.progress import progress_bar

if TYPE_CHECKING:
    from d2p.model.networks import Model

Columns = dict[str, Any]

_PROBLEM = {"problem": pa.string(), "status": pa.string()}
TRACE_COLUMNS = _PROBLEM | {
    "strategy": pa.string(),
    "row": pa.int32(),
    "selected": pa.int64(),
    "source": pa.string(),
    "price": pa.float32(),
    "in_result": pa.bool_(),
    "clause": pa.string(),
    "premises": pa.list_(pa.int32()),
}
EMBEDDING_COLUMNS = _PROBLEM | {"step": pa.int32(), "goal": pa.string(), "vector": pa.list_(pa.float32())}
log = logging.getLogger(__name__)


def trace_columns(result: Result) -> Columns:
    if (trace := result.trace) is None:
        return {}
    rows, labels = range(len(trace.selected)), [clause.label for clause in trace.matrix.form.clauses]
    columns: Columns = {"strategy": [" / ".join(result.strategy)] * len(rows), "row": np.arange(len(rows))}
    columns |= {"selected": trace.selected, "price": trace.prices, "in_result": trace.in_result}
    columns["source"] = [None if clause == NONE else labels[clause] for clause in trace.clauses.tolist()]
    if trace.literals is not None and trace.premises is not None:
        columns["clause"] = [show_clause(trace.literals(row), trace.matrix.signature) for row in rows]
        columns["premises"] = [sorted(set(pair) - {NONE}) for pair in trace.premises.tolist()]
    return columns


def embedding_columns(model: Model, result: Result) -> Columns:
    """Of the states along its proof, up to the first that is too large. A state's own row has no goal."""
    from d2p.model.world.embedding import embeddings
    from d2p.model.world.encoded_batch import fits, matrix_fits

    if (matrix := result.matrix) is None or not result.actions:
        raise D2PError("it has no proof that is one tableau" if result.proved else "no proof was found")
    if not matrix_fits(matrix):
        raise LimitExceeded("it is too large for the world model")
    states, rows = states_along(matrix, result.actions, keep=fits), list[tuple[int, str | None, np.ndarray]]()
    for step, (whole, goals) in enumerate(embeddings(model, [(matrix, state) for state in states])):
        texts = [show_literal(goal.literal, matrix.signature) for goal in states[step].goals]
        rows += [(step, None, whole), *[(step, *goal) for goal in zip(texts, goals, strict=True)]]
    return dict(zip(("step", "goal", "vector"), zip(*rows, strict=True), strict=False))


def write_table(
    file: Path,
    problems: Mapping[str, Path],
    search: tuple[Planner, Callable[[], Budget]],
    kinds: Mapping[str, Any],
    columns_of: Callable[[Result], Columns],
) -> tuple[int, int]:
    """A problem at a time, so that memory stays flat. Returns the rows, and the problems that gave any."""
    (planner, new_budget), schema, sizes = search, pa.schema(kinds), list[int]()
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(file.name + PARTIAL)
    with (
        partial.open("wb") as stream,
        parquet.ParquetWriter(stream, schema) as writer,
        progress_bar(file.name, len(problems), " problems") as bar,
    ):
        for name, path in problems.items():
            try:
                result = attempt(name, lambda budget: load(path, budget), planner, new_budget())  # noqa: B023
                if size := len(next(iter((columns := columns_of(result)).values()), ())):
                    columns |= {"problem": [name] * size, "status": [result.status] * size}
                    writer.write_table(
                        pa.table([columns.get(n, [None] * size) for n in kinds], schema=schema)
                    )
                    sizes.append(size)
            except D2PError as error:
                log.warning("Passing over %s: %s", name, error)
            bar.update()
    partial.replace(file)
    return sum(sizes), len(sizes)
