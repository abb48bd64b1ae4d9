"""A finite interpretation, and the value of a formula in it. It knows nothing of clauses or of search."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from d2p.budget import Budget
from d2p.logic.formulas import Atom, Formula, Iff, Not, Quantified, deep_recursion
from d2p.logic.problem import CONJECTURE_ROLES, Problem
from d2p.logic.terms import EQUALITY, INDIVIDUALS, TRUTH, Origin, Signature, Term
from d2p.logic.values import constants_by_value

_LARGEST_TABLE = 2**20


@dataclass(frozen=True)
class Interpretation:
    """Its elements are 0 … size − 1. `values` is keyed by a symbol and its arguments, and leaves out zeros.

    A predicate's value is 1 where it holds. In a typed problem each sort numbers its own elements from 0, and
    `size` is that of the largest.
    """

    signature: Signature
    size: int
    values: dict[Term, int]
    sizes: dict[str, int] = field(default_factory=dict)  # By sort, in a typed problem.

    def own_symbols(self) -> list[int]:
        foreign = {EQUALITY, *self.signature.guards.values()}
        return [
            n for n, origin in enumerate(self.signature.origins) if origin is Origin.USER and n not in foreign
        ]

    def size_of(self, sort: str) -> int:
        return self.sizes.get(sort, self.size)

    def arguments_of(self, symbol: int) -> Iterator[tuple[int, ...]]:
        """Each choice of elements that it takes."""
        return product(*[range(self.size_of(sort)) for sort in self.signature.type_of(symbol)[:-1]])

    def by_sort(self) -> Interpretation:
        """Of a model of clauses. A sort is what its guard holds of, or else a copy of the whole domain."""
        if self.sizes or not self.signature.sorts:
            return self
        members = {
            sort: [element for element in range(self.size) if self.values.get((guard, element))]
            for sort, guard in self.signature.guards.items()
        }
        return replace(self, sizes=dict.fromkeys(self.signature.sorts, self.size)).restricted(members)

    def restricted(self, members: Mapping[str, Sequence[int]]) -> Interpretation:
        """With only these elements in these sorts. A value that is none of them becomes the first."""
        numbers = {sort: members.get(sort, range(size)) for sort, size in (self.sizes | {TRUTH: 2}).items()}
        renumbered = {sort: {old: new for new, old in enumerate(own)} for sort, own in numbers.items()}
        types, values = {symbol: self.signature.type_of(symbol) for symbol in self.own_symbols()}, {}
        for key, value in self.values.items():
            if own := types.get(key[0]):
                *arguments, new = [
                    renumbered[s].get(e, -1) for s, e in zip(own, (*key[1:], value), strict=True)
                ]
                if new > 0 and -1 not in arguments:
                    values[key[0], *arguments] = new
        sizes = {sort: len(numbers[sort]) for sort in self.sizes}
        return Interpretation(self.signature, max(sizes.values()), values, sizes)

    def domains(self, constants: Iterable[int] | None = None) -> dict[str, list[str]]:
        """Each sort's elements. One is named after the first constant, of these or of all, that it is."""
        symbols, taken = self.signature.symbols, set[str]()
        named = {
            (self.signature.type_of(number)[0], self.values.get((number,), 0)): symbols[number].name
            for number in sorted(self.own_symbols() if constants is None else constants, reverse=True)
            if symbols[number][1:] == (0, False)
        }

        def unused(sort: str) -> Iterator[str]:
            for number in count(1):
                name = f"{sort if sort.isidentifier() else 'thing'}{number}"
                if not (name in taken or name in self.sizes or self.signature.has_name(name)):
                    taken.add(name)
                    yield name

        fresh = {sort: unused(sort) for sort in self.sizes or [INDIVIDUALS]}
        return {s: [named.get((s, e)) or next(fresh[s]) for e in range(self.size_of(s))] for s in fresh}

    def element_names(self) -> list[str]:
        return [name for names in self.domains().values() for name in names]

    def entries(self, symbol: int, domains: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str | bool]]:
        """Its whole table in TPTP: each atom with its truth, or each term with its value."""
        name, (*sorts, result) = self.signature.symbols[symbol].name, self.signature.type_of(symbol)
        for arguments in self.arguments_of(symbol):
            names = [domains[sort][element] for sort, element in zip(sorts, arguments, strict=True)]
            value = self.values.get((symbol, *arguments), 0)
            yield (
                f"{name}({','.join(names)})" if names else name,
                bool(value) if result == TRUTH else domains[result][value],
            )

    def facts(self) -> Iterator[str]:
        """In TPTP: every atom that holds, and every function's values."""
        domains = self.domains()
        for symbol in self.own_symbols():
            for term, value in self.entries(symbol, domains):
                if value and value != term:
                    yield term if value is True else f"{term} = {value}"


def is_countermodel(world: Interpretation, problem: Problem, budget: Budget) -> bool:
    """Whether all that is asserted holds in it, and the conjectures, if there are any, do not all."""
    world = world.by_sort()
    if not _respects_sorts(world, problem.signature):
        return False
    values, evaluator = constants_by_value(problem.signature), _Evaluator(world, budget)
    elements = [{world.values.get((symbol,), 0) for symbol in spellings} for spellings in values]
    with deep_recursion():
        return (
            sum(map(len, elements)) == len(set().union(*elements)) == len(values)
            and all(evaluator.holds(s.formula) for s in problem.statements if s.role not in CONJECTURE_ROLES)
            and not (problem.conjectures and all(evaluator.holds(s.formula) for s in problem.conjectures))
        )


def _respects_sorts(world: Interpretation, signature: Signature) -> bool:
    """No sort is empty, and each function's values are of its sort."""
    if not signature.sorts:
        return True
    sizes = {sort: world.sizes.get(sort, 0) for sort in signature.sorts} | {TRUTH: 2}
    return all(sizes.values()) and all(
        value < sizes[signature.types[key[0]][-1]]
        for key, value in world.values.items()
        if key[0] in signature.types
    )


class _Table(NamedTuple):
    """A value for each choice of elements for some variables."""

    variables: tuple[int, ...]  # Sorted, with an axis each.
    values: np.ndarray


class _TooWide(Exception):
    def __init__(self, variables: Sequence[int]) -> None:
        self.variables = variables


class _Evaluator:
    """Works out a subformula for all values of its variables at once.

    Where that takes too large a table, a quantifier goes through the values of a variable one by one.
    Its loops are plain, since recursing through `all` or a generator would use the C stack.
    """

    def __init__(self, world: Interpretation, budget: Budget) -> None:
        self._world, self._budget, self._bound = world, budget, dict[int, int]()
        self._sizes: dict[int, int] = {}  # Of the variables' sorts.
        self._symbols: dict[int, np.ndarray] = {}  # Those with a value other than zero, flattened.
        for (symbol, *arguments), value in world.values.items():
            budget.check_time()
            if symbol not in self._symbols:
                self._symbols[symbol] = np.zeros(world.size ** len(arguments), np.intp)
            self._symbols[symbol][self._position(arguments)] = value

    def holds(self, formula: Formula) -> bool:
        return bool(self._table(formula, True).values)

    def _table(self, formula: Formula, positive: bool) -> _Table:
        return self._exists([], formula, positive)

    def _exists(self, variables: list[int], formula: Formula, positive: bool) -> _Table:
        """Where some values of the variables make the formula true or, if not `positive`, false."""
        factors: list[_Table] = []
        try:
            return (
                self._eliminated(variables, factors) if self._factor(formula, positive, factors) else _FALSE
            )
        except _TooWide as wide:
            if not (own := [variable for variable in variables if variable in wide.variables]):
                raise
        found = _FALSE
        try:
            for element in range(self._sizes[own[0]]):
                self._bound[own[0]] = element
                found = self._combined(np.logical_or, [found, self._exists(variables, formula, positive)])
                if found.values.all():
                    break
        finally:
            del self._bound[own[0]]
        return found

    def _factor(self, formula: Formula, positive: bool, factors: list[_Table]) -> bool:
        """Appends tables whose conjunction it is. Returns False as soon as one is false everywhere."""
        self._budget.check_time()
        if isinstance(formula, Not):
            return self._factor(formula.body, not positive, factors)
        if isinstance(formula, Atom):
            table, is_negated = self._value(formula.term), not positive
        elif isinstance(formula, Iff):
            sides = [self._table(formula.left, True), self._table(formula.right, True)]
            table, is_negated = self._combined(np.equal, sides), not positive
        elif isinstance(formula, Quantified):
            variables: list[int] = []
            body: Formula = formula
            while isinstance(body, Quantified) and body.is_universal == formula.is_universal:
                variables += body.variables
                self._sizes |= {v: self._world.size_of(sort) for v, sort in body.sorted_variables()}
                body = body.body
            table = self._exists(variables, body, not formula.is_universal)
            is_negated = formula.is_universal == positive
        elif formula.is_conjunction != positive:
            table, is_negated = self._table(formula, not positive), True
        else:
            for part in formula.parts:  # noqa: SIM110
                if not self._factor(part, positive, factors):
                    return False
            return True
        truth = np.logical_not(table.values) if is_negated else table.values != 0
        if not truth.all():
            factors.append(_Table(table.variables, truth))
        return bool(truth.any())

    def _eliminated(self, variables: list[int], factors: list[_Table]) -> _Table:
        """∃X (A[X] ∧ B) is (∃X A[X]) ∧ B. The variable with the narrowest A goes first."""
        while True:
            self._budget.check_time()
            scopes: dict[int, set[int]] = {variable: set() for variable in variables}
            for factor in factors:
                for variable in scopes.keys() & factor.variables:
                    scopes[variable].update(factor.variables)
            if not (variables := [variable for variable in variables if scopes[variable]]):
                return self._conjunction(factors)
            chosen = min(variables, key=lambda variable: len(scopes[variable]))
            names, values = self._conjunction([factor for factor in factors if chosen in factor.variables])
            factors = [factor for factor in factors if chosen not in factor.variables]
            others = tuple(name for name in names if name != chosen)
            factors.append(_Table(others, np.asarray(values.any(names.index(chosen)))))

    def _conjunction(self, factors: list[_Table]) -> _Table:
        return self._combined(lambda *values: reduce(np.logical_and, values), factors) if factors else _TRUE

    def _value(self, term: Term) -> _Table:
        stack: list[_Table] = []
        for token in reversed(term):
            arguments = [stack.pop() for _ in range(self._world.signature.arity(token))]
            if token in self._bound:
                stack.append(_Table((), np.array(self._bound[token])))
            elif token < 0:
                stack.append(_Table((token,), np.arange(self._sizes[token])))
            elif token == EQUALITY:
                stack.append(self._combined(np.equal, arguments))
            elif token in self._symbols:
                variables, positions = self._combined(lambda *own: self._position(own), arguments)
                stack.append(_Table(variables, self._symbols[token][positions]))
            else:
                stack.append(_Table((), np.array(0)))
        return stack[0]

    def _position(self, arguments: Sequence[Any]) -> Any:
        position = 0
        for argument in arguments:
            position = position * self._world.size + argument
        return position

    def _combined(self, operation: Callable[..., Any], tables: list[_Table]) -> _Table:
        self._budget.check_time()
        sizes, variables = self._sizes, tuple(sorted({v for table in tables for v in table.variables}))
        if len(variables) > 1 and prod([max(2, sizes[v]) for v in variables]) > _LARGEST_TABLE:
            raise _TooWide(variables)
        shaped = [values.reshape([sizes[v] if v in own else 1 for v in variables]) for own, values in tables]
        return _Table(variables, np.asarray(operation(*shaped)))


_FALSE, _TRUE = _Table((), np.array(False)), _Table((), np.array(True))
