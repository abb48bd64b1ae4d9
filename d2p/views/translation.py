"""How each formula becomes clauses, and what the symbols invented on the way stand for."""

from collections import defaultdict
from typing import NamedTuple

from d2p.budget import Budget
from d2p.logic.clauses import ClausalForm, clausal_form
from d2p.logic.clausify import Clauses, Clausifier
from d2p.logic.formulas import Atom, Formula, Junction, Not, Quantified
from d2p.logic.notation import Notation
from d2p.logic.problem import Problem, Statement
from d2p.logic.terms import Origin, Signature

_MOST_DEFINING_CLAUSES = 30


class Meaning(NamedTuple):
    origin: Origin
    symbol: str  # With its arguments.
    meaning: str


class Translated(NamedTuple):
    """One formula; or all the conjectures, which are negated together; or one axiom of equality."""

    name: str
    role: str
    formulas: list[str]
    normal_form: str
    meanings: list[Meaning]
    clauses: list[tuple[int, str]]  # Each with its index in the clausal form.


def explain_translation(form: ClausalForm, tptp: bool = False) -> list[Translated]:
    """In the order of the clauses: the goal first."""
    notation, explainers = Notation(form.signature, tptp), list[_Explainer]()

    def new_explainer(signature: Signature, budget: Budget) -> Clausifier:
        explainers.append(_Explainer(form.problem, Notation(signature, tptp), budget))
        return explainers[0]

    clausal_form(form.problem, form.translation, new_clausifier=new_explainer)
    made: dict[tuple[Statement, ...] | str, list[tuple[int, str]]] = defaultdict(list)
    for index, clause in enumerate(form.clauses):
        made[clause.theory or clause.sources].append((index, notation.clause(clause.literals)))
    translated = [
        Translated(
            ", ".join(notation.label(source.name) for source in sources),
            sources[0].role,
            [notation.statement(source.text) for source in sources],
            normal_form,
            meanings,
            made.pop(sources, []),
        )
        for sources, normal_form, meanings in explainers[0].records
    ]
    return translated + [Translated(str(name), "equality", [], "", [], c) for name, c in made.items()]


class _Explainer(Clausifier):
    """Translates as its parent does, and takes notes."""

    def __init__(self, problem: Problem, notation: Notation, budget: Budget) -> None:
        super().__init__(notation.signature, budget)
        self._problem, self._notation = problem, notation
        self._statements = {statement.formula: statement for statement in problem.statements}
        self.records: list[tuple[tuple[Statement, ...], str, list[Meaning]]] = []

    def clauses(self, formula: Formula, product_limit: int) -> Clauses:
        own = self._statements.get(formula)
        sources = (own,) if own else tuple(self._problem.conjectures)
        # Each statement numbers its variables from the start, so several cannot share one list of names.
        self._written = sources[0].variable_names(self._notation.tptp) if len(sources) == 1 else []
        self._universals: dict[int, str] = {}
        self._meanings: list[Meaning] = []
        self.records.append((sources, self._notation.normal_form(formula, True, self._name), self._meanings))
        return super().clauses(formula, product_limit)

    def _name(self, variable: int) -> str:
        return self._written[~variable] if self._written else self._notation.variable(variable)

    def _universal(self, token: int) -> str:
        """The name of the formula's variable that a variable of the clauses stands for."""
        if token not in self._universals:
            self._universals |= {v[0]: self._name(k) for k, v in self._values.items() if v[0] < 0}
        return self._universals.get(token, self._notation.variable(token))

    def _skolemised(self, formula: Quantified, positive: bool) -> None:
        known = set(self._survey(formula)[0])

        def name(variable: int) -> str:
            value = self._values[variable] if variable in known else None
            return self._notation.term(value, self._universal) if value else self._name(variable)

        for place, variable in enumerate(formula.variables):
            rest = Quantified(formula.is_universal, formula.variables[place + 1 :], formula.body)
            meaning = f"some {name(variable)} such that {self._notation.normal_form(rest, positive, name)}"
            known.add(variable)
            self._meanings.append(Meaning(Origin.SKOLEM, name(variable), meaning))

    def _define(self, clauses: Clauses, last_outer: int) -> Clauses:
        defined = super()._define(clauses, last_outer)
        parts: list[Formula] = [
            Junction(False, [Atom(atom) if positive else Not(Atom(atom)) for positive, atom in clause])
            for clause in clauses[:_MOST_DEFINING_CLAUSES]
        ]
        body = self._notation.normal_form(Junction(True, parts), True, self._universal)
        symbol = self._notation.literal(defined[0][0], self._universal)
        more = " …" * (len(clauses) > len(parts))
        self._meanings.append(Meaning(Origin.DEFINITION, symbol, f"a name that implies {body}{more}"))
        return defined

    def _named_if_nested(self, formula: Formula) -> Formula:
        is_new = formula not in self._names
        named = super()._named_if_nested(formula)
        if is_new and named is not formula:
            symbol, body = (self._notation.normal_form(f, True, self._name) for f in (named, formula))
            self._meanings.append(Meaning(Origin.DEFINITION, symbol, f"a name for {body}"))
        return named
