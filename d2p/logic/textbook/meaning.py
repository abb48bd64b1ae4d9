"""What each name is. It is a variable where a quantifier binds it, and otherwise its place decides."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from d2p.budget import Budget
from d2p.errors import Inappropriate, SemanticError
from d2p.logic.terms import Symbol
from d2p.logic.textbook.grammar import check_depth
from d2p.logic.textbook.signs import CONNECTIVES, DENIALS, QUANTIFIERS, Expression, Level
from d2p.logic.textbook.tokens import Source, Span

_LIKE_A_VARIABLE = re.compile(r"[u-z][0-9₀-₉_]*")
_LIKE_SEVERAL = re.compile(r"[u-z]{2,4}|ab|abc")
_JUXTAPOSED = re.compile(r"[A-Z][a-z]{1,4}")  # As in Fx and Rab.
_CONVERSES = (("<", ">"), ("≤", "≥"), ("⊆", "⊇"))
_SAME_IN_OTHER_BOOKS = (("*", "·"), ("*", "×"), ("·", "×"))
_AS_A_FORMULA = {
    "·": "conjunction is ∧ or &",
    "*": "conjunction is ∧ or &",
    "+": "disjunction is ∨ or |",
    "^": "conjunction is ∧, or ^ between spaces",
}
_AS_A_TERM = {"∧": "a meet is ⊓", "∨": "a join is ⊔", "→": "to compare sets, turn ⊃ round into ⊂"}


def resolved(formulas: list[Expression], source: Source, budget: Budget) -> list[Expression]:
    """In these, - is never ¬, a prime is part of a name or else an operator, and Fx is F(x)."""
    doubts, reading = dict(source.doubts), _Names(source, set(), budget)
    meant = [reading.formula(formula, 0) for formula in formulas]
    if juxtaposed := reading.juxtaposed():
        source.doubts, reading = doubts, _Names(source, juxtaposed, budget)
        meant = [reading.formula(formula, 0) for formula in formulas]
    reading.finish()
    return meant


def resolved_over(
    formula: Expression, known: Collection[Symbol], source: Source, budget: Budget
) -> Expression:
    """With the symbols of a problem that has been read, and with no others."""
    reading = _Names(source, set(), budget)
    reading.formula(formula, 0)
    reading = _Names(source, reading.juxtaposed_over(known), budget)
    meant = reading.formula(formula, 0)
    reading.refuse_all_but(known)
    return meant


class _Names:
    """Recurses, so use it under `deep_recursion`."""

    def __init__(self, source: Source, juxtaposed: set[str], budget: Budget) -> None:
        self._source, self._juxtaposed, self._budget = source, juxtaposed, budget
        self._scope, self._uses = Counter[str](), Counter[str]()  # Of variables.
        self._ever_bound, self._has_split = set[str](), False
        self._symbols: dict[tuple[str, int, bool], Span] = {}  # By name, arity, and whether a predicate.
        self._letters: dict[str, set[str]] = {}  # Of each name such as Rxy, those that are bound there.

    def formula(self, own: Expression, depth: int) -> Expression:
        check_depth(self._source, depth, own.span)
        self._budget.check_time()
        if own.head in QUANTIFIERS:
            return self._quantified(own, depth)
        if own.level == Level.MINUS:
            if self._source.text[own.span[1] : own.span[1] + 1].isspace():
                self._source.note("- before a formula is read as ¬", own.span)
            own = replace(own, head="¬")
        if own.head in CONNECTIVES or own.head in ("¬", "⊤", "⊥"):
            return replace(own, parts=[self.formula(part, depth + 1) for part in own.parts])
        if own.is_name and not own.parts and _JUXTAPOSED.fullmatch(own.head) and not self._scope[own.head]:
            self._letters.setdefault(own.head, set()).update(filter(self._scope.get, own.head[1:]))
            own = self._split(own) if own.head in self._juxtaposed else own
        if own.is_name and self._scope[own.head] and own.parts:
            cause = f"{own.head} is a variable for a predicate, which is second-order. D2P is first-order"
            raise self._source.error(cause, own.span, Inappropriate)
        if own.is_name and self._scope[own.head]:
            cause = f"{own.head} is a variable, so it stands for a thing and not for a formula"
            hint = "between things, a meet is ⊓, a join ⊔, divides ∣ or \\mid, and a power x^y"
            raise self._source.error(f"{cause} ({hint})", own.span, SemanticError)
        if own.head[0].isdigit() or not (own.is_name or own.level == Level.RELATION):
            hint = _AS_A_FORMULA.get(own.head, "truth values are ⊤ and ⊥" if own.is_name else "")
            raise self._source.error(
                f"expected a formula, but {own.head} gives a term{f' ({hint})' * bool(hint)}", own.span
            )
        return self._applied(own, True, depth)

    def _split(self, own: Expression) -> Expression:
        predicate, letters, (start, end) = own.head[0], own.head[1:], own.span
        if not self._has_split:
            self._has_split = True
            self._source.note(
                f"names such as {own.head} are read as {predicate}({', '.join(letters)})", own.span
            )
        arguments = [
            Expression(c, [], True, (min(at, end - 1), min(at + 1, end)))
            for at, c in enumerate(letters, start + 1)
        ]
        return replace(own, head=predicate, parts=arguments)

    def _quantified(self, own: Expression, depth: int) -> Expression:
        binder, body = own.parts
        variable = binder if binder.is_name else binder.parts[0]
        name = variable.head
        self._scope[name] += 1
        self._ever_bound.add(name)
        uses = self._uses[name]
        parts = [binder if binder.is_name else self.formula(binder, depth + 1), self.formula(body, depth + 1)]
        self._scope[name] -= 1
        if _LIKE_SEVERAL.fullmatch(name):
            reading = f"{name} is read as one variable; for several, write {own.head}{' '.join(name)}"
            self._source.note(reading, variable.span)
        elif self._uses[name] == uses:
            self._source.note(f"{own.head}{name} binds nothing: no {name} is within its reach", variable.span)
        return replace(own, parts=parts)

    def _term(self, own: Expression, depth: int, is_exponent: bool = False) -> Expression:
        check_depth(self._source, depth, own.span)
        if own.bracket == "{" and not is_exponent:
            raise self._source.error(
                "braces make no set here: use a function, such as singleton(x)", own.span
            )
        if own.head in ("⊤", "⊥"):  # As in a lattice, or in f(x) = true.
            text = self._source.text[slice(*own.span)]
            own = replace(own, head=text if text.isalpha() else own.head, is_name=True)
        if own.level <= Level.RELATION:
            hint = f" ({_AS_A_TERM[own.head]})" if own.head in _AS_A_TERM else ""
            raise self._source.error(f"expected a term, but {own.head} gives a formula{hint}", own.span)
        if own.is_name and self._scope[own.head]:
            if own.parts:
                cause = f"{own.head} is a variable and takes no arguments (a product is x * (y + z))"
                raise self._source.error(cause, own.span, SemanticError)
            self._uses[own.head] += 1
            return own
        if own.is_name and not own.parts and own.head.endswith("′"):
            return self._applied(
                Expression("′", [replace(own, head=own.head[:-1])], span=own.span), False, depth
            )
        bound = [bool(self._scope[letter]) for letter in own.head[:5]]
        if (
            own.head.isalpha()
            and bound[1:]
            and (all(bound) or (len(bound) == 2 and any(bound) and not own.parts))
        ):
            self._source.note(
                f"{own.head} is read as one name; a product is {' * '.join(own.head)}", own.span
            )
        return self._applied(own, False, depth)

    def _applied(self, own: Expression, is_predicate: bool, depth: int) -> Expression:
        self._symbols.setdefault((own.head, len(own.parts), is_predicate), own.span)
        return replace(own, parts=[self._term(part, depth + 1, own.head == "^") for part in own.parts])

    def juxtaposed(self) -> set[str]:
        """The names that are a predicate and its arguments. Beside P(x), only those that surely are."""
        constants = {name for name, arity, is_predicate in self._symbols if not arity and not is_predicate}
        sure = {name for name, bound in self._letters.items() if set(name[1:]) <= bound | constants}
        if any(arity and is_predicate and name[0].isalpha() for name, arity, is_predicate in self._symbols):
            return sure
        sure |= {name for name, bound in self._letters.items() if bound and len(name) <= 4}
        shapes = {(name[0], len(name)) for name in sure}
        return {name for name in self._letters if sure and (len(name) == 2 or (name[0], len(name)) in shapes)}

    def juxtaposed_over(self, known: Collection[Symbol]) -> set[str]:
        return {
            name
            for name in self._letters
            if Symbol(name, 0, True) not in known and Symbol(name[0], len(name) - 1, True) in known
        }

    def refuse_all_but(self, known: Collection[Symbol]) -> None:
        for (name, arity, is_predicate), span in self._symbols.items():
            if (symbol := Symbol(DENIALS.get(name, name), arity, is_predicate)) not in known:
                others = [other.in_words() for other in known if other.name.lower() == name.lower()]
                hint = f"it has the {others[0]}" if others else ""
                if not (hint or arity or is_predicate) and name[0].isalpha():
                    hint = f"if it is a variable, ∀{name} must reach it"
                cause = f"the problem has no {symbol.in_words()}{f' ({hint})' * bool(hint)}"
                raise self._source.error(cause, span, SemanticError)

    def finish(self) -> None:
        """What only the whole problem shows."""
        note, first = self._source.note, dict[str, tuple[int, bool, Span]]()
        for (name, arity, is_predicate), span in self._symbols.items():
            earlier_arity, was_predicate, _ = first.setdefault(name, (arity, is_predicate, span))
            if (earlier_arity, was_predicate) == (arity, not is_predicate):
                kinds = ("term", "formula")
                cause = f"{name} gives a {kinds[is_predicate]} here, but a {kinds[was_predicate]} before"
                raise self._source.error(cause, span, SemanticError)
            if earlier_arity != arity and name != "-":
                note(f"{name} with {arity} and with {earlier_arity} arguments is read as two symbols", span)
            if not arity and not is_predicate and name in self._ever_bound:
                advice = f"to reach it, put brackets around the quantifier's body or a dot after {name}"
                note(f"no quantifier reaches this {name}, so it is read as a constant; {advice}", span)
            elif not arity and not is_predicate and _LIKE_A_VARIABLE.fullmatch(name):
                note(
                    f"no quantifier binds {name}, so it is read as a constant; for all {name}, write ∀{name}",
                    span,
                )
        for one, other in (*_CONVERSES, *_SAME_IN_OTHER_BOOKS):
            if one in first and other in first:
                note(
                    f"{one} and {other} are two symbols, related only by the axioms",
                    max(first[one][2], first[other][2]),
                )
        if "≈" in first:
            note("≈ is read as a relation like any other; equality is =", first["≈"][2])
        if len(numerals := [name for name in first if name[0].isdigit()]) > 1:
            one, other, *_ = numerals
            note(f"numerals are only names: {one} ≠ {other} holds only if the axioms say so", first[other][2])
