"""Formulas in the order of their relevance to a goal (SInE, by Hoder and Voronkov).

a symbol triggers an axiom, the more readily the less rare that axiom's other symbols are
the conjecture's symbols are relevant, and so are those of the axioms that they trigger
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from d2p.budget import Budget

_TOLERANCE_WEIGHT = 1.0


def by_relevance(symbols: Sequence[Collection[int]], goals: Iterable[int], budget: Budget) -> Iterator[int]:
    """Of formulas with these symbols. Those that nothing triggers are left out.

    Depth and tolerance make one distance, so that each length of the ranking is a selection.
    """
    users = defaultdict[int, list[int]](list)
    for formula, used in enumerate(symbols):
        for symbol in used:
            users[symbol].append(formula)
    occurrences = {symbol: len(formulas) for symbol, formulas in users.items()}
    waiting = [(0.0, formula) for formula in goals]
    waiting += [(1.0, formula) for formula, used in enumerate(symbols) if not used]
    ranked, rarest = set[int](), dict[int, int]()
    while waiting:
        distance, formula = heapq.heappop(waiting)
        if formula in ranked:
            continue
        budget.check_time()
        ranked.add(formula)
        yield formula
        for symbol in symbols[formula]:
            for other in users.pop(symbol, ()):
                if other not in rarest:
                    rarest[other] = min(map(occurrences.__getitem__, symbols[other]))
                step = 1 + _TOLERANCE_WEIGHT * math.log(occurrences[symbol] / rarest[other])
                heapq.heappush(waiting, (distance + step, other))
