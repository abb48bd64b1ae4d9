"""What every engine is: it runs for a slice, reports counters, and ends with a proof, a model or a reason.

An engine's folder offers a function that lists its strategies for a problem. `d2p.search.registry` names
that function, and from there the prover, training and evaluation reach the engine.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from d2p.budget import UNLIMITED, Budget
from d2p.engines.commentary import Commentary
from d2p.engines.prices import ClausePrices, ConnectionPrices, InstancePrices
from d2p.engines.records import Floats, Ints
from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.leancop_settings import LeancopSettings
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.logic.interpretation import Interpretation
from d2p.logic.terms import Literal
from d2p.proof.checker import check_proof
from d2p.proof.lemmas import Lemma, Proof

Judgement = tuple[dict[int, float], float]  # Priors, and a value.
Judge = Callable[[Sequence[State]], list[Judgement]]


@dataclass(frozen=True)
class Refuted:
    """By the actions of a closed tableau, or else by lemmas. The checker has yet to see either."""

    actions: list[int] = field(default_factory=list)
    lemmas: tuple[Lemma, ...] = ()

    def checked(self, matrix: Matrix, budget: Budget = UNLIMITED) -> Proof:
        """The only way from an engine to a proof."""
        if not self.lemmas:
            return checked_proof(matrix, self.actions, budget)
        check_proof(proof := Proof(matrix.form, self.lemmas), budget)
        return proof


@dataclass(frozen=True)
class Satisfied:
    model: Interpretation | None = None  # Checked on the formulas. Without one, a complete search ran dry.


@dataclass(frozen=True)
class GaveUp:
    reason: str


Outcome = Refuted | Satisfied | GaveUp
OUT_OF_INFERENCES = GaveUp("the inferences ran out")


class Trace(NamedTuple):
    """What an engine selected, a row for each choice in order."""

    matrix: Matrix
    selected: Ints  # In the engine's own numbers: an action, an instance, a domain's size.
    clauses: Ints  # The clause of the matrix that it came from, or NONE.
    prices: Floats
    in_result: np.ndarray  # Whether the proof or the model needed it.
    read_details: Callable[[], Any] = lambda: None
    # Where each row is a clause that follows from the matrix: its literals, and the rows of its premises.
    literals: Callable[[int], tuple[Literal, ...]] | None = None
    premises: Ints | None = None  # [rows, 2], with NONE for none.
    moments: np.ndarray | None = None  # The inferences that the engine had spent before each row.
    commentary: Commentary | None = None
    omission: str = ""  # What the rows leave out, as a sentence.
    established: str = ""  # What the search has shown so far, short of a verdict.

    @property
    def details(self) -> Any:
        """What else the engine's own head reads. It is worked out only now."""
        return self.read_details()


class Turn(NamedTuple):
    """A slice of work that a schedule gave to one of its strategies."""

    strategy: str
    inferences: int


class Engine(ABC):
    outcome: Outcome | None = None
    inferences_spent = 0  # In the steps that have ended.

    @abstractmethod
    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        """A few milliseconds of work, and about this many inferences at most, charged to the budget.

        If the time runs out in the middle, the next step must be able to go on.
        """

    @abstractmethod
    def counters(self) -> dict[str, float]:
        """How far it has come, by name."""

    @abstractmethod
    def trace(self) -> Trace | None:
        """None unless it was set up to record one."""

    def at_work(self) -> tuple[str, ...]:
        """The strategy that had the last turn, if it has several; then the same of that strategy."""
        return ()

    def members(self) -> Mapping[str, Engine]:
        """If it has several strategies, those that have begun, by name."""
        return {}

    def turns(self) -> Sequence[Turn]:
        """Of its members, in order. The last may still be under way."""
        return ()

    def forecast(self, inferences: float) -> float | None:
        """The chance of a verdict within so many more inferences, if it has a model of its own course."""
        return None

    def run(self, budget: Budget, inferences: int, uncounted: float = math.inf) -> None:
        """Goes on for a slice of about this many inferences, or of this much `Budget.uncounted` work.

        Once it has ended, it has an `outcome`.
        """
        stop, outer = budget.inferences + min(inferences, budget.inferences_left), budget.uncounted_limit
        limit = min(outer, budget.uncounted + uncounted)
        while self.outcome is None and budget.inferences < stop and budget.uncounted < limit:
            budget.check_time()
            before, budget.uncounted_limit = budget.inferences, limit
            try:
                self.outcome = self.step(budget, stop - before)
            finally:
                self.inferences_spent += budget.inferences - before
                budget.uncounted_limit = outer

    def finish(self, budget: Budget) -> Outcome:
        self.run(budget, budget.inferences_left)
        return self.outcome or OUT_OF_INFERENCES


class Scheduler(Protocol):
    """Gives out the turns of one search."""

    def next_turn(self) -> tuple[int, int]:
        """The place of a strategy that has not given up, and its inferences."""

    def note(self, engine: Engine, work: float) -> None:
        """That turn has ended with no verdict. Its work is in inferences' worth."""

    def forecast(self, inferences: float) -> float | None: ...


class Policy:
    """Sets the prices that order each engine's choices. It never decides what is true.

    This one sets none, which leaves each engine on its plain prices. A subclass sets those that it wants to.
    """

    def for_problem(self, matrix: Matrix) -> Policy:
        """The policy that serves this problem, and every selection of its axioms."""
        return self

    def before_training(self) -> Policy | None:
        """If it was specialised on a user's problems, the policy that it started from."""
        return None

    def connection_prices(self, matrix: Matrix, budget: Budget) -> ConnectionPrices | None:
        return None

    def instance_prices(self, matrix: Matrix, budget: Budget) -> InstancePrices | None:
        return None

    def clause_prices(self, matrix: Matrix, budget: Budget) -> ClausePrices | None:
        return None

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        """For `auto`. Without one, the turns go by the strategies' weights."""
        return None

    def judge(self, matrix: Matrix) -> Judge | None:
        """For tree search and greedy play, in place of the world model's actor and critic."""
        return None


def once[Answer](ask: Callable[[Budget], Answer]) -> Callable[[Budget], Answer]:
    """For prices that several strategies use. The first to want them pays, from its own budget."""
    known: list[Answer] = []

    def answer(budget: Budget) -> Answer:
        if not known:
            known.append(ask(budget))
        return known[0]

    return answer


@dataclass(frozen=True)
class Setup:
    """What a planner hands to an engine's strategies."""

    policy: Policy = Policy()  # noqa: RUF009
    workers: int = 1
    restarts: bool = True  # Whether short searches are tried beside the long ones.
    records: bool = False  # Whether to keep a trace.
    settings: LeancopSettings | None = None
    seed: int = 0  # Of whatever a search draws at random.
    most_rows: float = math.inf  # Of a trace. An engine with no bound of its own then thins them out.


class Strategy(NamedTuple):
    """An engine with its parameters. It starts at its first turn, since that may take the model's time."""

    name: str
    start: Callable[[Budget], Engine]
    weight: float = 1.0  # Its part of a schedule's inferences.
    delay: float = 0.0  # It joins once a strategy of weight 1 has had this many.

    def delayed(self, inferences: float) -> Strategy:
        return self._replace(delay=self.delay + inferences)

    def scaled(self, factor: float) -> Strategy:
        """The more it is given, the sooner it joins."""
        return self._replace(weight=self.weight * factor, delay=self.delay / factor)


Strategies = Callable[[Matrix, Any, Budget], list[Strategy]]  # The second argument is a `Setup`.


class InSequence(Engine):
    """Each engine begins when the one before has given up."""

    def __init__(self, engines: Iterator[Engine]) -> None:
        self._engines, self._current, self._restarts = engines, next(engines), 0
        self._spent_at_restart = 0

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        self._current.run(budget, inferences)
        if isinstance(self._current.outcome, GaveUp) and (following := next(self._engines, None)):
            self._spent_at_restart += self._current.inferences_spent
            self._current, self._restarts = following, self._restarts + 1
        return self._current.outcome

    def counters(self) -> dict[str, float]:
        return self._current.counters() | {"restarts": self._restarts}

    def trace(self) -> Trace | None:
        if (trace := self._current.trace()) is None or not self._restarts:
            return trace
        earlier = self._spent_at_restart
        omission = f"It has begun {self._restarts + 1:,} searches, and the rows are those of the last."
        return trace._replace(
            moments=None if trace.moments is None else trace.moments + earlier,
            omission=f"{omission} {trace.omission}".strip(),
        )
