"""A checkpoint's heads as the policy of the engines. It runs on numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Policy, Scheduler, Strategy
from d2p.engines.prices import ClausePrices, ConnectionPrices, InstancePrices
from d2p.engines.records import Floats
from d2p.engines.tableau.matrix import Matrix
from d2p.model.familiarity import is_familiar
from d2p.model.features import problem_features
from d2p.model.graph.clause_head import ClauseHead
from d2p.model.graph.connection_head import StructureEncoder
from d2p.model.graph.instance_head import InstanceHead, instance_inputs
from d2p.model.scheduler.actor import Actor
from d2p.model.scheduler.course import UsualShare
from d2p.model.scheduler.network import SchedulerNetwork


@dataclass(frozen=True)
class LearnedPolicy(Policy):
    connections: StructureEncoder
    instances: InstanceHead | None = None
    clauses: ClauseHead | None = None
    scheduling: SchedulerNetwork | None = None
    noise: tuple[float, np.random.Generator] | None = None  # To explore: the scale of noise on the prices.
    # Of a specialised model: the features of the problems that it knows, and the policy for all others.
    general: tuple[Floats, LearnedPolicy] | None = None

    def for_problem(self, matrix: Matrix) -> Policy:
        if self.general is None or is_familiar(self.general[0], problem_features(matrix)):
            return self
        return self.general[1]

    def before_training(self) -> Policy | None:
        return self.general[1] if self.general else None

    def connection_prices(self, matrix: Matrix, budget: Budget) -> ConnectionPrices:
        return self._noisy(self.connections.prices(matrix, budget=budget))

    def instance_prices(self, matrix: Matrix, budget: Budget) -> InstancePrices | None:
        if self.instances is None or not matrix.literals or not matrix.is_small:
            return None
        return self._noisy(self.instances.prices(matrix, budget=budget))

    def clause_prices(self, matrix: Matrix, budget: Budget) -> ClausePrices | None:
        if self.clauses is None or not matrix.literals or not matrix.is_small:
            return None
        return self._noisy(self.clauses.prices([instance_inputs(matrix, budget).graph], budget)[0])

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        if self.scheduling is None:
            return None
        usual = list(map(UsualShare.of, strategies))
        return Actor(self.scheduling, problem_features(matrix), usual, self.noise and self.noise[1])

    def _noisy[Prices: (ConnectionPrices, InstancePrices, ClausePrices)](self, prices: Prices) -> Prices:
        return prices.jittered(*self.noise) if self.noise else prices
