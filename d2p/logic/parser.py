"""TPTP's FOF and CNF formulas.

formula ::= unit | unit & … & unit | unit '|' … '|' unit | unit connective unit
unit    ::= ~ unit | ![X, …]: unit | ?[X, …]: unit | (formula) | atom | term = term | $distinct(term, …)
"""

import re
from collections.abc import Callable
from itertools import chain, combinations

from d2p.errors import Inappropriate, LimitExceeded, SemanticError, TPTPSyntaxError
from d2p.logic.formulas import MAX_NESTING, Atom, Formula, Iff, Junction, Not, Quantified
from d2p.logic.scanner import Scanner, unquoted
from d2p.logic.terms import EQUALITY, Literal, Signature, Term
from d2p.logic.values import MAX_DIGITS

LANGUAGES_READ = "Of TPTP, D2P reads FOF, CNF and TF0, without arithmetic"
MAX_DISTINCT_TOKENS = 2_000_000  # Of the inequalities that one file's $distinct stand for.

_BINARY: dict[str, Callable[[Formula, Formula], Formula]] = {
    "=>": lambda left, right: Junction(False, [Not(left), right]),
    "<=": lambda left, right: Junction(False, [left, Not(right)]),
    "<=>": Iff,
    "<~>": lambda left, right: Not(Iff(left, right)),
    "~|": lambda left, right: Not(Junction(False, [left, right])),
    "~&": lambda left, right: Not(Junction(True, [left, right])),
}
_CONNECTIVES = {"&", "|", *_BINARY}
_ARITHMETIC = re.compile(
    r"\$((less|greater)(eq)?|uminus|sum|difference|product|(quotient|remainder)(_[etf])?"
    r"|floor|ceiling|truncate|round|abs|(is|to)_(int|rat|real))"
)


class FormulaParser:
    """Parses one formula. Recurses, so call it under `deep_recursion`."""

    def __init__(self, scanner: Scanner, signature: Signature, name: str) -> None:
        self._scanner, self._signature, self._name = scanner, signature, name
        self._scope: dict[str, int] = {}
        self._variable_count, self._ever_bound = 0, set[str]()
        self._allow_free = False

    def fof(self) -> Formula:
        return self._formula(0)

    def cnf(self) -> Formula:
        """A clause, closed by a universal quantifier."""
        self._allow_free = True
        body = self._formula(0)
        return Quantified(True, list(self._scope.values()), body)

    def literals(self) -> tuple[Literal, ...]:
        """A disjunction of literals, kept in order. Variables are shared between calls."""
        self._allow_free = True
        formula = self._formula(0)
        is_disjunction = isinstance(formula, Junction) and not formula.is_conjunction
        literals = []
        for part in formula.parts if isinstance(formula, Junction) and is_disjunction else [formula]:
            atom = part.body if isinstance(part, Not) else part
            if not isinstance(atom, Atom):
                raise self._scanner.error(TPTPSyntaxError, "expected a disjunction of literals")
            literals.append(Literal(atom is part, atom.term))
        return tuple(literals)

    def _formula(self, depth: int) -> Formula:
        scanner = self._scanner
        formula = self._unit(depth)
        connective = scanner.token
        if connective not in _CONNECTIVES:
            return formula
        if connective in _BINARY:
            scanner.take()
            formula = _BINARY[connective](formula, self._unit(depth))
        else:
            parts = [formula]
            while scanner.accept(connective):
                parts.append(self._unit(depth))
            formula = Junction(connective == "&", parts)
        if scanner.token in _CONNECTIVES:
            cause = f"{scanner.token} after {connective} is ambiguous in TPTP: add brackets"
            raise scanner.error(TPTPSyntaxError, cause)
        return formula

    def _unit(self, depth: int) -> Formula:
        scanner = self._scanner
        self._check_nesting(depth)
        token = scanner.token
        if token == "(":
            scanner.take()
            formula = self._formula(depth + 1)
            scanner.expect(")")
            return formula
        if token == "~":
            scanner.take()
            return Not(self._unit(depth + 1))
        if token in ("!", "?"):
            return self._quantified(depth)
        if token in ("$true", "$false"):
            return Junction(scanner.take() == "$true", [])
        return self._distinct() if token == "$distinct" else self._atom()

    def _distinct(self) -> Formula:
        scanner, terms = self._scanner, list[Term]()
        position = scanner.position
        scanner.take()
        scanner.expect("(")
        start = scanner.position
        while not terms or scanner.accept(","):
            tokens: list[int] = []
            self._term(tokens, False)
            terms.append(tuple(tokens))
        scanner.expect(")")
        self._check_types(tuple(chain.from_iterable(terms)), start)
        scanner.tokens_implied += (len(terms) - 1) * sum(map(len, terms))
        if scanner.tokens_implied > MAX_DISTINCT_TOKENS:
            cause = (
                f'$distinct stands for over {MAX_DISTINCT_TOKENS:,} symbols; "quoted" objects differ freely'
            )
            raise scanner.error(LimitExceeded, cause, position)
        return Junction(True, [Not(Atom((EQUALITY, *s, *t))) for s, t in combinations(terms, 2)])

    def _check_types(self, terms: Term, start: int) -> None:
        """For a typed problem: the terms from `start` on must be well typed, and of one sort."""

    def _read_sort(self, name: str) -> None:
        raise self._scanner.error(Inappropriate, f"{name} has a type, so its statement must begin with tff")

    def _quantified(self, depth: int) -> Quantified:
        scanner = self._scanner
        if self._allow_free:
            raise scanner.error(TPTPSyntaxError, "a cnf clause has no quantifiers: use fof")
        is_universal = scanner.take() == "!"
        scanner.expect("[", "for all is ![X]:, there exists is ?[X]:, and negation is ~")
        shadowed: dict[str, int | None] = {}
        while True:
            if not "A" <= scanner.token < "[":
                raise scanner.unexpected("a variable, which starts with a capital")
            name = scanner.take()
            shadowed.setdefault(name, self._scope.get(name))
            self._bind(name)
            if scanner.token == ":":
                self._read_sort(name)
            if not scanner.accept(","):
                break
        scanner.expect("]")
        scanner.expect(":")
        variables = [self._scope[name] for name in shadowed]
        body = self._unit(depth + 1)
        for name, outer in shadowed.items():
            if outer is None:
                del self._scope[name]
            else:
                self._scope[name] = outer
        return Quantified(is_universal, variables, body)

    def _atom(self) -> Formula:
        scanner = self._scanner
        position, could_be_predicate = scanner.position, scanner.at_word()
        tokens: list[int] = []
        self._term(tokens, could_be_predicate)
        if scanner.token in ("=", "!="):
            positive = scanner.take() == "="
            self._term(tokens, False)
            equation = Atom((EQUALITY, *tokens))
            return equation if positive else Not(equation)
        if not could_be_predicate:
            cause = "expected a formula, found a term (a predicate starts with a small letter)"
            raise scanner.error(TPTPSyntaxError, cause, position)
        return Atom(tuple(tokens))

    def _term(self, tokens: list[int], could_be_predicate: bool) -> None:
        """Appends a term. A symbol's place is filled once its arguments are counted."""
        scanner = self._scanner
        unfinished: list[tuple[str, int, int]] = []  # name, place in tokens, arguments so far

        def number(name: str, arity: int) -> int:
            is_predicate = could_be_predicate and not unfinished and scanner.token not in ("=", "!=")
            return self._signature.number(name, arity, is_predicate)

        while True:
            if "A" <= scanner.token < "[":
                tokens.append(self._variable())
            elif scanner.at_word():
                name = unquoted(scanner.take())
                if scanner.accept("("):
                    unfinished.append((name, len(tokens), 1))
                    self._check_nesting(len(unfinished))
                    tokens.append(0)
                    continue
                tokens.append(number(name, 0))
            else:
                tokens.append(number(self._constant(), 0))
            while unfinished:
                name, place, arity = unfinished.pop()
                if scanner.accept(","):
                    unfinished.append((name, place, arity + 1))
                    break
                if not scanner.accept(")"):
                    raise scanner.unexpected("',' or ')'")
                tokens[place] = number(name, arity)
            else:
                return

    def _constant(self) -> str:
        """A numeral or a distinct object."""
        scanner = self._scanner
        token = scanner.token
        if scanner.at_number():
            return self._numeral()
        if token[:1] == '"' and len(token) > 1:
            return scanner.take()
        if token[:1] == "$" and len(token) > 1 and token not in ("$true", "$false", "$distinct"):
            how = " by arithmetic" if _ARITHMETIC.fullmatch(token) else ""
            raise scanner.error(Inappropriate, f"{token} is interpreted{how}. {LANGUAGES_READ}")
        raise scanner.unexpected("a formula or a term")

    def _numeral(self) -> str:
        scanner = self._scanner
        token = scanner.token
        if len(token) > MAX_DIGITS or abs(int(token.lower().partition("e")[2] or 0)) > MAX_DIGITS:
            raise scanner.error(LimitExceeded, f"a numeral has up to {MAX_DIGITS:,} digits, written out")
        if not int(token.partition("/")[2] or 1):
            raise scanner.error(TPTPSyntaxError, f"{token} is no number: its denominator is 0")
        return scanner.take()

    def _variable(self) -> int:
        scanner = self._scanner
        position = scanner.position
        name = scanner.take()
        if scanner.token == "(":
            cause = f"{name} is a variable and takes no arguments (symbols start with a small letter)"
            raise scanner.error(TPTPSyntaxError, cause, position)
        if name not in self._scope:
            if not self._allow_free:
                raise scanner.error(SemanticError, self._about_free(name), position)
            self._bind(name)
        return self._scope[name]

    def _about_free(self, name: str) -> str:
        advice = f"bind it with ![{name}]: or ?[{name}]:, or if it is a name, start it with a small letter"
        if name in self._ever_bound:
            advice = f"its quantifier reaches only what comes next, so add brackets: [{name}]: ( … )"
        return f"variable {name} is free in formula {self._name}; {advice}"

    def _bind(self, name: str) -> None:
        self._scope[name] = ~self._variable_count
        self._variable_count += 1
        self._ever_bound.add(name)

    def _check_nesting(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self._scanner.error(LimitExceeded, f"nested deeper than {MAX_NESTING:,} levels")
