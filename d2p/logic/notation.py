"""Literals, clauses and formulas for reading: in logical notation, or in TPTP.

Unlike `printing`, which writes what can be read back, this ends a very long text with an ellipsis.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from d2p.logic.formulas import Atom, Formula, Iff, Not, Quantified
from d2p.logic.printing import term_pieces, tptp_variable
from d2p.logic.scanner import tokens_of
from d2p.logic.terms import EQUALITY, Literal, Signature, Term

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

    def sign(self, token: str) -> str:
        """A TPTP connective, quantifier, truth value or comma. Any other token stays as it is."""
        if token in _INFIX:
            return f" {token if self.tptp else _INFIX[token]} "
        return _SPACED.get(token) or (token if self.tptp else _PREFIX.get(token, token))

    def variable(self, token: int, copy: int | None = None) -> str:
        """`copy` tells apart the copies of a clause in a tableau."""
        if self.tptp:
            return tptp_variable(token) + ("" if copy is None else f"_{copy}")
        lap, letter = divmod(~token, len(_LETTERS))
        return f"{_LETTERS[letter]}{lap or ''}{str(copy or '').translate(_SUBSCRIPTS)}"

    def term(self, term: Term, names: VariableNames | None = None) -> str:
        return "".join(self._terms(term, "", names))

    def pieces(self, literal: Literal, names: VariableNames | None = None) -> list[str]:
        positive, atom = literal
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
        pieces, binder = list[str](), ""
        for token in _without_outer_brackets(tokens_of(text[:_LONGEST_STATEMENT])):
            binder = token if token in ("!", "?") else binder
            if token == ":":
                pieces.append(": " if self.tptp else " ")
                binder = ""
            elif self.tptp or not binder or token not in "[,]":
                pieces.append(self.sign(token))
            elif token == ",":
                pieces.append(self.sign(binder))
        return "".join(pieces) + "…" * (len(text) > _LONGEST_STATEMENT)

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
            yield self.statement(f"{binder}[{','.join(bound)}]:") if formula.variables else ""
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
        pieces = term_pieces(tokens[:MOST_TOKENS], self.signature, between, names or self.variable)
        return [_SPACED.get(piece, piece) for piece in pieces] + ["…"] * (len(tokens) > MOST_TOKENS)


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
