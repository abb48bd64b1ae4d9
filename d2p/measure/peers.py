"""D2P beside its peers, in one run on one core: E, and leanCoP in Prolog."""

import math
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from typing import Any

from d2p.budget import Budget
from d2p.calculus.matrix import Matrix
from d2p.errors import D2PError
from d2p.executor import open_executor
from d2p.leancop.engine import prolog_search
from d2p.leancop.process import PROLOG
from d2p.leancop.settings import DEFAULT_SETTINGS, parse_settings
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import load
from d2p.measure.conditions import Conditions
from d2p.measure.eprover import eprover_status
from d2p.measure.evaluation import Evaluator, matrices_of
from d2p.measure.results import PROVED, Record
from d2p.search.leancop_style import kernel_search
from d2p.search.warm_up import warm_up

_VERDICTS = dict.fromkeys(PROVED, "proved") | dict.fromkeys(("CounterSatisfiable", "Satisfiable"), "refuted")


def _records(problems: dict[str, Path], conditions: Conditions) -> list[Record]:
    with open_executor() as executor:
        return list(Evaluator(conditions).over(problems, executor))


def proofs_at_equal_time(
    problems: dict[str, Path], seconds: float, model: str | None
) -> list[dict[str, Any]]:
    statuses = {"eprover --auto": [eprover_status(file, seconds) for file in problems.values()]}
    for planner in ("auto", "leancop"):
        records = _records(problems, Conditions(planner, model, time=seconds))
        statuses[f"d2p, {planner}"] = [record["status"] for record in records]
    return [
        {"prover": name, "seconds": seconds, "proved": sum(s in PROVED for s in found), "of": len(found)}
        for name, found in statuses.items()
    ]


def agreement(problems: dict[str, Path], seconds: float, model: str | None) -> dict[str, Any]:
    """With one axiom removed, many problems stop being theorems. D2P and E must never disagree."""
    rng, counts, disagreements = Random(0), Counter[tuple[str, str]](), []
    with tempfile.TemporaryDirectory() as scratch:
        weakened = {}
        for number, (name, file) in enumerate(problems.items()):
            problem = load(file)
            axioms = [statement for statement in problem.statements if statement not in problem.conjectures]
            removed = rng.choice(axioms) if axioms else None
            weakened[name] = Path(scratch) / f"{number}.p"
            weakened[name].write_text(
                "\n".join(repr(s) for s in problem.statements if s is not removed), "utf-8"
            )
        for record in _records(weakened, Conditions(model=model, time=seconds)):
            ours = _VERDICTS.get(record["status"], "undecided")
            # Where D2P has no verdict, there is nothing to disagree with.
            theirs = (
                "not asked"
                if ours == "undecided"
                else _VERDICTS.get(eprover_status(weakened[record["problem"]], 10 * seconds), "undecided")
            )
            counts[ours, theirs] += 1
            if {ours, theirs} == {"proved", "refuted"}:
                disagreements.append(record["problem"])
    rows = [{"d2p": ours, "eprover": theirs, "problems": n} for (ours, theirs), n in sorted(counts.items())]
    return {"verdicts": rows, "disagreements": disagreements}


def engine_speeds(problems: dict[str, Path], inferences: int) -> dict[str, Any]:
    """Both engines make the very same searches. Loading the matrix into either is not timed."""
    settings, seconds, total, differing = parse_settings(DEFAULT_SETTINGS), [0.0, 0.0], 0, 0
    kernel_search(warm_up(), settings, Budget())
    for matrix in matrices_of(problems):
        PROLOG.load(matrix, math.inf)
        results = []
        for engine, search in enumerate((kernel_search, prolog_search)):
            budget = Budget(inferences=inferences)
            results.append((search(matrix, settings, budget), budget.inferences))
            seconds[engine] += budget.seconds
        total, differing = total + results[0][1], differing + (results[0] != results[1])
    rates = {"kernel per second": round(total / seconds[0]), "prolog per second": round(total / seconds[1])}
    return {
        "inferences": total,
        **rates,
        "kernel / prolog": round(seconds[1] / seconds[0], 1),
        "searches that differ": differing,
    }


def loading_times(problems: dict[str, Path]) -> dict[str, Any]:
    warm_up()
    reading, compiling, failures = [], [], []
    for name, file in problems.items():
        try:
            began = perf_counter()
            form = clausal_form(load(file))
            read = perf_counter()
            Matrix(form)
        except D2PError as error:
            failures.append(f"{name}: {error}")
            continue
        reading.append(read - began)
        compiling.append(perf_counter() - read)
    times = {"reading and clausal form": reading, "matrix and connections": compiling}
    rows = [
        {"stage": n, "median ms": round(1e3 * median(t), 2), "most ms": round(1e3 * max(t), 1)}
        for n, t in times.items()
        if t
    ]
    return {"loaded": len(reading), "failures": failures, "times": rows}
