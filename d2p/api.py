"""The few calls that most programs need. docs/python.md shows each of them."""

import os
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from d2p.calculus.checker import check_proof
from d2p.calculus.matrix import Matrix
from d2p.calculus.proof import Proof
from d2p.calculus.proof_reading import check_printed
from d2p.calculus.proof_writing import proof_as_tptp
from d2p.calculus.state import Engine, Role
from d2p.errors import InputError, LimitExceeded, ProofRejected
from d2p.logic.clauses import clausal_form
from d2p.logic.problem import Problem
from d2p.search.engines import open_engine

if TYPE_CHECKING:
    from d2p.calculus.environment import ConnectionEnv

ModelPath = str | os.PathLike[str] | None


def check(problem: Problem, proof: Proof | str | None) -> Proof:
    """Raises ProofRejected unless `proof`, an object or printed text, proves this problem."""
    if not isinstance(problem, Problem):
        raise InputError("check takes a problem, not its path: read it with d2p.load")
    if proof is None:
        raise ProofRejected("there is no proof")
    if isinstance(proof, Proof):
        check_proof(proof)
        proof = proof_as_tptp(proof)
    return check_printed(problem, proof)


def stepper(problem: Problem, engine: str = "kernel", model: ModelPath = None) -> Engine:
    """The calculus one action at a time. `engine` is kernel, prolog, or dream for the model's belief."""
    matrix = Matrix(clausal_form(problem))
    if engine != "dream":
        return open_engine(engine, matrix)
    from d2p.model.environment import LatentEngine
    from d2p.model.networks import shared_model

    return LatentEngine(shared_model(model), matrix)


def make_env(problem: Problem, engine: str = "kernel", step_limit: int = 200) -> "ConnectionEnv":
    from d2p.calculus.environment import ConnectionEnv

    return ConnectionEnv(open_engine(engine, Matrix(clausal_form(problem))), step_limit)


class Embedding(NamedTuple):
    state: np.ndarray  # [latent]
    goals: np.ndarray  # [open goals, summary], in the order of `State.goals`


def embed(engine: Engine, model: ModelPath = None) -> Embedding:
    """The summary vectors of an engine's present state, and of its open goals."""
    from d2p.model.decoding import summarise
    from d2p.model.networks import shared_model
    from d2p.model.scene import Scene, fits

    if not fits(state := engine.state()):
        raise LimitExceeded("this state is too large for the model")
    scene = Scene(shared_model(model), [engine.matrix])
    latent = scene.observe([0], [state])[0]
    goals = summarise(scene, [slot for slot in latent.slots if slot.role == Role.GOAL])
    return Embedding(latent.vectors[0].numpy(), goals.numpy())
