"""The planner `auto`: every planner that has a share in it, in one schedule."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from d2p.budget import UNLIMITED, Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Satisfied, Setup, Strategy, Trace, Turn
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import OutOfTime
from d2p.model.shares import planner_of
from d2p.search.premise_selection import with_selections
from d2p.search.registry import PLANNERS
from d2p.search.schedule import scheduled

_OPENER, _OPENING_INFERENCES, _OPENING_SHARE = "unguided", 2_000, 0.01
_EXPLAINER, _EXPLAINING_INFERENCES = "countermodels", 100_000
_QUICKLY_READ = 1_000  # Cells.


def auto(matrix: Matrix, setup: Setup, _: Budget) -> list[Strategy]:
    return [Strategy("auto", partial(Portfolio, matrix, setup))]


class Portfolio(Engine):
    """It opens with a moment of unguided search, which needs no model and gives short proofs."""

    def __init__(self, matrix: Matrix, setup: Setup, budget: Budget) -> None:
        self._matrix, self._setup = matrix, setup
        self._opening = self._current = _start(_OPENER, matrix, setup, budget)
        self._opening_inferences = 0

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._current is self._opening:
            before = budget.inferences
            self._opening.run(budget, min(_OPENING_INFERENCES, int(_OPENING_SHARE * budget.inferences_left)))
            self._opening_inferences = budget.inferences - before
            if self._opening.outcome is None or isinstance(self._opening.outcome, GaveUp):
                self._current = scheduled(self._strategies(budget), budget, self._setup.workers)
        else:
            self._current.run(budget, inferences)
        return self._explained(budget) if self._current.outcome == Satisfied() else self._current.outcome

    def counters(self) -> dict[str, float]:
        prefix = f"{_OPENER} / " if self._current is self._opening else ""
        return {prefix + name: value for name, value in self._current.counters().items()}

    def trace(self) -> Trace | None:
        return self._current.trace()

    def at_work(self) -> tuple[str, ...]:
        return (_OPENER,) * (self._current is self._opening) + self._current.at_work()

    def members(self) -> Mapping[str, Engine]:
        return {_OPENER: self._opening, **({} if self._current is self._opening else self._current.members())}

    def turns(self) -> Sequence[Turn]:
        later = () if self._current is self._opening else self._current.turns()
        return [Turn(_OPENER, self._opening_inferences), *later]

    def forecast(self, inferences: float) -> float | None:
        return self._current.forecast(inferences)

    def _strategies(self, budget: Budget) -> list[Strategy]:
        shares = self._setup.policy.shares(self._matrix, usual_weights(self._matrix, self._setup))

        def members(on_selections: bool, matrix: Matrix, setup: Setup, budget: Budget) -> list[Strategy]:
            return _with_shares(_members(on_selections, matrix, setup, budget, self._opening), shares)

        selecting = with_selections(partial(members, True), self._matrix, self._setup, budget)
        return selecting + members(False, self._matrix, self._setup, budget)

    def _explained(self, budget: Budget) -> Satisfied:
        """Where a complete search has shown that there is no proof, a countermodel says why."""
        aside = budget.part(inferences=_EXPLAINING_INFERENCES)
        with suppress(OutOfTime):
            if isinstance(found := _start(_EXPLAINER, self._matrix, Setup(), aside).finish(aside), Satisfied):
                return found
        return Satisfied()


def usual_weights(matrix: Matrix, setup: Setup) -> dict[str, float]:
    """Of its strategies, by name."""
    members = [one for part in (True, False) for one in _members(part, matrix, setup, UNLIMITED)]
    return {member.name: member.weight for member in members}


def _with_shares(members: list[Strategy], shares: Mapping[str, float]) -> list[Strategy]:
    """A selection of axioms has only some of a planner's strategies. They then divide all its share."""
    whole, listed = defaultdict[str, float](float), defaultdict[str, float](float)
    for name, share in shares.items():
        whole[planner_of(name)] += share
    for member in members:
        listed[planner_of(member.name)] += shares[member.name]
    return [
        one.scaled(shares[one.name] / one.weight * whole[planner_of(one.name)] / listed[planner_of(one.name)])
        for one in members
    ]


def _members(
    on_selections: bool, matrix: Matrix, setup: Setup, budget: Budget, opening: Engine | None = None
) -> list[Strategy]:
    def start(name: str, budget: Budget) -> Engine:
        return opening if opening and name == _OPENER else _start(name, matrix, setup, budget)

    members: list[Strategy] = []
    for name, entry in PLANNERS.items():
        if (share := entry.in_auto) is None or share.on_selections != on_selections:
            continue
        delay = share.delay + share.delay_per_cell * max(0, len(matrix.code.cells) - _QUICKLY_READ)
        if share.weight is None:
            own = entry.strategies(matrix, setup, budget)
            members += [one._replace(name=f"{name} / {one.name}").delayed(delay) for one in own]
        else:
            members.append(Strategy(name, partial(start, name), share.weight, delay))
    return members


def _start(planner: str, matrix: Matrix, setup: Setup, budget: Budget) -> Engine:
    return scheduled(PLANNERS[planner].strategies(matrix, setup, budget), budget)
