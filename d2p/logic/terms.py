"""Terms, literals and clauses.

    term ::= variable | symbol(term, …, term)

A term is stored flat, in prefix order: p(f(X), a) is (p, f, X, a). A symbol is its index in the
signature, which knows its arity; variable n is ~n, so it is negative. Nothing that handles terms
recurses, however deep they are.
"""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from enum import IntEnum
from itertools import accumulate, pairwise, repeat
from operator import indexOf
from typing import NamedTuple

Term = tuple[int, ...]
Type = tuple[str, ...]  # The sorts of a symbol's arguments, and then of its result.
EQUALITY = 0
INDIVIDUALS, TRUTH = "$i", "$o"


class Literal(NamedTuple):
    positive: bool
    atom: Term

    def negated(self) -> Literal:
        return Literal(not self.positive, self.atom)


class Origin(IntEnum):
    """Who made a symbol."""

    USER = 0
    SKOLEM = 1
    DEFINITION = 2


class Symbol(NamedTuple):
    """One name used with two arities, or as predicate and as function, is two symbols."""

    name: str
    arity: int
    is_predicate: bool

    def in_words(self) -> str:
        if not self.arity:
            return f"{'proposition' if self.is_predicate else 'constant'} {self.name}"
        kind = "predicate" if self.is_predicate else "function"
        return f"{kind} {self.name} of {self.arity} argument{'s' * (self.arity > 1)}"


class Spelling(NamedTuple):
    """How a problem in textbook notation writes what TPTP has its own words for."""

    symbols: dict[str, str]  # By their names in TPTP.
    labels: dict[str, str]
    arrows: dict[str, str]  # For → and ↔, where it has others.
    formulas: dict[str, str]  # Each as it was understood, by its TPTP.


@dataclass
class Signature:
    """The symbols of a problem, numbered as they are met. Equality is always number 0."""

    symbols: list[Symbol] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    _numbers: dict[tuple[str, int, bool], int] = field(default_factory=dict)
    _names: set[str] = field(default_factory=set)
    growths: dict[int, int] = field(default_factory=dict)  # How many more terms are missing after a symbol.
    sorts: tuple[str, ...] = ()  # Those that the formulas use. None, if they use only individuals.
    types: dict[int, Type] = field(default_factory=dict)  # By symbol, in a typed problem.
    guards: dict[str, int] = field(default_factory=dict)  # The predicates that stand for sorts in clauses.
    spelling: Spelling | None = None

    def __post_init__(self) -> None:
        self.number("=", 2, True)

    def copy(self) -> Signature:
        return Signature(*[copy(getattr(self, part.name)) for part in fields(self)])

    def has_name(self, name: str) -> bool:
        return name in self._names

    def reserve_names_of(self, other: Signature) -> None:
        """So that no symbol is invented under one of them."""
        self._names |= other._names

    def type_of(self, symbol: int) -> Type:
        """A symbol that has been given none takes and returns individuals."""
        _, arity, is_predicate = self.symbols[symbol]
        return self.types.get(symbol) or (*[INDIVIDUALS] * arity, TRUTH if is_predicate else INDIVIDUALS)

    def number(self, name: str, arity: int, is_predicate: bool, origin: Origin = Origin.USER) -> int:
        number = self._numbers.get((name, arity, is_predicate))
        if number is None:
            number = self._numbers[name, arity, is_predicate] = len(self.symbols)
            self.symbols.append(Symbol(name, arity, is_predicate))
            self.origins.append(origin)
            self._names.add(name)
            self.growths[number] = arity - 1
        return number

    def invent(self, origin: Origin, arity: int, serial: int) -> int:
        """A Skolem function or a definition's predicate, named unlike every other symbol."""
        name = f"{'sk' if origin is Origin.SKOLEM else 'def'}{serial}"
        while name in self._names:
            name += "_"
        return self.number(name, arity, origin is Origin.DEFINITION, origin)

    def arity(self, token: int) -> int:
        return 0 if token < 0 else self.symbols[token].arity


def subterm_ends(arities: Sequence[int]) -> list[int]:
    """For each position of a flat term, the position just past the subterm that starts there."""
    ends = list(range(1, len(arities) + 1))
    for position in range(len(arities) - 2, -1, -1):
        for _ in range(arities[position]):
            ends[position] = ends[ends[position]]
    return ends


def renumber(term: Iterable[int], numbers: dict[int, int]) -> Term:
    """Numbers variables by first occurrence, going on from those already in `numbers`."""
    return tuple([t if t >= 0 else numbers.setdefault(t, ~len(numbers)) for t in term])


def renumber_literals(literals: Iterable[Literal]) -> tuple[Literal, ...]:
    numbers: dict[int, int] = {}
    return tuple([Literal(positive, renumber(atom, numbers)) for positive, atom in literals])


def term_end(tokens: Term, start: int, signature: Signature) -> int:
    """The position just past the term that begins at `start`. Raises ValueError if it is cut short."""
    rest = map(tokens.__getitem__, range(start, len(tokens)))
    return start + 1 + indexOf(accumulate(map(signature.growths.get, rest, repeat(-1))), -1)


def sides_of(equation: Term, signature: Signature) -> tuple[Term, Term]:
    middle = term_end(equation, 1, signature)
    return equation[1:middle], equation[middle:]


def arguments_of(term: Term, signature: Signature) -> list[Term]:
    ends = [1]
    for _ in range(signature.arity(term[0])):
        ends.append(term_end(term, ends[-1], signature))
    return [term[begin:end] for begin, end in pairwise(ends)]


def substituted(term: Term, values: Mapping[int, Term]) -> Term:
    """A variable that has no value stays."""
    return tuple([t for token in term for t in (values.get(token, (token,)) if token < 0 else (token,))])
