"""The checker's part for the translation to clauses. It shares no code with the clausifier.

Any model of the axioms and the negated conjecture extends to the clauses, if each new symbol is introduced
once, and has among its arguments every universal variable on which its meaning depends:

    Skolem function    sk(X…) is some Y for which F holds, if there is one     for ∃Y F
    name               d(X…) ⇔ F                                              for a side F of an equivalence
    definition         d(X…) ⇔ the clauses of F                               for a conjunction F
"""

from collections.abc import Iterable
from itertools import chain, product
from typing import NamedTuple

from d2p.budget import UNLIMITED, Budget
from d2p.errors import ProofRejected
from d2p.logic.certificate import Certificate
from d2p.logic.clauses import ClausalForm
from d2p.logic.formulas import Atom, Formula, Iff, Junction, Not, Quantified, deep_recursion
from d2p.logic.problem import CONJECTURE_ROLES, Statement
from d2p.logic.terms import Literal, Term
from d2p.proof.sort_checker import SortChecker
from d2p.proof.theory_checker import TheoryChecker

Disjunction = tuple[Literal, ...]


class Connective(NamedTuple):
    """A node of a formula in negation normal form, with Skolem terms for its existential variables."""

    is_conjunction: bool
    parts: list[Connective | Literal]
    bound: list[Term]  # By the quantifiers just above it: universal variables and Skolem terms.
    last_outer: int  # The last universal variable before those. Variables count down from -1.
    definition: Term | None


class Assertion(NamedTuple):
    """The formula itself, or one direction of a name's definition."""

    name: Term | None
    normal_form: Connective | Literal


def check_translation(form: ClausalForm, used: Iterable[int], budget: Budget = UNLIMITED) -> None:
    """Raises ProofRejected unless the clauses with these numbers are justified by the form's problem."""
    symbols, translations = NewSymbols(form), dict[tuple[Statement, ...], Translation]()
    theory, statements = TheoryChecker(form.signature, symbols.introduce), set(form.problem.statements)
    for number in used:
        clause = form.clauses[number]
        if not clause.sources:
            is_justified = theory.holds(clause.literals)
        else:
            if clause.sources not in translations:
                if not statements.issuperset(clause.sources):
                    raise ProofRejected(f"clause {number + 1} comes from no formula of the problem")
                translations[clause.sources] = Translation(form, clause.sources, symbols, budget)
            own, literals = translations[clause.sources], as_translated(clause.literals, clause.variables)
            is_justified = symbols.sorts.is_membership(literals) or (
                symbols.sorts.without_guards(literals) in own.clauses
                and symbols.sorts.is_guarded(literals, own.sorts)
            )
        if not is_justified:
            raise ProofRejected(f"clause {number + 1} does not follow from {clause.label}")


def as_translated(literals: Disjunction, variables: tuple[int, ...]) -> frozenset[tuple[bool, Term]]:
    """A clause numbers its variables afresh. `variables` has the numbers that they had, or is empty."""
    if not variables:
        return frozenset(literals)
    if len({variable for variable in variables if variable < 0}) < len(variables):
        raise ProofRejected("a clause is more general than its formula")
    earlier = {~place: variable for place, variable in enumerate(variables)}
    try:
        return frozenset(
            [(sign, tuple([t if t >= 0 else earlier[t] for t in atom])) for sign, atom in literals]
        )
    except KeyError:
        raise ProofRejected("a clause has a variable that its formula lacks") from None


class NewSymbols:
    def __init__(self, form: ClausalForm) -> None:
        self._symbols, own = form.signature.symbols, form.problem.signature.symbols
        self._first, self._introduced = len(own), set[int]()
        if self._symbols[: len(own)] != own:
            raise ProofRejected("the clauses do not have the problem's symbols")
        self.sorts = SortChecker(form, self.introduce)

    def introduce(self, term: Term, depends_on: set[int], is_predicate: bool) -> None:
        symbol, *arguments = term
        if not self._first <= symbol < len(self._symbols) or symbol in self._introduced:
            raise ProofRejected("a Skolem function or a defined predicate is not new")
        self._introduced.add(symbol)
        name, *kind = self._symbols[symbol]
        if kind != [len(arguments), is_predicate] or max(arguments, default=-1) >= 0:
            raise ProofRejected(f"{name} is not introduced as a symbol of its kind, on variables")
        if not depends_on.issubset(arguments):
            raise ProofRejected(f"{name} lacks a variable on which it depends")


class Translation:
    """The clauses that an axiom, or the negation of all conjectures, gives with a certificate's choices."""

    def __init__(
        self, form: ClausalForm, sources: tuple[Statement, ...], symbols: NewSymbols, budget: Budget
    ) -> None:
        self._certificate, self._symbols = form.certificates.get(sources) or Certificate(), symbols
        self._budget, self._skolems = budget, iter(self._certificate.skolems)
        self._values: dict[int, Term] = {}
        self.sorts: dict[int, str] = {}  # Of the universal variables.
        self._free: dict[Formula, frozenset[int]] = {}
        self._last_variable = self._conjunctions = 0
        self.names: dict[Formula, Atom] = {}
        self.definitions: dict[int, tuple[Term, list[Disjunction]]] = {}  # By symbol, the inner ones first.
        self.clauses: dict[frozenset[tuple[bool, Term]], Assertion] = {}
        self._pending: list[tuple[Term | None, Formula]] = [(None, _asserted(form, sources))]
        with deep_recursion():
            while self._pending:
                name, formula = self._pending.pop()
                self._assertion = Assertion(name, self._normal_form(formula, True))
                if name is None:
                    self.normal_form = self._assertion.normal_form
                self._assert(self._conjuncts(self._assertion.normal_form, []))

    def _assert(self, clauses: Iterable[Disjunction]) -> None:
        for clause in clauses:
            self.clauses.setdefault(frozenset(clause), self._assertion)

    def _normal_form(self, formula: Formula, positive: bool) -> Connective | Literal:
        bound, last_outer = list[Term](), self._last_variable
        while isinstance(formula, (Not, Quantified)):
            if isinstance(formula, Not):
                positive = not positive
            else:
                bound += self._bind(formula, formula.is_universal == positive)
            formula = formula.body
        if isinstance(formula, Atom):
            tokens: list[int] = []
            for token in formula.term:
                tokens += (token,) if token >= 0 else self._values[token]
            literal = Literal(positive, tuple(tokens))
            return Connective(False, [literal], bound, last_outer, None) if bound else literal
        self._budget.check_time()
        if isinstance(formula, Iff):
            left, right = self._named(formula.left), self._named(formula.right)
            right, positive = right if positive else Not(right), True
            formula = Junction(
                True, [Junction(False, [Not(left), right]), Junction(False, [left, Not(right)])]
            )
        is_conjunction = formula.is_conjunction == positive
        self._conjunctions += is_conjunction
        definition = self._certificate.definitions.get(self._conjunctions) if is_conjunction else None
        parts = [self._normal_form(part, positive) for part in formula.parts]
        return Connective(is_conjunction, parts, bound, last_outer, definition)

    def _bind(self, formula: Quantified, is_universal: bool) -> list[Term]:
        if is_universal:
            for variable, sort in formula.sorted_variables():
                self._last_variable -= 1
                self._values[variable], self.sorts[self._last_variable] = (self._last_variable,), sort
        else:
            depends_on = {t for free in self._free_variables(formula) for t in self._values[free] if t < 0}
            for variable, sort in formula.sorted_variables():
                if not (skolem := next(self._skolems, None)):
                    raise ProofRejected("an existential variable has no Skolem term")
                self._symbols.introduce(skolem, depends_on, False)
                self._values[variable], self._symbols.sorts.returns[skolem[0]] = skolem, sort
        return [self._values[variable] for variable in formula.variables]

    def _named(self, side: Formula) -> Formula:
        name = self._certificate.names.get(side)
        if name and side not in self.names:
            self._symbols.introduce(name.term, set(self._free_variables(side)), True)
            if not self._values.keys() >= set(name.term[1:]):
                raise ProofRejected("a name has a variable that is not bound")
            self.names[side] = name
            heads = [self._values[variable][0] for variable in name.term[1:]]
            sorts = tuple([(self.sorts if head < 0 else self._symbols.sorts.returns)[head] for head in heads])
            for direction in (Junction(False, [Not(name), side]), Junction(False, [name, Not(side)])):
                closed = Quantified(True, list(name.term[1:]), direction, sorts)
                self._pending.append((name.term, closed))
        return name or side

    def _free_variables(self, formula: Formula) -> frozenset[int]:
        if formula not in self._free:
            if isinstance(formula, Atom):
                free = frozenset([token for token in formula.term if token < 0])
            elif isinstance(formula, Not):
                free = self._free_variables(formula.body)
            elif isinstance(formula, Quantified):
                free = self._free_variables(formula.body).difference(formula.variables)
            else:
                parts = [formula.left, formula.right] if isinstance(formula, Iff) else formula.parts
                free = frozenset().union(*[self._free_variables(part) for part in parts])
            self._free[formula] = free
        return self._free[formula]

    def _conjuncts(self, node: Connective | Literal, clauses: list[Disjunction]) -> list[Disjunction]:
        """Appends the node's clauses."""
        if isinstance(node, Literal):
            clauses.append((node,))
        elif not node.is_conjunction:
            for choice in product(*self._factors(node, [])):
                self._budget.check_time()
                clauses.append(tuple(chain.from_iterable(choice)))
        else:
            own = clauses if node.definition is None else []
            for part in node.parts:
                self._conjuncts(part, own)
            if (atom := node.definition) is not None:
                outer = {t for clause in own for _, term in clause for t in term if node.last_outer <= t < 0}
                self._symbols.introduce(atom, outer, True)
                self.definitions[atom[0]] = atom, own
                self._assert([(Literal(False, atom), *clause) for clause in own])
                clauses.append((Literal(True, atom),))
        return clauses

    def _factors(self, node: Connective, factors: list[list[Disjunction]]) -> list[list[Disjunction]]:
        """Appends the clauses of each disjunct."""
        for part in node.parts:
            if isinstance(part, Literal) or part.is_conjunction:
                factors.append(self._conjuncts(part, []))
            else:
                self._factors(part, factors)
        return factors


def _asserted(form: ClausalForm, sources: tuple[Statement, ...]) -> Formula:
    if len(sources) == 1 and sources[0].role not in CONJECTURE_ROLES:
        return sources[0].formula
    if list(sources) != form.problem.conjectures:
        raise ProofRejected("a clause comes from neither one axiom nor all the conjectures")
    return Not(Junction(True, [conjecture.formula for conjecture in sources]))
