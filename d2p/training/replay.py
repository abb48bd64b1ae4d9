"""The dataset: a fixed number of proofs, of failed attempts and of false dreams, each with its share."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from d2p.training.config import ReplayConfig

_FEW_FALSE_DREAMS = 50  # Fewer get less than their share, or they would be learned by heart.


class Solution(NamedTuple):
    actions: list[int]
    origins: list[int]  # The goal's literal, for each action after the start.
    planner: str = ""


class FalseDream(NamedTuple):
    problem: str
    actions: list[int]  # Those that were real.
    refused: int | None  # The next one. None if the dream took this state for a proof.


class Experience(NamedTuple):
    problem: str
    solution: Solution | None
    attempt: list[int] | None
    false_dream: FalseDream | None = None


class ReplayBuffer:
    """Keeps each problem's shortest proof. When it is full, the oldest entries go, one for one."""

    def __init__(self, config: ReplayConfig) -> None:
        self._config = config
        self.solutions: dict[str, Solution] = {}
        self.attempts: dict[str, list[list[int]]] = {}
        self.false_dreams = deque[FalseDream](maxlen=config.false_dreams)
        self._arrivals: list[str] = []

    @property
    def attempt_count(self) -> int:
        return len(self._arrivals)

    def add_solution(self, problem: str, solution: Solution) -> None:
        known = self.solutions.pop(problem, solution)
        self.solutions[problem] = min(solution, known, key=lambda found: len(found.actions))
        if len(self.solutions) > self._config.proofs:
            del self.solutions[next(iter(self.solutions))]

    def is_improved_by(self, problem: str, solution: Solution) -> bool:
        return problem not in self.solutions or len(solution.actions) < len(self.solutions[problem].actions)

    def add_attempt(self, problem: str, actions: list[int]) -> None:
        self.attempts.setdefault(problem, []).append(actions)
        self._arrivals.append(problem)
        if len(self._arrivals) > self._config.attempts:
            oldest = self._arrivals.pop(0)
            self.attempts[oldest].pop(0)
            if not self.attempts[oldest]:
                del self.attempts[oldest]

    def add_false_dreams(self, dreams: Iterable[FalseDream]) -> None:
        """Each once, or one that is dreamed again and again would crowd out the rest."""
        for dream in dreams:
            if dream not in self.false_dreams:
                self.false_dreams.append(dream)

    def sample(self, count: int, rng: np.random.Generator, proved_only: bool = False) -> list[Experience]:
        """False dreams take their share. `proof_share` of the rest are proved problems, the others tried."""
        solved, batch = list(self.solutions), []
        tried = [] if proved_only else self._arrivals
        share = self._config.false_dream_share * min(1, len(self.false_dreams) / _FEW_FALSE_DREAMS)
        for _ in range(rng.binomial(count, share) if share and not proved_only else 0):
            dream = self.false_dreams[rng.integers(len(self.false_dreams))]
            batch.append(Experience(dream.problem, self.solutions.get(dream.problem), None, dream))
        for _ in range(count - len(batch) if solved or tried else 0):
            from_proofs = solved and (not tried or rng.random() < self._config.proof_share)
            pool = solved if from_proofs else tried
            problem = pool[rng.integers(len(pool))]
            attempts = self.attempts.get(problem)
            attempt = attempts[rng.integers(len(attempts))] if attempts else None
            batch.append(Experience(problem, self.solutions.get(problem), attempt))
        return batch

    def to_json(self) -> dict[str, Any]:
        queues = {problem: iter(attempts) for problem, attempts in self.attempts.items()}
        attempts = [[problem, next(queues[problem])] for problem in self._arrivals]
        return {"solutions": self.solutions, "attempts": attempts, "false_dreams": list(self.false_dreams)}

    def restore(self, stored: dict[str, Any], is_wanted: Callable[[str], bool]) -> None:
        for problem, solution in stored["solutions"].items():
            if is_wanted(problem):
                self.add_solution(problem, Solution(*solution))
        for problem, actions in stored["attempts"]:
            if is_wanted(problem):
                self.add_attempt(problem, actions)
        self.false_dreams += [FalseDream(*one) for one in stored.get("false_dreams", ()) if is_wanted(one[0])]

    def forget(self, problem: str) -> None:
        self.solutions.pop(problem, None)
        for dream in [dream for dream in self.false_dreams if dream.problem == problem]:
            self.false_dreams.remove(dream)
        if self.attempts.pop(problem, None):
            self._arrivals = [other for other in self._arrivals if other != problem]
