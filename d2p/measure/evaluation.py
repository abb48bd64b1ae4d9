"""One planner over a set of problems, on an executor."""

import os
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from random import Random

from d2p.budget import Budget
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import D2PError
from d2p.executor import Executor, Lost
from d2p.executor.sources import ProblemSource
from d2p.logic.clauses import TRANSLATIONS, clausal_form
from d2p.logic.problem import load
from d2p.logic.selections import without_selection
from d2p.measure.conditions import Conditions
from d2p.measure.peer_input import peer_input
from d2p.measure.peers import PEERS
from d2p.measure.results import Record
from d2p.model.checkpoint import read_checkpoint
from d2p.output import summary
from d2p.proof.countermodels.printed import model_as_json
from d2p.proof.json_format import proof_as_json
from d2p.prover import Result, attempt, new_budget
from d2p.search.own_policy import PolicyFile
from d2p.search.planners import Planner, make_planner


def planner_of(conditions: Conditions, policy: PolicyFile | None = None) -> Planner:
    own, seed = policy.load() if policy else None, conditions.seed or 0
    return make_planner(*conditions[:4], tuning=conditions.tuning, policy=own, seed=seed)


class Evaluator:
    """Attempts one problem at a time. It carries the user's model, which a worker may not find on disk."""

    def __init__(self, conditions: Conditions, keeps_proofs: bool = False) -> None:
        self.conditions, self._keeps_proofs = conditions, keeps_proofs
        is_own = conditions.uses_model and conditions.model is not None
        self._checkpoint = read_checkpoint(conditions.model) if is_own else None
        self._policy = PolicyFile.read(conditions.policy) if conditions.policy else None
        if conditions.planner not in PEERS:
            planner_of(conditions, self._policy)  # Refuses bad conditions, and compiles once for all workers.

    @cached_property
    def _planner(self) -> Planner:
        if self._checkpoint is None:
            return planner_of(self.conditions._replace(model=None), self._policy)
        with tempfile.TemporaryDirectory() as folder:
            self._checkpoint.write(Path(folder))
            return planner_of(self.conditions._replace(model=folder), self._policy)

    def __call__(self, job: tuple[str, ProblemSource]) -> Record:
        (name, source), conditions = job, self.conditions
        planner = None if conditions.planner in PEERS else self._planner
        budget = new_budget(conditions.time, conditions.inferences)
        try:
            if planner is None:
                problem = peer_input(source)
                budget = new_budget(conditions.time, None)  # D2P's reading is not on the peer's clock.
                return _record(name, PEERS[conditions.planner].status(problem, budget.seconds_left), budget)
            result = attempt(name, source.load, planner, budget)
            return summary(result) | self._evidence(result)
        except D2PError as error:
            return _record(name, error.status, budget) | {"message": str(error)}
        except Exception as error:  # One problem must not cost the whole evaluation.
            return _record(name, "Error", budget) | {"message": repr(error)}

    def _evidence(self, result: Result) -> Record:
        """Actions are far shorter than a proof written out, but not every proof has them."""
        if (proof := result.proof) is None:
            return {"countermodel": model_as_json(result.countermodel)} if result.countermodel else {}
        kept: Record = {"steps": proof.size, "translation": without_selection(proof.form.translation)}
        if actions := result.actions if proof.form.translation in TRANSLATIONS else ():
            kept["actions"] = list(map(int, actions))
        if self._keeps_proofs or not actions:
            kept["proof"] = proof_as_json(proof)
        return kept

    def over(self, problems: dict[str, Path], executor: Executor) -> Iterator[Record]:
        """One record a problem, as they finish."""
        jobs = [(name, executor.source(file)) for name, file in problems.items()]
        for (name, source), record in executor.map(self, jobs):
            if isinstance(record, Lost):
                record = _record(name, "Error", Budget()) | {"message": record.cause}
            yield record | {"planner": self.conditions.planner, "file": os.path.abspath(source.file)}


def _record(name: str, status: str, budget: Budget) -> Record:
    return summary(Result(name, status, "", budget.inferences, budget.seconds))


def sample_of(problems: dict[str, Path], count: int | None, seed: int = 0) -> dict[str, Path]:
    """A seeded sample. A larger one begins with the smaller."""
    names = list(problems)
    Random(seed).shuffle(names)
    return {name: problems[name] for name in names[:count]}


def matrices_of(problems: dict[str, Path]) -> Iterator[Matrix]:
    return (Matrix(clausal_form(load(file))) for file in problems.values())
