"""The planner `auto`: every planner that has a share in it, in one schedule."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Outcome, Satisfied, Scheduler, Setup, Strategy, Trace, Turn
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import OutOfTime
from d2p.search.premise_selection import with_selections
from d2p.search.registry import PLANNERS
from d2p.search.reserve import RESERVE, WithReserve
from d2p.search.schedule import MOST_UNCOUNTED_PER_INFERENCE, Schedule, scheduled

_OPENER, _OPENING_INFERENCES, _OPENING_SHARE = "unguided", 2_000, 0.01
_EXPLAINER, _FEWEST_EXPLAINING, _EXPLAINING_PER_CLAUSE, _MOST_EXPLAINING = (
    "countermodels",
    100_000,
    6_000,
    1_000_000,
)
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
            length = min(_OPENING_INFERENCES, int(_OPENING_SHARE * budget.inferences_left))
            self._opening.run(budget, length, MOST_UNCOUNTED_PER_INFERENCE * length)
            self._opening_inferences = budget.inferences - before
            if self._opening.outcome is None or isinstance(self._opening.outcome, GaveUp):
                self._current = _schedule(self._matrix, self._setup, self._opening, budget)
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

    @property
    def scheduler(self) -> Scheduler | None:
        """Once the opening is over, on one core."""
        if self._current is self._opening or not isinstance(self._current, Schedule):
            return None
        scheduler = self._current.scheduler
        return scheduler.inner if isinstance(scheduler, WithReserve) else scheduler

    def _explained(self, budget: Budget) -> Satisfied:
        """Where a complete search has shown that there is no proof, a countermodel says why."""
        own = sum(not clause.theory for clause in self._matrix.form.clauses)
        aside = budget.part(
            inferences=min(max(_FEWEST_EXPLAINING, _EXPLAINING_PER_CLAUSE * own), _MOST_EXPLAINING)
        )
        with suppress(OutOfTime):
            if isinstance(found := _start(_EXPLAINER, self._matrix, Setup(), aside).finish(aside), Satisfied):
                return found
        return Satisfied()


def _schedule(matrix: Matrix, setup: Setup, opening: Engine | None, budget: Budget) -> Engine:
    strategies = with_selections(partial(_members, True), matrix, setup, budget, setup.policy.scheduler)
    strategies += _members(False, matrix, setup, budget, opening)
    if former := setup.policy.before_training():
        strategies.append(
            Strategy(RESERVE, partial(_schedule, matrix, replace(setup, policy=former, workers=1), None))
        )
    scheduler_of = partial(WithReserve.if_any, partial(setup.policy.scheduler, matrix))
    return scheduled(strategies, budget, setup.workers, scheduler_of)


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
