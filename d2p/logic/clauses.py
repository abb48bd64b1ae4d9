"""The clausal form of a problem: axioms ∧ ¬conjecture, as clauses that remember their source."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from d2p.budget import UNLIMITED, Budget
from d2p.logic.certificate import Certificate
from d2p.logic.clausify import Clausifier
from d2p.logic.equality import all_equality_axioms, numeral_axioms, theory_axioms
from d2p.logic.formulas import Atom, Formula, Junction, Not, Quantified, deep_recursion
from d2p.logic.guards import Guards
from d2p.logic.printing import show_clause
from d2p.logic.problem import CONJECTURE_ROLES, Problem, Statement
from d2p.logic.selections import selected, without_selection
from d2p.logic.terms import EQUALITY, Literal, Signature, renumber, renumber_literals

# The most clauses that a disjunction is multiplied out to, before definitions are used.
# A saved proof names its translation, so a change of clausal form needs a new name here.
TRANSLATIONS = {"standard": 24, "def": 1, "nodef": 1024}


class Clause(NamedTuple):
    literals: tuple[Literal, ...]
    sources: tuple[Statement, ...]
    theory: str = ""  # Names the axiom of equality, for a clause with no source.
    variables: tuple[int, ...] = ()  # As its formula's certificate numbers them; if empty, as it does itself.

    @property
    def is_from_conjecture(self) -> bool:
        return bool(self.sources) and self.sources[0].states_the_goal

    @property
    def label(self) -> str:
        return self.theory or ", ".join(source.name for source in self.sources)


@dataclass(frozen=True, eq=False)
class ClausalForm:
    problem: Problem
    translation: str
    clauses: tuple[Clause, ...]
    signature: Signature
    before_numerals: int  # The axioms of numerals come last, so that stored proofs keep their clause numbers.
    certificates: Mapping[tuple[Statement, ...], Certificate] = field(default_factory=dict)  # By sources.


def clausal_form(
    problem: Problem,
    translation: str = "standard",
    budget: Budget = UNLIMITED,
    new_clausifier: Callable[[Signature, Budget], Clausifier] = Clausifier,
) -> ClausalForm:
    """Where the translation names a selection, that is the form's problem."""
    problem = selected(problem, translation, budget)
    signature, product_limit = problem.signature.copy(), TRANSLATIONS[without_selection(translation)]
    clausifier = new_clausifier(signature, budget)
    clauses: dict[tuple[Literal, ...], Clause] = {}
    certificates = {}
    guards = Guards(signature, problem.statements) if len(signature.sorts) > 1 else None

    def add(literals: list[Literal], sources: tuple[Statement, ...], theory: str = "") -> None:
        budget.check_time()
        distinct = dict.fromkeys(literals)
        if not any((False, atom) in distinct for positive, atom in distinct if positive):
            numbers: dict[int, int] = {}
            ordered = tuple(
                [
                    Literal(sign, renumber(atom, numbers))
                    for sign, atom in sorted(distinct, key=_working_order)
                ]
            )
            clauses.setdefault(ordered, Clause(ordered, sources, theory, tuple(numbers)))

    with deep_recursion():
        for formula, sources in _asserted(problem):
            for literals in clausifier.clauses(formula, product_limit):
                add(guards.guarded(literals, clausifier.sorts, sources) if guards else literals, sources)
            certificates[sources] = clausifier.certificate
    for literals, sources in guards.memberships() if guards else ():
        add(literals, sources)
    own = [literal for clause in clauses for literal in clause]
    for theory, literals in theory_axioms(own, signature):
        add(literals, (), theory)
    before_numerals = len(clauses)
    for theory, literals in numeral_axioms(own, signature):
        add(literals, (), theory)
    return ClausalForm(
        problem, translation, tuple(clauses.values()), signature, before_numerals, certificates
    )


def form_of_clauses(
    name: str, named: Sequence[tuple[str, bool, tuple[Literal, ...]]], signature: Signature
) -> ClausalForm:
    """These very clauses, then the axioms of equality. Each has a name, and may be from the goal."""
    clauses = []
    if signature.sorts:  # These clauses have their guards already.
        signature = replace(signature, sorts=())
    for label, is_goal, literals in named:
        literals = renumber_literals(literals)
        variables = list(dict.fromkeys(token for _, atom in literals for token in atom if token < 0))
        body = Junction(False, [Atom(atom) if positive else Not(Atom(atom)) for positive, atom in literals])
        role, text = "negated_conjecture" if is_goal else "axiom", show_clause(literals, signature)
        clauses.append(
            Clause(literals, (Statement("cnf", label, role, Quantified(True, variables, body), text),))
        )
    problem = Problem(name, tuple(clause.sources[0] for clause in clauses), signature)
    for theory, axiom in all_equality_axioms(
        [lit for clause in clauses for lit in clause.literals], signature
    ):
        clauses.append(Clause(renumber_literals(sorted(axiom, key=_working_order)), (), theory))
    return ClausalForm(problem, "standard", tuple(clauses), signature, len(clauses))


def _working_order(literal: Literal) -> tuple[bool, bool, int]:
    """Literals that bind most and fail soonest go first. X = Y connects with anything: last."""
    positive, atom = literal
    relates_variables = atom[0] == EQUALITY and atom[1] < 0 and atom[2] < 0
    return relates_variables, not positive, -len(atom)


def _asserted(problem: Problem) -> list[tuple[Formula, tuple[Statement, ...]]]:
    """What is to be refuted, the goal first. Several conjectures must all follow."""
    asserted: list[tuple[Formula, tuple[Statement, ...]]] = []
    if conjectures := problem.conjectures:
        goal = Junction(True, [conjecture.formula for conjecture in conjectures])
        asserted.append((Not(goal), tuple(conjectures)))
    others = [s for s in problem.statements if s.role not in CONJECTURE_ROLES]
    others.sort(key=lambda statement: not statement.states_the_goal)
    return asserted + [(statement.formula, (statement,)) for statement in others]
