"""One formula to clauses that are satisfiable exactly when it is.

∃Y F                 ⟶  F[Y := sk(the universal variables that F uses)]
A ∨ (B ∧ C)          ⟶  (A ∨ B) ∧ (A ∨ C)           while that gives few clauses
A ∨ (B ∧ C)          ⟶  (A ∨ d) ∧ (¬d ∨ B) ∧ (¬d ∨ C)   otherwise, with d new
"""

from itertools import chain, count, product

from d2p.budget import Budget
from d2p.errors import LimitExceeded
from d2p.logic.certificate import Certificate
from d2p.logic.formulas import Atom, Formula, Iff, Junction, Not, Quantified
from d2p.logic.terms import Literal, Origin, Signature, Term

MAX_TOKENS = 20_000_000
_NESTED_EQUIVALENCES_KEPT = 1

Clauses = list[list[Literal]]
# A disjunct's clauses, the last variable that was bound outside it, and its number if it is a conjunction.
Factor = tuple[Clauses, int, int]


class Clausifier:
    """Recurses, so use it under `deep_recursion`."""

    def __init__(self, signature: Signature, budget: Budget) -> None:
        self._signature, self._budget = signature, budget
        self._serials = {Origin.SKOLEM: count(1), Origin.DEFINITION: count(1)}
        self._tokens = 0

    def clauses(self, formula: Formula, product_limit: int) -> Clauses:
        """`product_limit` is the most clauses that one disjunction is multiplied out to."""
        self.certificate = Certificate()  # Of the latest formula.
        self.sorts: dict[int, str] = {}  # Of its clauses' variables, in a typed problem.
        self._last_variable = self._conjunctions = 0
        self._product_limit = product_limit
        self._values: dict[int, Term] = {}
        self._facts: dict[Formula, tuple[frozenset[int], int]] = {}
        self._names = self.certificate.names
        self._definitions: Clauses = []
        self._pending = [formula]
        clauses: Clauses = []
        while self._pending:
            self._conjuncts(self._pending.pop(), True, clauses)
        return clauses + self._definitions

    def _conjuncts(self, formula: Formula, positive: bool, clauses: Clauses) -> None:
        formula, positive = self._open(formula, positive)
        if isinstance(formula, Atom):
            clauses.append([Literal(positive, self._instance(formula.term))])
        elif isinstance(formula, Iff):
            self._conjunctions += 1
            left, right = self._named_if_nested(formula.left), self._named_if_nested(formula.right)
            right = right if positive else Not(right)
            self._conjuncts(Junction(False, [Not(left), right]), True, clauses)
            self._conjuncts(Junction(False, [left, Not(right)]), True, clauses)
        elif formula.is_conjunction == positive:
            self._conjunctions += 1
            for part in formula.parts:
                self._conjuncts(part, positive, clauses)
        else:
            factors: list[Factor] = []
            self._disjuncts(formula, positive, factors)
            clauses += self._multiply(factors)

    def _disjuncts(self, formula: Formula, positive: bool, factors: list[Factor]) -> None:
        last_outer, number = self._last_variable, self._conjunctions + 1
        formula, positive = self._open(formula, positive)
        if isinstance(formula, Junction) and formula.is_conjunction != positive:
            for part in formula.parts:
                self._disjuncts(part, positive, factors)
        else:
            clauses: Clauses = []
            self._conjuncts(formula if positive else Not(formula), True, clauses)
            factors.append((clauses, last_outer, number))

    def _open(self, formula: Formula, positive: bool) -> tuple[Atom | Junction | Iff, bool]:
        """Strips negations and quantifiers, giving each bound variable its value."""
        self._budget.check_time()
        while isinstance(formula, (Not, Quantified)):
            if isinstance(formula, Not):
                positive = not positive
            elif formula.is_universal == positive:
                for variable in formula.variables:
                    self._last_variable -= 1
                    self._values[variable] = (self._last_variable,)
            else:
                free = self._survey(formula)[0]
                used = sorted({t for v in free for t in self._values[v] if t < 0}, reverse=True)
                for variable in formula.variables:
                    self._values[variable] = self._invent(Origin.SKOLEM, used)
                    self.certificate.skolems.append(self._values[variable])
                self._skolemised(formula, positive)
            if self._signature.sorts and isinstance(formula, Quantified):
                self._note_sorts(formula)
            formula = formula.body
        return formula, positive

    def _note_sorts(self, formula: Quantified) -> None:
        for variable, sort in formula.sorted_variables():
            head, *arguments = self._values[variable]
            if head < 0:
                self.sorts[head] = sort
            else:
                self._signature.types[head] = (*[self.sorts[argument] for argument in arguments], sort)

    def _sort_of(self, variable: int) -> str:
        head = self._values[variable][0]
        return self.sorts[head] if head < 0 else self._signature.types[head][-1]

    def _skolemised(self, formula: Quantified, positive: bool) -> None:
        """For a subclass that explains the translation: the formula's variables have their terms."""

    def _multiply(self, factors: list[Factor]) -> Clauses:
        kept = [clauses for clauses, _, _ in factors]
        if not all(kept):
            return []
        size = 1
        for index in sorted(range(len(kept)), key=lambda index: len(kept[index])):
            if size * len(kept[index]) <= self._product_limit:
                size *= len(kept[index])
            else:
                clauses, last_outer, number = factors[index]
                kept[index] = self._define(clauses, last_outer)
                self.certificate.definitions[number] = kept[index][0][0].atom
        if size > 1:
            self._spend(sum(size // len(f) * len(lit.atom) for f in kept for c in f for lit in c))
        return [list(chain.from_iterable(choice)) for choice in product(*kept)]

    def _define(self, clauses: Clauses, last_outer: int) -> Clauses:
        shared = {t for c in clauses for literal in c for t in literal.atom if last_outer <= t < 0}
        name = self._invent(Origin.DEFINITION, sorted(shared, reverse=True))
        self._spend(len(name) * len(clauses))
        self._definitions += [[Literal(False, name), *clause] for clause in clauses]
        return [[Literal(True, name)]]

    def _named_if_nested(self, formula: Formula) -> Formula:
        """Each side of ⇔ is expanded twice, so a chain of them doubles at every link unless named."""
        free, equivalences = self._survey(formula)
        if equivalences <= _NESTED_EQUIVALENCES_KEPT:
            return formula
        if formula not in self._names:
            variables = sorted(free, reverse=True)
            name = self._names[formula] = Atom(self._invent(Origin.DEFINITION, variables))
            sorts = tuple(map(self._sort_of, variables)) if self._signature.sorts else ()
            for direction in (Junction(False, [Not(name), formula]), Junction(False, [name, Not(formula)])):
                self._pending.append(Quantified(True, variables, direction, sorts))
        return self._names[formula]

    def _survey(self, formula: Formula) -> tuple[frozenset[int], int]:
        """The free variables, and how deeply equivalences nest."""
        if isinstance(formula, Atom):
            return frozenset([token for token in formula.term if token < 0]), 0
        if isinstance(formula, Not):
            return self._survey(formula.body)
        if formula not in self._facts:
            self._budget.check_time()
            if isinstance(formula, Quantified):
                free, equivalences = self._survey(formula.body)
                free = free.difference(formula.variables)
            else:
                parts = [formula.left, formula.right] if isinstance(formula, Iff) else formula.parts
                facts = [self._survey(part) for part in parts]
                free = frozenset().union(*[variables for variables, _ in facts])
                equivalences = max([n for _, n in facts], default=0) + isinstance(formula, Iff)
            self._spend(len(free))
            self._facts[formula] = free, equivalences
        return self._facts[formula]

    def _instance(self, term: Term) -> Term:
        tokens: list[int] = []
        for token in term:
            if token >= 0:
                tokens.append(token)
            else:
                tokens += self._values[token]
        self._spend(len(tokens))
        return tuple(tokens)

    def _invent(self, origin: Origin, arguments: list[int]) -> Term:
        self._spend(len(arguments))
        serial = next(self._serials[origin])
        return (self._signature.invent(origin, len(arguments), serial), *arguments)

    def _spend(self, tokens: int) -> None:
        self._tokens += tokens
        if self._tokens > MAX_TOKENS:
            raise LimitExceeded(f"the clausal form is larger than {MAX_TOKENS:,} symbols")
