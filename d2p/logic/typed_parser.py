"""Typed first-order TPTP without arithmetic (TF0). Each atom's types are checked as it is read.

    declaration ::= name: $tType | name: result | name: sort > result | name: (sort * … * sort) > result
    result      ::= sort | $o

A variable or a symbol that is given no type takes and returns individuals, $i.
"""

from copy import copy
from itertools import islice

from d2p.errors import D2PError, IllTyped, Inappropriate
from d2p.logic.formulas import Atom, Formula, Not, Quantified
from d2p.logic.parser import LANGUAGES_READ, FormulaParser
from d2p.logic.scanner import Scanner, unquoted
from d2p.logic.terms import EQUALITY, INDIVIDUALS, TRUTH, Signature, Term, Type

_KIND = "$tType"
_PUNCTUATION = {"(", ")", ",", "=", "!="}
_NO_SORTS = {
    **dict.fromkeys(["$int", "$rat", "$real"], "the type {} is arithmetic"),
    _KIND: "{} as an argument or a variable's type is polymorphism",
    "!": "!> is polymorphism",
    TRUTH: "{} as an argument or a variable's type makes formulas into terms",
    "[": "a tuple is extended TFF",
}


def type_as_tptp(own: Type) -> str:
    *arguments, result = own
    product = f"({' * '.join(arguments)})" if arguments[1:] else "".join(arguments)
    return f"{product} > {result}" if arguments else result


def _unsupported(scanner: Scanner, what: str) -> D2PError:
    return scanner.error(Inappropriate, f"{what}. {LANGUAGES_READ}")


class Declarations:
    """What a problem has declared so far. It fills in the signature's types."""

    def __init__(self, signature: Signature, follows_untyped: bool) -> None:
        self.signature, self._sorts = signature, {INDIVIDUALS}
        self.sorts_used = dict.fromkeys([INDIVIDUALS] * follows_untyped)
        self._types: dict[str, Type] = {}
        self._undeclared: set[str] = set()
        for number, symbol in enumerate(signature.symbols[1:], 1):
            signature.types[number] = self._types[symbol.name] = signature.type_of(number)
            self._undeclared.add(symbol.name)

    def copy(self, signature: Signature) -> Declarations:
        """For a copy of its signature."""
        twin = copy(self)
        vars(twin).update({name: copy(part) for name, part in vars(self).items() if name != "signature"})
        twin.signature = signature
        return twin

    def read(self, scanner: Scanner) -> str:
        """Returns the name that is declared."""
        brackets = 0
        while scanner.accept("("):
            brackets += 1
        if not scanner.at_word():
            raise scanner.unexpected("a name to declare, which starts with a small letter")
        position, name = scanner.position, unquoted(scanner.take())
        if scanner.token == "<":
            raise _unsupported(scanner, "<< declares a subtype")
        scanner.expect(":", "a declaration is such as mother: person > person")
        if scanner.token == _KIND:
            scanner.take()
            if scanner.token in (">", "*"):
                raise _unsupported(scanner, f"{name} is a type constructor, which is polymorphism")
            self._sorts.add(name)
        elif (earlier := self._types.setdefault(name, own := self._type(scanner))) != own:
            how = "was used before this declaration, as" if name in self._undeclared else "is already"
            raise scanner.error(IllTyped, f"{name} {how} of type {type_as_tptp(earlier)}", position)
        for _ in range(brackets):
            scanner.expect(")")
        return name

    def _type(self, scanner: Scanner) -> Type:
        """A product may be bracketed in any way, and so may the whole."""
        sorts, depth, has_arrow = list[str](), 0, False
        while True:
            while scanner.accept("("):
                depth += 1
            if scanner.token == TRUTH:
                position = scanner.position
                sorts.append(scanner.take())
            else:
                sorts.append(self.sort(scanner))
            while depth and scanner.accept(")"):
                depth -= 1
            if scanner.token not in ("*", ">"):
                break
            if has_arrow:
                raise _unsupported(scanner, "a function as an argument or a result is higher-order")
            if sorts[-1] == TRUTH:
                cause = f"{_NO_SORTS[TRUTH].format(TRUTH)}. {LANGUAGES_READ}"
                raise scanner.error(Inappropriate, cause, position)
            has_arrow = scanner.take() == ">"
        if depth or (sorts[1:] and not has_arrow):
            raise scanner.unexpected("')'" if depth else "'>' and the type of the result")
        return tuple(sorts)

    def sort(self, scanner: Scanner) -> str:
        token = scanner.token
        if token in _NO_SORTS:
            raise _unsupported(scanner, _NO_SORTS[token].format(token))
        if token == "(":
            raise _unsupported(scanner, "a variable for a function is higher-order")
        if not (scanner.at_word() or token[:1] == "$"):
            raise scanner.unexpected("a sort, which starts with a small letter")
        if (sort := unquoted(token)) not in self._sorts:
            cause = f"the sort {sort} is not declared: put tff(name, type, {sort}: $tType). before this"
            raise scanner.error(IllTyped, cause if scanner.at_word() else f"there is no type {sort}")
        scanner.take()
        return sort

    def type_of(self, number: int) -> Type | str:
        """Or else why the symbol cannot be used so."""
        if own := self.signature.types.get(number):
            return own
        name, arity, is_predicate = self.signature.symbols[number]
        if name not in self._types:
            self._types[name] = self.signature.type_of(number)
            self._undeclared.add(name)
        own = self._types[name]
        if len(own) == arity + 1 and (own[-1] == TRUTH) == is_predicate:
            self.signature.types[number] = own
            self.sorts_used |= dict.fromkeys(sort for sort in own if sort != TRUTH)
            return own
        use = f"has {arity} argument{'s' * (arity != 1)}"
        if len(own) == arity + 1:
            use = "is a formula" if is_predicate else "is a term"
        return f"{name} has type {type_as_tptp(own)}{self.remark_on(name)}, but here it {use}"

    def remark_on(self, name: str) -> str:
        return f" ({name} is not declared)" * (name in self._undeclared and name[0] != '"')


class TypedParser(FormulaParser):
    """It reads a typed problem's FOF and CNF too, since they share its symbols."""

    def __init__(self, scanner: Scanner, declarations: Declarations, name: str, is_tff: bool) -> None:
        super().__init__(scanner, declarations.signature, name)
        self._declarations, self._is_tff = declarations, is_tff
        self._sorts: dict[int, str] = {}

    def _read_sort(self, name: str) -> None:
        if not self._is_tff:
            super()._read_sort(name)
        self._scanner.take()
        self._sorts[self._scope[name]] = self._declarations.sort(self._scanner)
        if self._scanner.token == ">":
            raise _unsupported(self._scanner, "a variable for a function is higher-order")

    def _quantified(self, depth: int) -> Quantified:
        formula = super()._quantified(depth)
        formula.sorts = tuple([self._sorts.get(variable, INDIVIDUALS) for variable in formula.variables])
        self._declarations.sorts_used |= dict.fromkeys(formula.sorts)
        return formula

    def _constant(self) -> str:
        scanner = self._scanner
        if self._is_tff and scanner.at_number():
            raise _unsupported(scanner, f"the number {scanner.token[:40]} in a typed formula is arithmetic")
        if self._is_tff and scanner.token in ("[", "{"):
            raise _unsupported(scanner, "a tuple or a modal connective is extended TFF")
        return super()._constant()

    def _atom(self) -> Formula:
        start = self._scanner.position
        formula = super()._atom()
        atom = formula.body if isinstance(formula, Not) else formula
        assert isinstance(atom, Atom)
        self._check_types(atom.term[atom.term[0] == EQUALITY :], start)
        return formula

    def _check_types(self, terms: Term, start: int) -> None:
        wanted: list[tuple[str, int, int]] = []  # A sort, the symbol that asks for it, and at which place.
        first = ""
        for index, token in enumerate(terms):
            own = self._declarations.type_of(token) if token >= 0 else (self._sorts.get(token, INDIVIDUALS),)
            if isinstance(own, str):
                raise self._scanner.error(IllTyped, own, self._name_at(start, index)[1])
            sort, asker, place = wanted.pop() if wanted else (first := first or own[-1], EQUALITY, 0)
            if own[-1] != sort:
                raise self._mismatch(*self._name_at(start, index), own[-1], sort, asker, place)
            if token >= 0:
                wanted += [(own[place], token, place) for place in reversed(range(len(own) - 1))]
            elif self._allow_free:
                self._declarations.sorts_used[INDIVIDUALS] = None

    def _mismatch(self, name: str, position: int, found: str, sort: str, asker: int, place: int) -> D2PError:
        remark, other = self._declarations.remark_on, self._signature.symbols[asker].name
        wish = f"argument {place + 1} of {other} is of sort {sort}{remark(other)}"
        wish = f"it is compared with a term of sort {sort}" if asker == EQUALITY else wish
        return self._scanner.error(IllTyped, f"{name} is of sort {found}{remark(name)}, but {wish}", position)

    def _name_at(self, start: int, index: int) -> tuple[str, int]:
        """A flat term has its symbols in the order of the text."""
        names = (found for found in self._scanner.tokens_from(start) if found[0] not in _PUNCTUATION)
        name, position = next(islice(names, index, None))
        return unquoted(name), position
