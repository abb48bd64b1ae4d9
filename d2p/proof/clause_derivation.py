"""The first part of a TPTP derivation: from the problem's formulas to the clauses that a proof uses.

A conjecture is negated. If a formula's clauses have new symbols, the part of it that they need is put in
negation normal form and Skolemised. Definitions are leaves of their own.
The clauses of a problem with sorts have guards in their place, and come from its formulas in one step.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from d2p.budget import UNLIMITED
from d2p.logic.clauses import ClausalForm, Clause
from d2p.logic.formulas import Atom, Formula, Iff, Not, Quantified, deep_recursion
from d2p.logic.printing import show_clause, show_literal, show_terms, tidy, tptp_variable
from d2p.logic.problem import CONJECTURE_ROLES, Statement
from d2p.logic.scanner import tokens_of
from d2p.logic.selections import without_selection
from d2p.logic.terms import EQUALITY, Literal, Signature, Term
from d2p.proof.translation_checker import (
    Assertion,
    Connective,
    Disjunction,
    NewSymbols,
    Translation,
    as_translated,
)

_MOST_SKOLEM_STEPS = 64  # Each repeats the formula, so a formula with more takes several variables a step.
_MOST_UNFOLDED = 32
_LEAF_ROLES = {"question": "conjecture", "assumption": "axiom"}  # Verifiers want an assumption discharged.
_Literals = frozenset[tuple[bool, Term]]
_Piece = str | Literal | list[Term]  # Text, a literal, or what some quantifiers bind.
_SKOLEM_SHIFT = 1 << 40  # Takes a Skolem symbol to a variable that no formula has.


def inference(rule: str, parents: Iterable[str], *notes: str, status: str = "thm") -> str:
    return f"inference({rule}, [{', '.join([f'status({status})', *notes])}], [{', '.join(parents)}])"


def tautology(note: str = "") -> str:
    return f"introduced(tautology, [{note}], [])"


class ClauseDerivation:
    """Clause n is named c<n>, and a formula on the way f<n>, with `mark` after the letter."""

    def __init__(
        self, form: ClausalForm, used: Sequence[int], statements: list[Statement], file: str
    ) -> None:
        self._form, self._signature, self._serials = form, form.signature, count(1)
        self.mark, statements = "", form.problem.with_declarations(statements)
        while any(re.fullmatch(rf"[a-z]{self.mark}[0-9]+", statement.name) for statement in statements):
            self.mark += "_"
        self.lines: list[str] = []
        self._translation = form.translation
        leaves, taken = dict[Statement, str](), set[str]()
        for statement in statements:
            leaves[statement] = name = self._next_name() if statement.name in taken else statement.name
            taken.add(name)
            role, source = _LEAF_ROLES.get(statement.role, statement.role), f"file({file}, {statement.name})"
            self.lines.append(f"{statement.language}({name}, {role}, {tidy(statement.text)}, {source}).")
        by_sources = defaultdict(list)
        for number in used:
            by_sources[form.clauses[number].sources].append(number)
        theory, symbols = by_sources.pop((), []), NewSymbols(form)
        with deep_recursion():
            for sources, numbers in by_sources.items():
                origin = self._origin(sources, [leaves[source] for source in sources])
                if form.signature.sorts:
                    self._guarded_clauses(numbers, origin)
                else:
                    self._clauses(numbers, origin, Translation(form, sources, symbols, UNLIMITED))
        self._theory(theory)

    def _next_name(self) -> str:
        return f"f{self.mark}{next(self._serials)}"

    def _translation_note(self) -> str:
        """Only the first names a selection, which can be long."""
        named, self._translation = self._translation, without_selection(self._translation)
        return f"translation({named})"

    def _formula(self, role: str, text: str, source: str, language: str = "fof") -> str:
        self.lines.append(f"{language}({(name := self._next_name())}, {role}, {text}, {source}).")
        return name

    def _clause(self, number: int, role: str, source: str) -> None:
        text = show_clause(self._form.clauses[number].literals, self._signature)
        self.lines.append(f"cnf(c{self.mark}{number + 1}, {role}, {text}, {source}).")

    def _definition(self, atom: Term, body: str) -> str:
        symbol = self._signature.symbols[atom[0]].name
        text = _for_all(atom[1:], f"({show_terms(atom, self._signature)} <=> {body})")
        source = f"introduced(definition, [new_symbols(definition, [{symbol}])], [])"
        return self._formula("definition", text, source)

    def _origin(self, sources: tuple[Statement, ...], leaves: list[str]) -> str:
        if sources[0].role not in CONJECTURE_ROLES:
            return leaves[0]
        closed = [_closed(source) for source in sources]
        text = closed[0] if len(closed) == 1 else f"({' & '.join(closed)})"
        source = inference("negate_conjecture", leaves, status="cth")
        is_typed = any(conjecture.language in ("tff", "tcf") for conjecture in sources)
        return self._formula("negated_conjecture", f"~{text}", source, "tff" if is_typed else "fof")

    def _guarded_clauses(self, numbers: list[int], origin: str) -> None:
        for number in numbers:
            notes = self._translation_note(), "sorts(guards)"
            role = "negated_conjecture" if self._form.clauses[number].is_from_conjecture else "plain"
            self._clause(number, role, inference("clausify", [origin], *notes, status="esa"))

    def _clauses(self, numbers: list[int], origin: str, translation: Translation) -> None:
        names: dict[Term, str] = {}
        for side, name in reversed(translation.names.items()):
            body = "".join(_pieces(side, translation.names, self._signature, []))
            names[name.term] = self._definition(name.term, body)
        clauses = [self._form.clauses[number] for number in numbers]
        used = [as_translated(clause.literals, clause.variables) for clause in clauses]
        bodies, needs = _used_definitions(translation, set(used)), _Needs(used)
        assertions = [translation.clauses[literals] for literals in used]
        parents: dict[int, str] = {}
        for clause, assertion in zip(clauses, assertions, strict=True):
            if id(assertion) not in parents:
                premises = [names[assertion.name]] if assertion.name else [origin, *names.values()]
                part = needs.part_of(assertion.normal_form)
                parents[id(assertion)] = self._skolemised(part, _role(clause, assertion), premises)
        definitions = {
            symbol: self._definition(atom, self._conjunction(atom, bodies[symbol]))
            for symbol, (atom, _) in translation.definitions.items()
            if symbol in needs.tokens
        }
        for number, clause, literals, assertion in zip(numbers, clauses, used, assertions, strict=True):
            defined = [(sign, atom[0]) for sign, atom in clause.literals if atom[0] in definitions]
            if premises := [definitions[symbol] for sign, symbol in defined if not sign]:
                role = "plain"
            else:
                role, reached = _role(clause, assertion), _with_inner([s for _, s in defined], bodies)
                premises = [parents[id(assertion)]]
                if unfolded := _unfolded(literals, reached, bodies):
                    source = inference("distribute", premises)
                    premises = [self._formula(role, self._disjunction(own), source) for own in unfolded]
                premises += map(definitions.__getitem__, reached)
            self._clause(number, role, inference("clausify", premises, self._translation_note()))

    def _disjunction(self, clause: Disjunction, free: Term = ()) -> str:
        own = dict.fromkeys(t for _, atom in clause for t in atom if t < 0 and t not in free)
        return _for_all(own, f"({show_clause(clause, self._signature)})")

    def _conjunction(self, atom: Term, clauses: list[Disjunction]) -> str:
        closed = [self._disjunction(clause, atom) for clause in clauses]
        return f"({' & '.join(closed) or '$true'})"

    def _skolemised(self, part: Connective | Literal | None, role: str, premises: list[str]) -> str:
        """The name of the formula from which the part's clauses follow."""
        pieces: list[_Piece] = _normal_pieces(part, []) if part else ["$true"]
        skolems = [term for piece in pieces if isinstance(piece, list) for term in piece if term[0] >= 0]
        if not skolems and len(premises) == 1:
            return premises[0]
        variables = {term[0]: f"Y{place}" for place, term in enumerate(skolems, 1)}
        last = self._formula(
            role, self._with_variables(pieces, variables), inference("normal_form", premises)
        )
        size = len(skolems) // (_MOST_SKOLEM_STEPS + 1) + 1
        for terms in (skolems[first : first + size] for first in range(0, len(skolems), size)):
            symbols = ", ".join(self._signature.symbols[term[0]].name for term in terms)
            notes = [f"skolemize({variables.pop(t[0])}, {show_terms(t, self._signature)})" for t in terms]
            source = inference("skolemize", [last], f"new_symbols(skolem, [{symbols}])", *notes, status="esa")
            last = self._formula(role, self._with_variables(pieces, variables), source)
        return last

    def _with_variables(self, pieces: list[_Piece], variables: dict[int, str]) -> str:
        """The Skolem symbols in `variables` are still existential variables."""
        texts = []
        for piece in pieces:
            if isinstance(piece, str):
                texts.append(piece)
            elif isinstance(piece, list):
                for head, *_ in piece:
                    if head < 0 or head in variables:
                        texts.append(f"![{tptp_variable(head)}]: " if head < 0 else f"?[{variables[head]}]: ")
            else:
                atom = tuple(_unskolemised(piece.atom, variables, self._signature))
                text = show_literal(
                    Literal(piece.positive, atom),
                    self._signature,
                    lambda token: variables.get(token + _SKOLEM_SHIFT) or tptp_variable(token),
                )
                texts.append(f"({text})" if atom[0] == EQUALITY else text)
        return "".join(texts)

    def _theory(self, numbers: list[int]) -> None:
        """A predicate that tells many objects apart is defined by those of which it holds."""
        members: dict[int, list[str]] = {}
        digits: dict[int, int] = {}
        for number in numbers:
            (positive, atom), *others = self._form.clauses[number].literals
            if not others and atom[0] != EQUALITY:
                digits[number] = atom[0]
                members.setdefault(atom[0], []).extend(
                    [f"X1 = {show_terms(atom[1:], self._signature)}"] * positive
                )
        definitions = {
            symbol: self._definition((symbol, -1), f"({' | '.join(equations) or '$false'})")
            for symbol, equations in members.items()
        }
        for number in numbers:
            name = self._form.clauses[number].theory
            source = inference(name, [definitions[digits[number]]]) if number in digits else tautology(name)
            self._clause(number, "plain", source)


class _Needs:
    """What the clauses used need of a formula. Verifiers prove that far more easily than the whole."""

    def __init__(self, clauses: list[_Literals]) -> None:
        self._literals = frozenset().union(*clauses)
        self.tokens = {token for _, atom in self._literals for token in atom}

    def part_of(self, node: Connective | Literal) -> Connective | Literal | None:
        """Every other literal is replaced by $true, which is None."""
        if isinstance(node, Literal):
            return node if node in self._literals else None
        parts = [part for part in [self.part_of(part) for part in node.parts] if part]
        if not (parts if node.is_conjunction else len(parts) == len(node.parts)):
            return None
        return node._replace(parts=parts, bound=[term for term in node.bound if term[0] in self.tokens])


def _normal_pieces(node: Connective | Literal, pieces: list[_Piece]) -> list[_Piece]:
    if isinstance(node, Literal):
        pieces.append(node)
        return pieces
    is_bracketed = len(node.parts) > 1
    pieces += [node.bound, "(" * is_bracketed]
    for place, part in enumerate(node.parts):
        pieces.append((" & " if node.is_conjunction else " | ") * (place > 0))
        _normal_pieces(part, pieces)
    pieces.append(")" * is_bracketed if node.parts else "$true" if node.is_conjunction else "$false")
    return pieces


def _unskolemised(atom: Term, symbols: Mapping[int, str], signature: Signature) -> Iterator[int]:
    """A Skolem term's arguments are variables, so each is one token."""
    position = 0
    while position < len(atom):
        token = atom[position]
        yield token - _SKOLEM_SHIFT if token in symbols else token
        position += 1 + (signature.arity(token) if token in symbols else 0)


def _pieces(
    formula: Formula, names: Mapping[Formula, Atom], signature: Signature, pieces: list[str]
) -> list[str]:
    """Appends a formula as it stands, but for the sides of equivalences that have names."""
    if isinstance(formula, Atom):
        text = show_literal(Literal(True, formula.term), signature)
        pieces.append(f"({text})" if formula.term[0] == EQUALITY else text)
    elif isinstance(formula, Not):
        pieces.append("~")
        _pieces(formula.body, names, signature, pieces)
    elif isinstance(formula, Quantified):
        variables = ",".join(map(tptp_variable, formula.variables))
        pieces.append(f"{'!' if formula.is_universal else '?'}[{variables}]: " * bool(variables))
        _pieces(formula.body, names, signature, pieces)
    else:
        if isinstance(formula, Iff):
            connective, parts = " <=> ", [names.get(side, side) for side in (formula.left, formula.right)]
        else:
            connective, parts = " & " if formula.is_conjunction else " | ", formula.parts
        for place, part in enumerate(parts):
            pieces.append(connective if place else "(")
            _pieces(part, names, signature, pieces)
        pieces.append(")" if parts else "$true" if connective == " & " else "$false")
    return pieces


def _role(clause: Clause, assertion: Assertion) -> str:
    return "negated_conjecture" if clause.is_from_conjecture and not assertion.name else "plain"


def _used_definitions(translation: Translation, used: set[_Literals]) -> dict[int, list[Disjunction]]:
    """A symbol is defined by just those of its clauses that the proof uses."""
    return {
        symbol: [clause for clause in clauses if frozenset([(False, atom), *clause]) in used]
        for symbol, (atom, clauses) in translation.definitions.items()
    }


def _with_inner(symbols: list[int], bodies: dict[int, list[Disjunction]]) -> list[int]:
    """Defined symbols, and those that their definitions rest on."""
    reached, seen = list(symbols), set(symbols)
    for symbol in reached:
        for inner in (atom[0] for clause in bodies[symbol] for _, atom in clause):
            if inner in bodies and inner not in seen:
                reached.append(inner)
                seen.add(inner)
    return reached


def _unfolded(
    literals: _Literals, symbols: list[int], bodies: dict[int, list[Disjunction]]
) -> list[Disjunction]:
    """The clauses that one with definitions stands for, if they are few. Verifiers prove them best singly."""
    if not 0 < len(symbols) <= _MOST_UNFOLDED:
        return []
    clauses = [tuple(map(Literal._make, sorted(literals)))]
    for symbol in symbols:
        rests = [(clause, tuple([lit for lit in clause if lit.atom[0] != symbol])) for clause in clauses]
        clauses = [
            rest + body for clause, rest in rests for body in (bodies[symbol] if rest != clause else [()])
        ]
        if len(clauses) > _MOST_UNFOLDED:
            return []
    return clauses


def _for_all(variables: Iterable[int], text: str) -> str:
    names = ",".join(map(tptp_variable, variables))
    return f"![{names}]: {text}" if names else text


def _closed(statement: Statement) -> str:
    free = [
        token for token in tokens_of(statement.text) if token[0].isupper() and statement.language == "cnf"
    ]
    text = f"({tidy(statement.text)})"
    return f"(![{','.join(dict.fromkeys(free))}]: {text})" if free else text
