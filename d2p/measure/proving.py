"""A search on the prices of a model that is still in memory."""

from d2p.budget import Budget
from d2p.engines.interface import Refuted, Setup
from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.matrix import Matrix
from d2p.model.graph.policy import LearnedPolicy
from d2p.model.networks import Model
from d2p.search.planners import planner_named


def priced_proof(model: Model | None, matrix: Matrix, budget: Budget) -> list[int] | None:
    """The actions of a checked proof. With no model, the search is unguided."""
    setup = Setup(LearnedPolicy(model.structure.numpy_encoder())) if model else Setup()
    planner = planner_named("priced" if model else "unguided", setup)
    if not isinstance(outcome := planner.search(matrix, budget), Refuted):
        return None
    checked_proof(matrix, outcome.actions, budget)
    return outcome.actions
