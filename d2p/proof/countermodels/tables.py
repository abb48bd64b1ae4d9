"""A countermodel as operation tables, as Mace4 prints them, with the place where the conjecture fails."""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from d2p.logic.interpretation import Interpretation
from d2p.logic.notation import Notation, clipped, printable
from d2p.logic.problem import Problem
from d2p.logic.terms import EQUALITY, TRUTH, Literal, Term, arguments_of
from d2p.logic.values import is_numeral
from d2p.proof.countermodels.witness import Witness, witness_in
from d2p.proof.steering import steering_of

MOST_COLUMNS, MOST_ROWS, MOST_TABLES = 16, 40, 12
_MOST_REASONS, _LONGEST_NAME, _LONGEST_ELEMENT, _LONGEST_CONJECTURE = 8, 40, 12, 400


class Entry(NamedTuple):
    text: str
    decides: bool  # Whether the failure of the conjecture reads it.


class OperationTable(NamedTuple):
    """The columns are the last argument. The rows are the other arguments or, with no title, symbols."""

    title: str
    columns: list[str]
    rows: list[tuple[str, list[Entry]]]


class Tabulation(NamedTuple):
    claim: str
    failure: list[str]  # The conjecture, the values at which it fails, and what holds there.
    tables: list[OperationTable]
    omission: str


def tabulate(world: Interpretation, problem: Problem, tptp: bool = False) -> Tabulation:
    """Of a large model, the part that decides the conjecture comes before the rest."""
    tabulator, witness = _Tabulator(world, Notation(world.signature, tptp)), witness_in(world, problem)
    steered = steering_of(problem)
    hold, goal = "that are on hold" if steered.off else "hold", "lemma" if steered.aim else "conjecture"
    claim = f"The axioms {hold} and the {goal} fails" if problem.conjectures else f"The formulas {hold}"
    elements = f"{world.size} element{'s' * (world.size > 1)}"
    elements = f"{len(world.sizes)} sorts" if len(world.sizes) > 1 else elements
    failure, tables = tabulator.failure(witness) if witness else [], tabulator.tables()
    omission = "These tables are a part of the model. TPTP and JSON have all of it." * tabulator.is_cut
    return Tabulation(f"{claim} in this model of {elements}.", failure, tables, omission)


def tabulation_as_text(tabulation: Tabulation) -> str:
    paragraphs = [[tabulation.claim], tabulation.failure, *map(_table_lines, tabulation.tables)]
    texts = ["\n".join(map(printable, lines)) for lines in [*paragraphs, [tabulation.omission]]]
    return "\n\n".join(filter(None, texts))


def _table_lines(table: OperationTable) -> list[str]:
    grid = [[table.title, *table.columns], *[[name, *[e.text for e in row]] for name, row in table.rows]]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    cells = [[text.rjust(width) for text, width in zip(row, widths, strict=True)] for row in grid]
    head, *body = [f"  {first} | {' '.join(rest)}" for first, *rest in cells]
    return [head, f"  {'-' * widths[0]}-+{'-' * (len(head) - widths[0] - 4)}", *body]


class _Tabulator:
    def __init__(self, world: Interpretation, notation: Notation) -> None:
        self._world, self._notation, self._symbols = world, notation, world.signature.symbols
        self._deciding: set[Term] = set()
        self.is_cut = False
        own = {notation.name(symbol.name) for symbol in self._symbols}
        # Bare numbers could be taken for the problem's numerals.
        prefix = "#" * any(is_numeral(name) and name not in ("+", "-") for name in own)
        self._names: dict[str, list[str]] = {}  # By sort.
        for sort, names in world.domains().items():
            names = list(map(notation.name, names))
            are_telling = all(
                (name in own or world.sizes) and len(name) <= _LONGEST_ELEMENT for name in names
            )
            self._names[sort] = names if are_telling else [f"{prefix}{e}" for e in range(len(names))]

    def failure(self, witness: Witness) -> list[str]:
        conjecture, notation = witness.conjecture, self._notation
        names = conjecture.variable_names(notation.tptp)
        values = ", ".join(
            f"{names[~v]} = {self._names[witness.sorts[v]][e]}" for v, e in witness.values.items()
        )

        def reason(literal: Literal) -> str:
            text = notation.literal(literal, lambda variable: names[~variable])
            terms = [t for t in arguments_of(literal.atom, self._world.signature) if t[0] >= 0]
            self._value(literal.atom, witness)
            worked = {
                notation.term(t, lambda variable: names[~variable]): self._result(
                    t[0], self._value(t, witness)
                )
                for t in terms
            }
            sides = " and ".join(f"{term} is {value}" for term, value in worked.items() if term != value)
            return f"  {text}, where {sides}" if sides else f"  {text}"

        reasons = list(dict.fromkeys(map(reason, witness.literals)))
        more = [f"  and {len(reasons) - _MOST_REASONS:,} more"] * (len(reasons) > _MOST_REASONS)
        stated = clipped(notation.statement(conjecture.text), _LONGEST_CONJECTURE)
        where = f"is false at {clipped(values, _LONGEST_CONJECTURE)}" if values else "is false"
        ending = ":" if reasons else ", whichever elements are tried for its other variables."
        if not (reasons or values):
            ending = ", whichever elements are tried." if names else "."
        return [
            f"{notation.label(conjecture.name)}: {stated}",
            f"It {where}{ending}",
            *reasons[:_MOST_REASONS],
            *more,
        ]

    def tables(self) -> list[OperationTable]:
        deciding = {key[0] for key in self._deciding}
        symbols = sorted(self._world.own_symbols(), key=lambda symbol: symbol not in deciding)
        by_arity = [[s for s in symbols if min(self._symbols[s].arity, 2) == arity] for arity in range(3)]
        constants = [
            s for s in by_arity[0] if self._notation.name(self._symbols[s].name) != self._entry((s,)).text
        ]
        sorts_of, elements = self._world.signature.type_of, self._elements_shown()
        columns = {sort: [self._names[sort][element] for element in own] for sort, own in elements.items()}
        tables = [self._domains()] if self._world.sizes else []
        if constants:
            rows = [(self._name(s), [self._entry((s,))]) for s in self._first(constants, MOST_ROWS)]
            tables.append(OperationTable("", ["value"], rows))
        unary = self._first(by_arity[1], MOST_ROWS)
        for sort in dict.fromkeys(sorts_of(s)[0] for s in unary):
            own = [s for s in unary if sorts_of(s)[0] == sort]
            rows = [(self._name(s), [self._entry((s, e)) for e in elements[sort]]) for s in own]
            tables.append(OperationTable("", columns[sort], rows))
        for symbol in self._first(by_arity[2], MOST_TABLES):
            *sorts, last, _ = sorts_of(symbol)
            usual = islice(product(*[elements[sort] for sort in sorts]), MOST_ROWS + 1)
            leading = [*sorted(key[1:-1] for key in self._deciding if key[0] == symbol), *usual]
            rows = [
                (
                    ", ".join(self._names[sort][e] for sort, e in zip(sorts, row, strict=True)),
                    [self._entry((symbol, *row, e)) for e in elements[last]],
                )
                for row in sorted(self._first(list(dict.fromkeys(leading)), MOST_ROWS))
            ]
            tables.append(OperationTable(self._name(symbol), columns[last], rows))
        return tables

    def _elements_shown(self) -> dict[str, list[int]]:
        sorts_of = self._world.signature.type_of
        read = {pair for key in self._deciding for pair in zip(sorts_of(key[0]), key[1:], strict=False)}
        return {
            sort: sorted(
                self._first(sorted(range(len(names)), key=lambda e: (sort, e) not in read), MOST_COLUMNS)
            )
            for sort, names in self._names.items()
        }

    def _domains(self) -> OperationTable:
        rows = [
            (clipped(sort, _LONGEST_NAME), [Entry(", ".join(self._first(names, MOST_COLUMNS)), False)])
            for sort, names in self._first(list(self._names.items()), MOST_ROWS)
        ]
        return OperationTable("sort", ["elements"], rows)

    def _first[Item](self, items: Sequence[Item], most: int) -> Sequence[Item]:
        self.is_cut |= len(items) > most
        return items[:most]

    def _name(self, symbol: int) -> str:
        return clipped(self._notation.name(self._symbols[symbol].name), _LONGEST_NAME)

    def _entry(self, key: Term) -> Entry:
        return Entry(self._result(key[0], self._world.values.get(key, 0)), key in self._deciding)

    def _result(self, symbol: int, value: int) -> str:
        sort = self._world.signature.type_of(symbol)[-1]
        return "FT"[value] if sort == TRUTH else self._names[sort][value]

    def _value(self, term: Term, witness: Witness) -> int:
        """Notes each entry that it reads."""
        stack: list[int] = []
        for token in reversed(term):
            key = (token, *[stack.pop() for _ in range(self._world.signature.arity(token))])
            if token > EQUALITY:
                self._deciding.add(key)
            stack.append(witness.values[token] if token < 0 else self._world.values.get(key, 0))
        return stack[0]
