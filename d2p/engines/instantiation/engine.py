"""SAT-guided instantiation: unsatisfiable clauses have unsatisfiable ground instances (Herbrand).

repeat:  ask the SAT solver for a model of the instances so far; if there is none, the clauses are refuted
         if the model is at odds with equality, add the instances of its axioms that show it
         otherwise add the cheapest instances that it does not satisfy; if there is none, it is a model of all
"""

from dataclasses import dataclass

import numpy as np

from d2p.budget import Budget
from d2p.engines.equality_axioms import equality_axioms_of
from d2p.engines.instantiation.ballast import copy_instances, without_ballast
from d2p.engines.instantiation.conflicts import add_conflict_instances
from d2p.engines.instantiation.congruence import find_equalities
from d2p.engines.instantiation.core import core_of, written_out
from d2p.engines.instantiation.partial_model import partial_model
from d2p.engines.instantiation.recording import Recording
from d2p.engines.instantiation.selection import Selection, SelectionParameters
from d2p.engines.instantiation.term_bank import TermBank, has_new_clauses, new_bank, take_new_clauses
from d2p.engines.interface import Engine, GaveUp, Outcome, Refuted, Satisfied, Trace
from d2p.engines.prices import InstancePrices
from d2p.engines.propositional.refutation import lemmas_of
from d2p.engines.propositional.sat import Solver
from d2p.engines.records import Ints
from d2p.engines.tableau.matrix import Matrix

_NODES_PER_INFERENCE = 8  # Of a partial model, for building it and its congruence closure.


@dataclass(frozen=True)
class InstantiationParameters(SelectionParameters):
    most_instances: int = 200_000  # Besides those that it begins with.


class Instantiation(Engine):
    def __init__(
        self,
        matrix: Matrix,
        prices: InstancePrices,
        parameters: InstantiationParameters,
        records: bool = False,
        earlier: Instantiation | None = None,
    ) -> None:
        """It begins with what an `earlier` search of the matrix found, less the ballast."""
        self._matrix, self._most, code = matrix, parameters.most_instances, matrix.code
        # A first search copies from an empty bank, so that warming it up also compiles a restart.
        old = earlier._bank if earlier else new_bank(code, len(matrix.arities), 0)
        self._bank: TermBank = new_bank(code, len(matrix.arities), self._most, old)
        copy_instances(code, old, kept := without_ballast(code, old), self._bank)
        self._most += len(kept)
        self._recording = Recording(matrix, self._bank) if records else None
        self._core, self._conflicts = np.zeros(0, np.int32), 0
        if len(empty := np.flatnonzero(code.clauses["first"] == code.clauses["stop"])):
            self.outcome = Refuted([matrix.first_start + int(empty[0])])
        elif not matrix.literals:
            self.outcome = Satisfied()
        else:
            self._axioms, self._solver = equality_axioms_of(matrix.form), Solver()
            self._selection = Selection(matrix, self._bank, self._axioms, prices, parameters, self._recording)

    def step(self, budget: Budget, inferences: int) -> Outcome | None:
        if self._is_full():
            return GaveUp(f"the room for {self._most:,} instances is used up")
        if has_new_clauses(self._bank):
            self._post_instances(budget)
            return None
        if self._selection.is_under_way:
            if self._recording:
                self._recording.moment = self.inferences_spent
            return self._selection.go_on(budget)
        is_satisfiable = self._solver.try_to_satisfy((), budget)
        if not is_satisfiable:
            return None if is_satisfiable is None else self._refutation(budget)
        model = self._partial_model(budget)
        if not self._explain_conflicts(model, budget):
            self._selection.begin(model)
        return None

    def counters(self) -> dict[str, float]:
        counts = self._bank.counts[0]
        sizes = {"rounds": counts["round"], "instances": counts["instances"], "atoms": counts["variables"]}
        return {name: int(size) for name, size in sizes.items()} | {"equality conflicts": self._conflicts}

    def trace(self) -> Trace | None:
        return self._recording.trace(self._core) if self._recording else None

    def _partial_model(self, budget: Budget) -> Ints:
        literals = self._solver.get_model()
        model = partial_model(self._matrix.code, self._bank, np.fromiter(literals, np.int32, len(literals)))
        budget.inferences += len(model) // _NODES_PER_INFERENCE
        return model

    def _explain_conflicts(self, model: Ints, budget: Budget) -> bool:
        budget.check_time()
        congruents = find_equalities(self._bank, self._axioms, model)
        has_conflict = add_conflict_instances(self._matrix.code, self._bank, self._axioms, model, congruents)
        self._conflicts += has_conflict
        return has_conflict

    def _post_instances(self, budget: Budget) -> None:
        for clause in take_new_clauses(self._bank):
            self._solver.add_clause(clause)
            budget.inferences += 1

    def _is_full(self) -> bool:
        counts = self._bank.counts[0]
        return bool(counts["full"] or counts["instances"] > self._most)

    def _refutation(self, budget: Budget) -> Outcome:
        budget = budget.part()  # The search is over, so this counts against its time alone.
        self._core, clauses = core_of(self._matrix, self._bank, budget)
        instances = written_out(self._bank, self._core, clauses, budget)
        return Refuted(lemmas=lemmas_of(self._matrix.form, instances, clauses, budget))
