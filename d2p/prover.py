"""From a problem to an SZS status and a checked proof."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from d2p.budget import Budget
from d2p.engines.interface import GaveUp, Refuted, Satisfied, Trace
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
    result, engine = Result(name, "Timeout", planner.name, 0, 0.0), None
    with suppress(OutOfTime):
        problem = read(budget)
        result = replace(result, notes=problem.notes)
        for places, inferences in preselections(problem, budget) if planner.name == "auto" else ():
            with suppress(LimitExceeded):
                form = clausal_form(problem, on_selection(planner.translation, places), budget)
                engine = planner.start(matrix := Matrix(form, budget), budget)
                engine.run(budget, inferences)
                if isinstance(engine.outcome, Refuted):  # Nothing else says anything about the whole.
                    break
        else:
            matrix = Matrix(clausal_form(problem, planner.translation, budget), budget)
            engine = planner.start(matrix, budget)
        match engine.finish(budget):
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
    if engine is not None:
        result = replace(result, counters=engine.counters(), strategy=engine.at_work(), trace=engine.trace())
    return replace(result, inferences=min(budget.inferences, budget.inference_limit), seconds=budget.seconds)
