"""Literals, clauses and formulas for reading: in logical notation, or in TPTP.

A problem in textbook notation keeps its own names, operators and arrows.

Unlike `printing`, which writes what can be read back, this ends a very long text with an ellipsis.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from d2p.logic.clauses import Clause
from d2p.logic.formulas import Atom, Formula, Iff, Not, Quantified
from d2p.logic.printing import term_pieces, tptp_variable
from d2p.logic.scanner import tokens_of
from d2p.logic.terms import EQUALITY, Literal, Signature, Spelling, Term, term_end
from d2p.logic.textbook.signs import DENIED, LEVELS, Expression
from d2p.logic.textbook.writing import Writer

MOST_TOKENS = 120
_MOST_PIECES, _MOST_LITERALS, _LONGEST_STATEMENT = 300, 40, 6_000
_LETTERS = "XYZUVWABCDEFGH"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_INFIX = {
    "&": "∧",
    "|": "∨",
    "=>": "⇒",
    "<=": "⇐",
    "<=>": "⇔",
    "<~>": "⊕",
    "~|": "⊽",
    "~&": "⊼",
    "=": "=",
    "!=": "≠",
}
_PREFIX = {"~": "¬", "!": "∀", "?": "∃", "$true": "⊤", "$false": "⊥"}
_ARROWS = {"=>": "→", "<=>": "↔"}
_SPACED = {",": ", "}

VariableNames = Callable[[int], str]


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def printable(text: str) -> str:
    """For a line of its own, or for XML, which has no way to write a control character."""
    return "".join(character if character.isprintable() else "?" for character in text)


def mentions(text: str, wanted: str) -> bool:
    """For searching: spaces and case do not count."""
    return wanted.replace(" ", "").lower() in text.replace(" ", "").lower()


@dataclass(frozen=True)
class Notation:
    signature: Signature
    tptp: bool = False

    @cached_property
    def _spelling(self) -> Spelling | None:
        return None if self.tptp else self.signature.spelling

    @cached_property
    def _letters(self) -> list[str]:
        """For variables. In textbook notation, small ones that name nothing else."""
        if not self._spelling:
            return list(_LETTERS)
        taken = {name.rstrip("0123456789₀₁₂₃₄₅₆₇₈₉") for name in self._spelling.symbols.values()}
        return [letter for letter in "xyzuwstpqr" if letter not in taken] or ["?x"]

    def name(self, symbol: str) -> str:
        return self._spelling.symbols.get(symbol, symbol) if self._spelling else symbol

    def label(self, formula: str) -> str:
        return self._spelling.labels.get(formula, formula) if self._spelling else formula

    def origin(self, clause: Clause) -> str:
        """The label of what it comes from."""
        return clause.theory or ", ".join(self.label(source.name) for source in clause.sources)

    def sign(self, token: str) -> str:
        """A TPTP connective, quantifier, truth value or comma. Any other token stays as it is."""
        if self._spelling and token in _ARROWS:
            return f" {self._spelling.arrows.get(_ARROWS[token], _ARROWS[token])} "
        if token in _INFIX:
            return f" {token if self.tptp else _INFIX[token]} "
        return _SPACED.get(token) or (token if self.tptp else _PREFIX.get(token, token))

    def variable(self, token: int, copy: int | None = None) -> str:
        """`copy` tells apart the copies of a clause in a tableau."""
        if self.tptp:
            return tptp_variable(token) + ("" if copy is None else f"_{copy}")
        lap, letter = divmod(~token, len(self._letters))
        return f"{self._letters[letter]}{lap or ''}{str(copy or '').translate(_SUBSCRIPTS)}"

    def term(self, term: Term, names: VariableNames | None = None) -> str:
        return "".join(self._terms(term, "", names))

    def marked(self, positive: bool | None, whole: Term, position: int) -> tuple[str, tuple[int, int]]:
        """A term, or with a sign a literal, and where in its text the subterm at `position` is."""
        text = self.term(whole) if positive is None else self.literal(Literal(positive, whole))
        skipped = int(whole[0] == EQUALITY and not self._spelling)
        if position - skipped >= MOST_TOKENS:
            return text, (len(text) - 1, len(text))
        if self._spelling:
            writer, subterms = self._written(positive is not False, whole, None)
            begin, end = (len("".join(writer.pieces[:place])) for place in writer.places[subterms[position]])
            return text, (begin, end)
        begin = 0
        for token in whole[skipped : position + 1]:
            name = self.variable(token) if token < 0 else self.signature.symbols[token].name
            begin = text.index(name, begin) + len(name)
        begin, part = begin - len(name), whole[position : term_end(whole, position, self.signature)]
        return text, (begin, min(len(text), begin + len(self.term(part))))

    def pieces(self, literal: Literal, names: VariableNames | None = None) -> list[str]:
        positive, atom = literal
        if self._spelling:
            return self._written(positive, atom, names)[0].pieces
        if atom[0] == EQUALITY:
            return self._terms(atom[1:], self.sign("=" if positive else "!="), names)
        return [self.sign("~")] * (not positive) + self._terms(atom, "", names)

    def literal(self, literal: Literal, names: VariableNames | None = None) -> str:
        return "".join(self.pieces(literal, names))

    def clause(self, literals: Iterable[Literal], names: VariableNames | None = None) -> str:
        return self.disjunction(self.literal(literal, names) for literal in literals)

    def disjunction(self, literals: Iterable[str]) -> str:
        texts = list(islice(literals, _MOST_LITERALS + 1))
        texts[_MOST_LITERALS:] = ["…"] * (len(texts) > _MOST_LITERALS)
        return self.sign("|").join(texts) or self.sign("$false")

    def statement(self, text: str) -> str:
        """A formula's TPTP text, with its own connectives and variables."""
        if self._spelling and text in self._spelling.formulas:
            return clipped(self._spelling.formulas[text], _LONGEST_STATEMENT)
        pieces, binder, previous = list[str](), "", ""
        for token in _without_outer_brackets(tokens_of(text[:_LONGEST_STATEMENT])):
            binder = token if token in ("!", "?") else binder
            if token == ":" and previous == "]":
                pieces.append(": " if self.tptp else " ")
                binder = ""
            elif token in (":", "*", ">"):  # Of a type.
                pieces.append(f" {token} " if token != ":" else ":" if binder else ": ")
            elif self.tptp or not binder or token not in "[,]":
                pieces.append(self.name(self.sign(token)))
            elif token == ",":
                pieces.append(" " * (pieces[-2] == ":") + self.sign(binder))
            previous = token
        return "".join(pieces) + "…" * (len(text) > _LONGEST_STATEMENT)

    def quantifiers(self, sign: str, variables: Iterable[str]) -> str:
        """`sign` is ! or ?."""
        if self.tptp:
            return f"{sign}[{', '.join(variables)}]: "
        named = [self.sign(sign) + variable for variable in variables]
        return (" " if self._spelling or ":" in "".join(named) else "").join(named) + " "

    def normal_form(self, formula: Formula, positive: bool, names: VariableNames) -> str:
        """The formula, or its negation, with negations pushed inward."""
        pieces = list(islice(self._normal_pieces(formula, positive, names, False), _MOST_PIECES + 1))
        return "".join(pieces[:_MOST_PIECES]) + "…" * (len(pieces) > _MOST_PIECES)

    def _normal_pieces(
        self, formula: Formula, positive: bool, names: VariableNames, inner: bool
    ) -> Iterator[str]:
        while isinstance(formula, Not):
            formula, positive = formula.body, not positive
        if isinstance(formula, Atom):
            yield self.literal(Literal(positive, formula.term), names)
        elif isinstance(formula, Quantified):
            binder, bound = "!" if formula.is_universal == positive else "?", map(names, formula.variables)
            if formula.sorts and self.signature.sorts:
                bound = map("{}:{}".format, bound, formula.sorts, strict=True)
            yield self.quantifiers(binder, bound) if formula.variables else ""
            yield from self._normal_pieces(formula.body, positive, names, inner or bool(formula.variables))
        else:
            if isinstance(formula, Iff):
                connective, parts = "<=>", [(formula.left, True), (formula.right, positive)]
            else:
                connective = "&" if formula.is_conjunction == positive else "|"
                parts = [(part, positive) for part in formula.parts]
            if not parts:
                yield self.sign("$true" if connective == "&" else "$false")
                return
            bracketed = inner and len(parts) > 1
            for index, part in enumerate(parts):
                yield self.sign(connective) if index else "(" * bracketed
                yield from self._normal_pieces(*part, names, inner or len(parts) > 1)
            yield ")" * bracketed

    def _terms(self, tokens: Term, between: str, names: VariableNames | None) -> list[str]:
        if self._spelling:
            return self._written(True, tokens, names)[0].pieces
        pieces = term_pieces(tokens[:MOST_TOKENS], self.signature, between, names or self.variable)
        return [_SPACED.get(piece, piece) for piece in pieces] + ["…"] * (len(tokens) > MOST_TOKENS)

    def _written(
        self, positive: bool, term: Term, names: VariableNames | None
    ) -> tuple[Writer, list[Expression]]:
        """In textbook notation, with the expression that begins at each position."""
        subterms, unfinished = list[Expression](), list[tuple[Expression, int]]()
        for token in term[:MOST_TOKENS]:
            head = (
                (names or self.variable)(token)
                if token < 0
                else self.name(self.signature.symbols[token].name)
            )
            subterms.append(own := Expression(head, [], head not in LEVELS))
            if unfinished:
                parent, place = unfinished.pop()
                parent.parts[place] = own
            own.parts = [Expression("…")] * self.signature.arity(token)
            unfinished += [(own, place) for place in reversed(range(len(own.parts)))]
        whole = subterms[0]
        if not positive and whole.head in DENIED:
            whole.head = DENIED[whole.head]
        elif not positive:
            whole = Expression("¬", [whole])
        (writer := Writer({})).write(whole)
        return writer, subterms


def _without_outer_brackets(tokens: list[str]) -> list[str]:
    """Drops the brackets around the whole formula, and the second of a doubled pair."""
    closing, opened = {-1: len(tokens)}, list[int]()
    for place, token in enumerate(tokens):
        if token == "(":
            opened.append(place)
        elif token == ")" and opened:
            closing[opened.pop()] = place
    idle = {end for pair in closing.items() if closing.get(pair[0] - 1) == pair[1] + 1 for end in pair}
    return [token for place, token in enumerate(tokens) if place not in idle]
