"""How well each ranking of a problem's axioms puts first those that a proof uses.

python -m scripts.axiom_ranking SET [--problems N] [--inferences N]

The proofs are `auto`'s on plain prices, so that the model has no part in what it is measured against.
"""

import argparse
from collections import defaultdict
from statistics import fmean

import numpy as np

import d2p
from d2p.budget import Budget
from d2p.cli.tables import print_figures
from d2p.data.sets import open_set
from d2p.engines.interface import Setup
from d2p.measure.evaluation import sample_of
from d2p.prover import attempt
from d2p.search.planners import planner_named
from d2p.views.axioms import ranked_axioms

_FEWEST_FORMULAS, _FIRST, _SECONDS = 20, 10, 60


def scores(ranks: list[int | None], are_used: np.ndarray) -> tuple[float, float]:
    """The chance that a used axiom comes before an unused one; and the used ones' share among the first."""
    places = np.array([rank or np.inf for rank in ranks])
    used, unused = places[are_used, None], places[~are_used]
    return float(((used < unused) + (used == unused) / 2).mean()), float((used <= _FIRST).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("--problems", type=int, default=200, metavar="N", help="a seeded sample")
    parser.add_argument("--inferences", type=int, default=200_000, metavar="N", help="for each proof")
    options = parser.parse_args()
    planner, measured = planner_named("auto", Setup()), defaultdict[str, list[tuple[float, float]]](list)
    for file in sample_of(open_set(options.set), options.problems).values():
        if len((problem := d2p.load(file)).statements) < _FEWEST_FORMULAS:
            continue
        result = attempt(problem.name, lambda _: problem, planner, Budget(_SECONDS, options.inferences))
        if not result.proof:
            continue
        axioms, used = ranked_axioms(problem), set(result.proof.axioms_used)
        are_used = np.array([axiom.statement.name in used for axiom in axioms])
        if are_used.all() or not are_used.any():
            continue
        longest = np.argsort([-len(axiom.statement.text) for axiom in axioms], kind="stable").argsort() + 1
        for name, ranks in {
            "the model": [axiom.by_model for axiom in axioms],
            "shared symbols": [axiom.by_symbols for axiom in axioms],
            "longest first": longest.tolist(),
            "shortest first": (len(axioms) + 1 - longest).tolist(),
        }.items():
            measured[name].append(scores(ranks, are_used))
    rows = [
        {"ranking": name, "problems": len(own)}
        | {"used before unused": round(fmean(one[0] for one in own), 2)}
        | {f"used among the first {_FIRST}": round(fmean(one[1] for one in own), 2)}
        for name, own in measured.items()
    ]
    print_figures(rows, as_json=False)


if __name__ == "__main__":
    main()
