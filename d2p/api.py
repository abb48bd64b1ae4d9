"""The few calls that most programs need. docs/python.md shows each of them."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import GaveUp
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Stepper
from d2p.engines.tableau.steppers import open_stepper
from d2p.errors import InputError, ProofRejected
from d2p.logic.clauses import clausal_form
from d2p.logic.interpretation import Interpretation
from d2p.logic.problem import Problem
from d2p.proof.checker import check_proof
from d2p.proof.countermodels.printed import check_printed_model, is_printed_model, model_as_tptp
from d2p.proof.json_format import printed_as_json
from d2p.proof.lemmas import Proof
from d2p.proof.reading import check_printed

if TYPE_CHECKING:
    from d2p.engines.tableau.environment import ConnectionEnv

ModelPath = str | os.PathLike[str] | None


@overload
def check(problem: Problem, proof: Proof | str | None) -> Proof: ...
@overload
def check(problem: Problem, *, countermodel: Interpretation | str | None) -> Interpretation: ...


def check(
    problem: Problem, proof: Proof | str | None = None, *, countermodel: Interpretation | str | None = None
) -> Proof | Interpretation:
    """Raises ProofRejected unless `proof` proves this problem, or `countermodel` disproves it.

    Each is an object, or printed text.
    """
    if not isinstance(problem, Problem):
        raise InputError("check takes a problem, not its path: read it with d2p.load")
    if countermodel is not None:
        if proof is not None:
            raise InputError("check takes a proof or a countermodel, not both")
        text = countermodel if isinstance(countermodel, str) else model_as_tptp(countermodel)
        return check_printed_model(problem, text)
    if proof is None:
        raise ProofRejected("there is no proof")
    if isinstance(proof, str) and is_printed_model(proof):
        raise ProofRejected("there is no proof in it, but a countermodel: check that with countermodel=")
    if isinstance(proof, Proof):
        check_proof(proof)
        proof = printed_as_json(proof)
    return check_printed(problem, proof)


def forecast(problem: Problem, time: float = 10, model: ModelPath = None) -> float:
    """The scheduler's chance that `auto` decides the problem in so many seconds. It takes milliseconds."""
    from d2p.model.scheduler.course import INFERENCES_PER_SECOND
    from d2p.search.planners import make_planner

    if not time > 0:
        raise InputError("the time must be positive")
    budget = Budget()
    engine = make_planner("auto", model).start(Matrix(clausal_form(problem)), budget)
    engine.run(budget, 1)  # Its opening.
    if engine.outcome is not None:
        return float(not isinstance(engine.outcome, GaveUp))
    if (chance := engine.forecast(INFERENCES_PER_SECOND * time)) is None:
        raise InputError("this model has no scheduler, and so no forecast")
    return chance


def stepper(problem: Problem, engine: str = "kernel", model: ModelPath = None) -> Stepper:
    """The calculus one action at a time. `engine` is kernel, prolog, or dream for the model's belief."""
    matrix = Matrix(clausal_form(problem))
    if engine != "dream":
        return open_stepper(engine, matrix)
    from d2p.model.networks import shared_model
    from d2p.model.world.environment import DreamStepper

    return DreamStepper(shared_model(model), matrix)


def make_env(problem: Problem, engine: str = "kernel", step_limit: int = 200) -> ConnectionEnv:
    from d2p.engines.tableau.environment import ConnectionEnv

    return ConnectionEnv(open_stepper(engine, Matrix(clausal_form(problem))), step_limit)


class Embedding(NamedTuple):
    state: np.ndarray  # [latent]
    goals: np.ndarray  # [open goals, summary], in the order of `State.goals`


@overload
def embed(engine: Stepper, model: ModelPath = None) -> Embedding: ...
@overload
def embed(engine: Sequence[Stepper], model: ModelPath = None) -> list[Embedding]: ...


def embed(engine: Stepper | Sequence[Stepper], model: ModelPath = None) -> Embedding | list[Embedding]:
    """The summary vectors of an engine's present state, and of its open goals. Many go as one batch."""
    from d2p.model.networks import shared_model
    from d2p.model.world.embedding import embeddings

    steppers = [engine] if isinstance(engine, Stepper) else list(engine)
    found = embeddings(shared_model(model), [(one.matrix, one.state()) for one in steppers])
    batch = [Embedding(*vectors) for vectors in found]
    return batch[0] if isinstance(engine, Stepper) else batch
