"""One line of textbook notation. Formulas and terms are parsed alike, and meaning.py tells them apart.

line       ::= claim, … | claim, … ⊢ claim | ⊢ claim | ? claim
claim      ::= label formula | formula
quantified ::= prefix unit | (prefix) unit | prefix. formula
prefix     ::= quantifier x y … | quantifier x y … relation term
"""

import re
from itertools import count, dropwhile, takewhile
from typing import NamedTuple

from d2p.errors import D2PError, LimitExceeded
from d2p.logic.textbook.signs import CONNECTIVES, LEVELS, QUANTIFIERS, Expression, Level
from d2p.logic.textbook.tokens import END, NAME, NUMBER, Source, Span, Token

MAX_DEPTH = 10_000
_SHORTEST_WORD = 3  # Of a label that could be read as a quantifier. Shorter ones are variables.
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_QUANTIFIERS = (*QUANTIFIERS, "∄")
_BEGINNINGS = {NAME, NUMBER, "¬", "∼", "⊤", "⊥", *_QUANTIFIERS, *_CLOSING}
_OLD_QUANTIFIER = re.compile(r"([AE]?)([u-z][0-9₀-₉′]*)")  # As in (x)(Ey) Rxy.


class Labelled(NamedTuple):
    label: Token | None
    role: str
    formula: Expression


def check_depth(source: Source, depth: int, span: Span) -> None:
    if depth > MAX_DEPTH:
        raise source.error(f"nested deeper than {MAX_DEPTH:,} levels", span, LimitExceeded)


class LineParser:
    """Recurses, so call it under `deep_recursion`."""

    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self._source, self._tokens, self._place = source, tokens, 0
        self._closers = self._matched_brackets()
        self._last_places = {token.text: place for place, token in enumerate(tokens)}
        self._bounded: list[str] = []  # The variables whose bound is being read.

    def entries(self, role: str) -> tuple[list[Labelled], str]:
        """Also the role of the next line's formula, since ⊢ may end a line."""
        entries: list[Labelled] = []
        while self._kind() != END:
            label = self._label()
            if role == "axiom" and self._kind() in ("⊢", "?"):
                role = "conjecture" if self._take().kind == "⊢" else "question"
                if self._kind() == END:
                    return entries, role
                label = label or self._label()
            entries.append(Labelled(label, role, self._expression(Level.IFF, 0)))
            if self._kind() in (".", ",") and self._kind(1) == END:
                break
            if self._kind() == "," and role == "axiom":
                self._take()
            elif self._kind() != END and (self._kind() != "⊢" or role != "axiom"):
                raise self._unexpected("a connective or the end of the line")
        return entries, "axiom"

    def _matched_brackets(self) -> dict[int, int]:
        closers, opened = dict[int, int](), list[int]()
        for place, token in enumerate(self._tokens):
            if token.kind in _CLOSING:
                opened.append(place)
            elif token.kind in _CLOSING.values() and opened:
                if token.kind != _CLOSING[opener := self._tokens[opened[-1]].kind]:
                    raise self._source.error(
                        f"{token.text} does not match the {opener} before it", token.span
                    )
                closers[opened.pop()] = place
        if opened:
            token = self._tokens[opened[-1]]
            raise self._source.error(f"this {token.text} is not closed on its line", token.span)
        return closers

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._place + ahead, len(self._tokens) - 1)]

    def _kind(self, ahead: int = 0) -> str:
        return self._peek(ahead).kind

    def _take(self) -> Token:
        self._place += 1
        return self._peek(-1)

    def _begins_operand(self, ahead: int = 0) -> bool:
        return self._kind(ahead) in _BEGINNINGS and self._peek(ahead).text != "v"

    def _begins_body(self, ahead: int = 0) -> bool:
        return self._begins_operand(ahead) or (
            self._kind(ahead) in (".", ",") and self._kind(ahead + 1) != END
        )

    def _label(self) -> Token | None:
        """Such as left identity:, 1., 1) or (A1)."""
        first, second = self._peek(), self._peek(1)
        words = next(ahead for ahead in count() if not _is_word(self._peek(ahead)))
        if words and first.kind != "-" and self._peek(words).text == ":" and not self._quantifies(words):
            text = " ".join([self._take().text for _ in range(words)]).replace(" - ", "-")
            return Token(NAME, text, first.start, self._take().start)
        is_numbered = second.text == "." and self._kind(2) != END and first.text[-1].isdigit()
        if first.kind in (NAME, NUMBER) and (second.text == ")" or is_numbered):
            self._place += 2
            return first
        is_bracketed = first.kind in ("(", "[") and self._closers[self._place] == self._place + 2
        is_before_claim = self._begins_operand(3) or self._kind(3) in ("⊢", "?") or self._peek(3).text == ":"
        if (
            is_bracketed
            and is_before_claim
            and second.kind in (NAME, NUMBER)
            and not self._at_old_quantifier()
        ):
            self._place += 3 + (self._peek(3).text == ":")
            return second
        return None

    def _quantifies(self, words: int) -> bool:
        """Whether the words before a colon are such as `all x y`, and not such as `all men die`."""
        bound = list(dropwhile(lambda word: word.kind not in _QUANTIFIERS, map(self._peek, range(words))))
        if not bound:
            return False
        if len(bound) > 2 and bound[1].text in ("a", "an") and bound[2].kind == NAME:
            bound = bound[1:]
        names = [word.text for word in bound[1:] if word.kind == NAME]
        if bound[1:] and (len(bound[1].text) < _SHORTEST_WORD or not bound[1].text.isalpha()):
            return True
        return self._has_any(names, range(self._place + words, len(self._tokens) - 1))

    def _at_old_quantifier(self) -> bool:
        is_bracketed = self._kind() == "(" and self._kind(1) == NAME and self._kind(2) == ")"
        return (
            is_bracketed and self._begins_operand(3) and bool(_OLD_QUANTIFIER.fullmatch(self._peek(1).text))
        )

    def _expression(self, lowest: int, depth: int) -> Expression:
        check_depth(self._source, depth, self._peek().span)
        left, last = self._operand(depth), None
        while (sign := self._infix()) and (level := LEVELS.get(sign, Level.RELATION)) >= lowest:
            token = self._take()
            if level == Level.POSTFIX:
                left = Expression(sign, [left], span=token.span)
                continue
            groups_right = level in (Level.IFF, Level.IMPLIES, Level.POWER)
            right = self._expression(level + (not groups_right), depth + 1)
            link = Expression(sign, [left, right], sign not in LEVELS, token.span)
            if level == Level.RELATION and last:  # a < b ≤ c
                link.parts[0] = last.parts[1]
                left = _joined(Expression("∧", [left, link], span=token.span))
            else:
                self._note_grouping(link)
                left = _joined(link)
            last = link if level == Level.RELATION else None
        return left

    def _infix(self) -> str | None:
        token = self._peek()
        if token.kind == NAME:
            return "∨" if token.text == "v" else token.text if self._at_infix_letter() else None
        return token.kind if token.kind in LEVELS and LEVELS[token.kind] != Level.NOT else None

    def _at_infix_letter(self, ahead: int = 0) -> bool:
        """As in x R y."""
        name, following = self._peek(ahead).text, self._peek(ahead + 1)
        return (
            len(name) == 1
            and name.isupper()
            and following.kind == NAME
            and following.text.islower()
            and following.text != "v"
        )

    def _note_grouping(self, link: Expression) -> None:
        (left, right), sign = link.parts, link.head
        if link.level == Level.IMPLIES and right.level == Level.IMPLIES and not right.bracket:
            self._source.note(f"A {sign} B {right.head} C is read as A {sign} (B {right.head} C)", link.span)
        elif sign == right.head == "↔" and not right.bracket:
            self._source.note(
                "A ↔ B ↔ C is read as A ↔ (B ↔ C), which does not say that all three agree", link.span
            )
        elif any(
            (sign, part.head) in (("∪", "∩"), ("⊔", "⊓"), ("∖", "∩")) and not part.bracket
            for part in link.parts
        ):
            inner = "⊓" if sign == "⊔" else "∩"
            self._source.note(f"{inner} is read as binding more tightly than {sign}", link.span)
        elif {sign, left.head} == {"∨", "⊕"} and not left.bracket:
            self._source.note("∨ and ⊕ are grouped from the left", link.span)

    def _operand(self, depth: int) -> Expression:
        token = self._peek()
        if token.kind in _CLOSING:
            return self._bracketed(depth)
        if token.kind in _QUANTIFIERS:
            return self._quantified(depth, False)
        if token.kind in ("¬", "∼", "-"):
            self._take()
            sign, level = ("-", Level.MINUS) if token.kind == "-" else ("¬", Level.NOT)
            return Expression(sign, [self._expression(level, depth + 1)], span=token.span)
        if token.kind in ("⊤", "⊥", NUMBER) and not (token.text.isalpha() and self._kind(1) == "("):
            self._take()
            return (
                Expression(token.text, [], True, token.span)
                if token.kind == NUMBER
                else Expression(token.kind, span=token.span)
            )
        if token.kind != NAME and not (token.text.isalpha() and self._kind(1) == "("):  # Such as or(x, y).
            raise self._unexpected("a formula or a term")
        name = Expression(self._take().text, [], True, token.span)
        if self._kind() == "(" and not self._is_body_after_bound():
            while not name.parts or self._kind() == ",":
                self._take()
                name.parts.append(self._expression(Level.IFF, depth + 1))
            self._close(")", "',' or ")
        return name

    def _is_body_after_bound(self) -> bool:
        """The bracket of ∀x ∈ A (…) holds no arguments of A."""
        return bool(self._bounded) and (
            self._peek(-1).end < self._peek().start or self._mentions(0, self._bounded)
        )

    def _mentions(self, ahead: int, names: list[str]) -> bool:
        """Whether the bracket there holds one of the names, with no arguments."""
        return self._has_any(names, range(self._place + ahead, self._closers[self._place + ahead]))

    def _has_any(self, names: list[str], places: range) -> bool:
        return any(self._tokens[p].text in names and self._tokens[p + 1].kind != "(" for p in places)

    def _close(self, bracket: str, others: str = "a connective or ") -> None:
        if self._kind() != bracket:
            raise self._unexpected(f"{others}'{bracket}'")
        self._take()

    def _bracketed(self, depth: int) -> Expression:
        if self._at_old_quantifier():
            token, self._place = self._peek(1), self._place + 3
            variable = Expression(token.text.lstrip("AE"), [], True, token.span)
            body = self._expression(Level.NOT, depth + 1)
            return Expression("∃" if token.text[0] == "E" else "∀", [variable, body], span=token.span)
        after = self._closers[self._place] + 1 - self._place
        opener = self._take()
        if self._kind() in _QUANTIFIERS and self._kind(after - 1) != "," and self._begins_body(after - 1):
            return self._quantified(depth, True)
        inner = self._expression(Level.IFF, depth + 1)
        self._close(_CLOSING[opener.kind])
        inner.bracket = opener.kind
        return inner

    def _quantified(self, depth: int, is_bracketed: bool) -> Expression:
        if self._bounded:
            raise self._unexpected("a term")
        token = self._take()
        sign = "∃" if token.kind == "∄" else token.kind
        if token.kind == "∃" and self._peek().text == "!":
            sign += self._take().text
        binders = self._binders(depth, is_bracketed)
        if sign == "∃!" and binders[1:]:
            raise self._source.error("∃! takes one variable", binders[1].span)
        if is_bracketed and self._kind() in _QUANTIFIERS:  # (∀x ∃y)
            body = self._quantified(depth + 1, True)
        else:
            if is_bracketed and self._kind() not in _CLOSING.values():
                raise self._unexpected("the bracket that closes the quantifier")
            self._place += is_bracketed
            body = self._body(token, binders, depth + len(binders))
        for binder in reversed(binders):
            body = Expression(sign, [binder, body], span=token.span)
        return Expression("¬", [body], span=token.span) if token.kind == "∄" else body

    def _body(self, quantifier: Token, binders: list[Expression], depth: int) -> Expression:
        """After a dot it reaches as far as it can."""
        if self._kind() not in (".", ","):
            return self._expression(Level.NOT, depth)
        self._take()
        body = self._expression(Level.IFF, depth)
        if body.head in CONNECTIVES and not body.bracket:
            names = [(binder if binder.is_name else binder.parts[0]).head for binder in binders]
            rest = takewhile(lambda token: token.start > body.span[0], map(self._peek, count(-1, -1)))
            if not any(token.text in names for token in rest):
                reach = (
                    f"with a dot, colon or comma after {names[0]}, its quantifier reaches past {body.head}"
                )
                self._source.note(reach, quantifier.span)
        return body

    def _binders(self, depth: int, is_bracketed: bool) -> list[Expression]:
        """Each is a variable, or its bound: x, or x ∈ A."""
        if self._kind() != NAME:
            raise self._unexpected("a variable")
        binders, waiting, names = list[Expression](), list[Expression](), list[str]()
        while True:
            token = self._take()
            waiting.append(Expression(token.text, [], True, token.span))
            names.append(token.text)
            if self._at_relation(0):
                relation = self._take()
                start, bound = self._place, self._bound(names, depth)
                mentioned = {token.text for token in self._tokens[start : self._place]}
                while waiting[1:] and any(one.head in mentioned for one in waiting[:-1]):  # ∀x, y < x
                    binders.append(waiting.pop(0))
                binders += [Expression(relation.kind, [one, bound], span=relation.span) for one in waiting]
                waiting = []
                if self._kind() != ",":
                    return binders
            comma = int(self._kind() == ",")
            if not self._is_variable(comma, names, depth, is_bracketed):
                return binders + waiting
            self._place += comma

    def _at_relation(self, ahead: int) -> bool:
        return LEVELS.get(kind := self._kind(ahead)) == Level.RELATION and kind not in ("=", "∼")

    def _bound(self, names: list[str], depth: int) -> Expression:
        self._bounded = names
        bound = self._expression(Level.SUM, depth + 1)
        self._bounded = []
        return bound

    def _is_variable(self, ahead: int, names: list[str], depth: int, is_bracketed: bool) -> bool:
        """Whether the name there is one more of a quantifier's variables, and not the start of its body."""
        name, following = self._peek(ahead).text, self._kind(ahead + 1)
        if self._kind(ahead) != NAME or name in names or is_bracketed:
            return is_bracketed and self._kind(ahead) == NAME
        if self._at_relation(ahead + 1):
            place, self._place = self._place, self._place + ahead + 2
            self._bound([*names, name], depth)
            is_bound, self._place = self._begins_body(), place
            return is_bound
        if following in (".", ","):
            recurs = self._last_places[name] > self._place + ahead
            return self._kind(ahead + 2) != END and (following == "." or recurs)
        if following in _CLOSING:
            is_apart = self._peek(ahead).end < self._peek(ahead + 1).start and name in "uvwxyz"
            return is_apart or self._mentions(ahead + 1, [name])
        is_alike = name[0].isupper() == names[0][0].isupper() or bool(ahead)
        return is_alike and following in _BEGINNINGS and not self._at_infix_letter(ahead + 1)

    def _unexpected(self, wanted: str) -> D2PError:
        token, before = self._peek(), self._peek(-1) if self._place else None
        found = repr(self._source.text[token.start : token.end][:40]) if token.kind else "the end of the line"
        hint = ""
        if "then" in self._last_places:
            hint = "implication is → or ->"
        elif self._tokens[0].text in ("!", "?") and self._tokens[1].kind == "[":
            hint = "a TPTP formula goes in a statement, such as fof(name, axiom, …)."
        elif before and before.kind in (NAME, NUMBER, ")") and token.kind in (NAME, NUMBER, "("):
            hint = (
                "arguments go in brackets, as in Likes(ann, bob), and a product needs its sign, as in 2 * x"
            )
        elif token.kind in (",", "⊢") and wanted.endswith("line"):
            hint = "one formula follows ⊢"
        elif token.kind == "." and wanted.startswith("a connective"):
            hint = "a line holds one formula, and a variable has a range, as in ∀x ∈ A, but no type"
        elif (token.kind == "[" and wanted == "a variable") or token.kind == "?":
            hint = "for all is ∀x or forall x, and there exists is ∃x or exists x"
        elif not token.kind:
            hint = "a formula stays on one line"
        elif token.text in ("/", "*") and not before:
            hint = "a comment starts with %"
        return self._source.error(f"expected {wanted}, found {found}{f' ({hint})' * bool(hint)}", token.span)


def _is_word(token: Token) -> bool:
    return token.kind in (NAME, NUMBER, "-") or token.text.replace(" ", "").isalpha()


def _joined(link: Expression) -> Expression:
    """A ∧ B ∧ C is one conjunction."""
    left, right = link.parts
    if link.head in ("∧", "∨") and left.head == link.head and not left.bracket:
        left.parts.append(right)
        return left
    return link
