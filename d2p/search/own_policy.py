"""A user's own policy: any object, a torch module too, with some of the methods that docs/extending.md lists.

Compiled code trusts what it is given, so each answer is checked first.
"""

import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.engines.instantiation.plain_prices import plain_instance_prices
from d2p.engines.interface import Judge, Judgement, Policy, Scheduler, Strategy
from d2p.engines.prices import ClausePrices, ConnectionPrices, InstancePrices
from d2p.engines.saturation.learned_prices import plain_clause_prices
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import State
from d2p.engines.tableau.strategies import plain_prices
from d2p.errors import InputError
from d2p.logic.problem import read_file
from d2p.search.schedule import ByWeights

_METHODS = ("connection_prices", "instance_prices", "clause_prices", "shares", "judge")
_SIGNED = ("queries", "keys")


@dataclass(frozen=True)
class OwnPolicy(Policy):
    own: object
    rest: Policy  # For the methods that it lacks.

    def __post_init__(self) -> None:
        if not any(hasattr(self.own, method) for method in _METHODS):
            raise InputError(f"a policy needs one of the methods {', '.join(_METHODS)}")

    def for_problem(self, matrix: Matrix) -> Policy:
        return replace(self, rest=self.rest.for_problem(matrix))

    def connection_prices(self, matrix: Matrix, budget: Budget) -> ConnectionPrices | None:
        if not hasattr(self.own, "connection_prices"):
            return self.rest.connection_prices(matrix, budget)
        return self._priced("connection_prices", matrix, plain_prices(matrix))

    def instance_prices(self, matrix: Matrix, budget: Budget) -> InstancePrices | None:
        if not hasattr(self.own, "instance_prices"):
            return self.rest.instance_prices(matrix, budget)
        return self._priced("instance_prices", matrix, plain_instance_prices(matrix))

    def clause_prices(self, matrix: Matrix, budget: Budget) -> ClausePrices | None:
        if not hasattr(self.own, "clause_prices"):
            return self.rest.clause_prices(matrix, budget)
        return self._priced("clause_prices", matrix, plain_clause_prices(matrix))

    def scheduler(self, matrix: Matrix, strategies: Sequence[Strategy]) -> Scheduler | None:
        if not hasattr(self.own, "shares"):
            return self.rest.scheduler(matrix, strategies)
        weights = {strategy.name: strategy.weight for strategy in strategies}
        shares = self._ask("shares", matrix, dict(weights))
        if not isinstance(shares, Mapping) or shares.keys() != weights.keys():
            raise InputError("the policy's shares must return a weight for each strategy that it is given")
        checked = _array("shares", [_plain(share) for share in shares.values()], (len(weights),), True)
        own = dict(zip(shares, checked.tolist(), strict=True))
        return ByWeights([strategy.scaled(own[strategy.name] / strategy.weight) for strategy in strategies])

    def judge(self, matrix: Matrix) -> Judge | None:
        return partial(self._judgements, matrix) if hasattr(self.own, "judge") else None

    def _judgements(self, matrix: Matrix, states: Sequence[State]) -> list[Judgement]:
        def judgement(state: State) -> Judgement:
            if not state.legal:
                return {}, float(state.proved)
            if not isinstance(answer := self._ask("judge", matrix, state), tuple) or len(answer) != 2:
                raise InputError("the policy's judge must return scores and a value")
            scores = _array("judge: scores", answer[0], (len(state.legal),), False)
            chances = np.exp(scores - scores.max())
            value = _array("judge: value", answer[1], (), False).clip(0, 1)
            return dict(zip(state.legal, (chances / chances.sum()).tolist(), strict=True)), float(value)

        return list(map(judgement, states))

    def _priced[Prices: (ConnectionPrices, InstancePrices, ClausePrices)](
        self, method: str, matrix: Matrix, plain: Prices
    ) -> Prices:
        shapes = [part.shape for part in plain]
        prices: Any = self._ask(method, matrix, plain)
        if type(prices) is not type(plain):
            raise InputError(f"the policy's {method} must return {type(plain).__name__}, as it is given")
        if isinstance(prices, InstancePrices):  # Queries and keys may be of any one width.
            shapes[2:] = [(len(matrix.code.cells), *(np.shape(_plain(prices.queries))[1:2] or [1]))] * 2
        parts = zip(prices._fields, prices, shapes, strict=True)
        signed = prices._fields if isinstance(prices, ClausePrices) else _SIGNED
        return type(plain)(*[_array(f"{method}: {n}", p, shape, n not in signed) for n, p, shape in parts])

    def _ask(self, method: str, *arguments: object) -> Any:
        try:
            return getattr(self.own, method)(*arguments)
        except Exception as error:
            raise _failure(f"the policy's {method}", error) from error


def _plain(numbers: Any) -> Any:
    return numbers.detach().cpu().numpy() if hasattr(numbers, "detach") else numbers


def _array(what: str, numbers: Any, shape: tuple[int, ...], are_positive: bool) -> np.ndarray:
    try:
        array = np.array(_plain(numbers), np.float32, order="C")
    except TypeError, ValueError:
        raise InputError(f"the policy's {what} must be numbers") from None
    if array.shape != shape:
        raise InputError(f"the policy's {what} must have the shape {shape}, not {array.shape}")
    if not np.isfinite(array).all() or (are_positive and not (array > 0).all()):
        raise InputError(f"the policy's {what} must be finite" + " and positive" * are_positive)
    return array


def _failure(what: str, error: Exception) -> InputError:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return InputError(f"{what} failed at line {frame.lineno} of {frame.filename}: {error!r}")


class PolicyFile(NamedTuple):
    """With its text, since a worker may not find the file."""

    file: str
    name: str
    source: str

    @classmethod
    def read(cls, reference: str) -> PolicyFile:
        file, _, name = reference.rpartition(":")
        if not file or not name.isidentifier():
            raise InputError(f"a policy is given as FILE.py:NAME, not as {reference}")
        return cls(file, name, read_file(Path(file)))

    def load(self) -> object:
        """Runs the file. A class is called with no arguments."""
        module = sys.modules["d2p_own_policy"] = ModuleType("d2p_own_policy")
        module.__file__ = self.file
        try:
            exec(compile(self.source, self.file, "exec"), vars(module))
            found = vars(module).get(self.name)
            policy = found() if isinstance(found, type) else found
        except Exception as error:
            raise _failure("the policy", error) from error
        if policy is None:
            raise InputError(f"{self.file} has no {self.name}")
        return policy
