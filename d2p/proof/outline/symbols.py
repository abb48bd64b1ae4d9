"""What the Skolem functions and defined predicates stand for, from the certificates of the translation."""

from collections.abc import Iterator
from typing import NamedTuple

from d2p.logic.clauses import ClausalForm
from d2p.logic.formulas import Atom, Formula, Iff, Junction, Not, Quantified
from d2p.logic.notation import Notation
from d2p.logic.problem import CONJECTURE_ROLES, Statement
from d2p.logic.terms import Literal, Origin, Term, substituted

_MOST_DEFINING_CLAUSES = 30


class Introduction(NamedTuple):
    source: Statement
    symbols: list[int]
    terms: list[str]
    variables: list[str]  # Those that Skolem terms stand for.
    meaning: str  # What follows "Let sk1 ".
    mentions: set[int]

    @property
    def sentence(self) -> str:
        return f"{', '.join(self.terms)} {self.meaning}"


class _Choice(NamedTuple):
    variables: list[int]
    conjuncts: list[Formula]


class _Reading:
    """Reads one formula in the order of its certificate. Recurses, so use it under `deep_recursion`."""

    def __init__(self, form: ClausalForm, sources: tuple[Statement, ...], notation: Notation) -> None:
        self._form, self._sources, self._notation = form, sources, notation
        self._certificate = form.certificates[sources]
        self._skolems = iter(self._certificate.skolems)
        # Each statement numbers its variables from the start, so several cannot share one list of names.
        self._written = sources[0].variable_names(notation.tptp) if len(sources) == 1 else []
        self._universals: list[str] = []
        self._values: dict[int, Term] = {}  # Of the existential variables in scope.
        self._pending: list[Formula] = [Junction(True, [source.formula for source in sources])]
        self._named: set[Formula] = set()

    def __iter__(self) -> Iterator[Introduction]:
        if self._sources[0].role in CONJECTURE_ROLES:
            self._pending = [Not(self._pending[0])]
        while self._pending:
            yield from self._read(self._pending.pop(), True, True)
        yield from map(self._defined, reversed(self._certificate.definitions.values()))

    def _read(
        self, formula: Formula, positive: bool, is_sure: bool, choice: _Choice | None = None
    ) -> Iterator[Introduction]:
        """`choice` gathers the existential variables that only conjunctions separate, and those conjuncts."""
        if isinstance(formula, Not):
            yield from self._read(formula.body, not positive, is_sure, choice)
        elif isinstance(formula, Junction) and (
            formula.is_conjunction == positive or len(formula.parts) == 1
        ):
            for part in formula.parts:
                yield from self._read(part, positive, is_sure, choice)
        elif isinstance(formula, Quantified) and formula.is_universal != positive and formula.variables:
            self._values |= {variable: next(self._skolems) for variable in formula.variables}
            joint = choice or _Choice([], [])
            joint.variables.extend(formula.variables)
            yield from self._read(formula.body, positive, is_sure, joint)
            if choice is None:
                yield self._chosen(joint, is_sure)
                self._values = {v: value for v, value in self._values.items() if v not in joint.variables}
        else:
            if choice:
                choice.conjuncts.append(formula if positive else Not(formula))
            yield from self._read_inside(formula, positive, is_sure)

    def _read_inside(self, formula: Formula, positive: bool, is_sure: bool) -> Iterator[Introduction]:
        if isinstance(formula, Junction):
            for part in formula.parts:
                yield from self._read(part, positive, False)
        elif isinstance(formula, Iff):
            sides, names = (formula.left, formula.right), self._certificate.names
            yield from (self._name(side) for side in sides if side in names and side not in self._named)
            left, right = (names.get(side, side) for side in sides)
            for side, sign in ((left, False), (right, positive), (left, True), (right, not positive)):
                yield from self._read(side, sign, False)
        elif isinstance(formula, Quantified):
            self._universals += map(self._own_name, formula.variables)
            yield from self._read(formula.body, positive, is_sure)

    def _own_name(self, variable: int) -> str:
        return self._written[~variable] if self._written else self._notation.variable(variable)

    def _universal(self, token: int) -> str:
        return self._universals[~token]

    def _value(self, variable: int) -> str:
        value = self._values.get(variable)
        return self._notation.term(value, self._universal) if value else self._own_name(variable)

    def _chosen(self, choice: _Choice, is_sure: bool) -> Introduction:
        body = self._notation.normal_form(Junction(True, choice.conjuncts), True, self._value)
        return Introduction(
            self._sources[0],
            [self._values[variable][0] for variable in choice.variables],
            list(map(self._value, choice.variables)),
            list(map(self._own_name, choice.variables)),
            f"be such that {body}{'' if is_sure else ', if possible'}",
            {value[0] for value in self._values.values()},
        )

    def _name(self, side: Formula) -> Introduction:
        name = self._certificate.names[side]
        self._named.add(side)
        for left, right in ((Not(name), side), (name, Not(side))):
            self._pending.append(Quantified(True, list(name.term[1:]), Junction(False, [left, right])))
        term, body = (self._notation.normal_form(part, True, self._own_name) for part in (name, side))
        return Introduction(self._sources[0], [name.term[0]], [term], [], f"stand for {body}", set())

    def _defined(self, atom: Term) -> Introduction:
        """By its clauses, in which each conjunct follows from it."""
        parts: list[Formula] = []
        mentions: set[int] = set()
        for clause in self._form.clauses:
            if clause.sources == self._sources and any(not s and a[0] == atom[0] for s, a in clause.literals):
                values: dict[int, Term] = {~place: (old,) for place, old in enumerate(clause.variables)}
                rest = [Literal(s, substituted(a, values)) for s, a in clause.literals if a[0] != atom[0]]
                tokens = dict.fromkeys(token for _, term in rest for token in term)
                body = Junction(False, [Atom(term) if sign else Not(Atom(term)) for sign, term in rest])
                parts.append(Quantified(True, [t for t in tokens if t < 0 and t not in atom], body))
                mentions |= {
                    t for t in tokens if t >= 0 and self._form.signature.origins[t] is not Origin.USER
                }
        text = self._notation.normal_form(
            Junction(True, parts[:_MOST_DEFINING_CLAUSES]), True, self._universal
        )
        meaning = f"stand for {text}{' …' * (len(parts) > _MOST_DEFINING_CLAUSES)}"
        return Introduction(
            self._sources[0], [atom[0]], [self._notation.term(atom, self._universal)], [], meaning, mentions
        )


def introductions_of(symbols: set[int], form: ClausalForm, notation: Notation) -> list[Introduction]:
    """Of those that are invented, and of the symbols that their meanings mention, each before its mention."""
    by_symbol: dict[int, Introduction] = {}
    for sources, certificate in form.certificates.items():
        names = [name.term for name in certificate.names.values()]
        if any(
            term[0] in symbols for term in (*certificate.skolems, *certificate.definitions.values(), *names)
        ):
            by_symbol |= {symbol: own for own in _Reading(form, sources, notation) for symbol in own.symbols}
    needed, seen = [], set[int]()

    def add(symbol: int) -> None:
        if symbol in by_symbol and symbol not in seen:
            seen.update(by_symbol[symbol].symbols)
            for other in sorted(by_symbol[symbol].mentions):
                add(other)
            needed.append(by_symbol[symbol])

    for symbol in sorted(symbols):
        add(symbol)
    return needed
