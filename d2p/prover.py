"""From a problem to an SZS status and a checked proof."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from d2p.budget import Budget
from d2p.engines.interface import Engine, GaveUp, Refuted, Satisfied, Trace
from d2p.engines.tableau.from_lemmas import proof_as_actions
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import InputError, LimitExceeded, OutOfTime
from d2p.logic.clauses import clausal_form
from d2p.logic.interpretation import Interpretation
from d2p.logic.problem import Problem, load
from d2p.logic.scanner import Note
from d2p.logic.selections import on_selection
from d2p.logic.sorted_models import with_own_domains
from d2p.proof.answers import QuestionAnswer, answers_of
from d2p.proof.lemmas import Proof
from d2p.search.options import MAX_SIMULATIONS, Bonus, Tuning
from d2p.search.planners import Planner, make_planner
from d2p.search.preselection import preselections

DEFAULT_SECONDS = 10.0


@dataclass(frozen=True)
class Result:
    problem: str
    status: str
    planner: str
    inferences: int
    seconds: float
    proof: Proof | None = None
    matrix: Matrix | None = field(default=None, compare=False, repr=False)  # Of the proof or the model.
    countermodel: Interpretation | None = None
    reason: str = ""  # Why it gave up.
    counters: dict[str, float] = field(default_factory=dict, compare=False)  # How far each strategy came.
    strategy: tuple[str, ...] = field(default=(), compare=False)  # That had the last turn, outermost first.
    trace: Trace | None = field(default=None, compare=False, repr=False)
    notes: tuple[Note, ...] = ()  # On doubtful readings of the problem.

    @property
    def proved(self) -> bool:
        return self.proof is not None

    @cached_property
    def answers(self) -> list[QuestionAnswer]:
        """To the problem's questions, from the proof."""
        return answers_of(self.proof) if self.proof else []

    @cached_property
    def actions(self) -> tuple[int, ...]:
        """The proof as moves of the environment. A proof by lemmas has none if one tableau cannot hold it."""
        if self.proof is None or self.matrix is None:
            return ()
        return tuple(proof_as_actions(self.matrix, self.proof) or ())


def prove(
    problem: Problem | str | os.PathLike[str],
    *,
    time: float | None = None,
    inferences: int | None = None,
    planner: str = "auto",
    model: str | os.PathLike[str] | None = None,
    settings: str | None = None,
    simulations: int = MAX_SIMULATIONS,
    workers: int = 1,
    selection: str | None = None,
    exploration: float | None = None,
    bonus: Bonus | None = None,
    horizon: int | None = None,
    trace: bool = False,
    policy: object = None,
    seed: int = 0,
) -> Result:
    """Proves a problem, or the file at a path. With neither limit given, it has ten seconds."""
    tuning = Tuning(selection, exploration, bonus, horizon)
    chosen = make_planner(planner, model, settings, simulations, workers, tuning, trace, policy, seed)
    if isinstance(problem, Problem):
        return attempt(problem.name, lambda _: problem, chosen, new_budget(time, inferences))
    return attempt(
        Path(problem).stem, lambda budget: load(problem, budget), chosen, new_budget(time, inferences)
    )


def new_budget(time: float | None, inferences: int | None) -> Budget:
    if any(limit is not None and not limit > 0 for limit in (time, inferences)):
        raise InputError("the limits on time and inferences must be positive")
    return Budget(DEFAULT_SECONDS if time is None and inferences is None else time, inferences)


def attempt(name: str, read: Callable[[Budget], Problem], planner: Planner, budget: Budget) -> Result:
    """The budget covers reading, clausal form, the model, the search and the check."""
    return Proving(name, read, planner, budget).run()


@dataclass
class Proving:
    """An attempt. If a limit has stopped it, raise the budget's: the next run goes on from there."""

    name: str
    read: Callable[[Budget], Problem]
    planner: Planner
    budget: Budget
    # Hears of each search as it begins: of how many formulas, or None for the whole problem.
    begun: Callable[[Engine, int | None], None] = lambda *_: None
    _problem: Problem | None = None
    _engine: Engine | None = None  # The latest.
    _matrix: Matrix | None = None  # Once that engine is the one that decides.

    @property
    def can_go_on(self) -> bool:
        """Unless it has given up. Ask it of an attempt that has no verdict."""
        return not (self._matrix and self._engine and isinstance(self._engine.outcome, GaveUp))

    def run(self) -> Result:
        result, budget = Result(self.name, "Timeout", self.planner.name, 0, 0.0), self.budget
        with suppress(OutOfTime):
            problem = self._problem = self._problem or self.read(budget)
            result = replace(result, notes=problem.notes)
            matrix = self._matrix = self._matrix or self._deciding_matrix(problem)
            assert self._engine is not None
            match self._engine.finish(budget):
                case Refuted() as refuted if budget.inferences_left >= 0:
                    proof = refuted.checked(matrix, budget)
                    result = replace(result, status=proof.status, proof=proof, matrix=matrix)
                case Satisfied(model):
                    status = "CounterSatisfiable" if problem.conjectures else "Satisfiable"
                    model = model and with_own_domains(model, problem, budget)
                    result = replace(result, status=status, countermodel=model, matrix=matrix)
                case GaveUp(reason) if budget.inferences_left > 0:
                    result = replace(result, status="GaveUp", reason=reason)
                case _:
                    result = replace(result, status="ResourceOut")
        if (engine := self._engine) is not None:
            result = replace(
                result, counters=engine.counters(), strategy=engine.at_work(), trace=engine.trace()
            )
        spent = min(budget.inferences, budget.inference_limit)
        return replace(result, inferences=spent, seconds=budget.seconds)

    def _deciding_matrix(self, problem: Problem) -> Matrix:
        """That of a preselection which is refuted, or else the whole problem's, with its engine started."""
        planner, budget = self.planner, self.budget
        for places, inferences in preselections(problem, budget) if planner.name == "auto" else ():
            with suppress(LimitExceeded):
                form = clausal_form(problem, on_selection(planner.translation, places), budget)
                engine = self._start(matrix := Matrix(form, budget), len(places))
                engine.run(budget, inferences)
                if isinstance(engine.outcome, Refuted):  # Nothing else says anything about the whole.
                    return matrix
        self._start(matrix := Matrix(clausal_form(problem, planner.translation, budget), budget), None)
        return matrix

    def _start(self, matrix: Matrix, formulas: int | None) -> Engine:
        self._engine = self.planner.start(matrix, self.budget)
        self.begun(self._engine, formulas)
        return self._engine
