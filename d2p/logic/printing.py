"""Terms, literals and clauses as TPTP text."""

from collections.abc import Callable, Iterable

from d2p.logic.scanner import tokens_of
from d2p.logic.terms import EQUALITY, Literal, Signature, Term

_SPACED = {"&", "|", "=>", "<=", "<=>", "<~>", "~|", "~&", "=", "!=", "*", ">"}


def tptp_variable(token: int) -> str:
    return f"X{-token}"


def show_terms(
    tokens: Term, signature: Signature, between: str = "", variable: Callable[[int], str] = tptp_variable
) -> str:
    return "".join(term_pieces(tokens, signature, between, variable))


def term_pieces(
    tokens: Term, signature: Signature, between: str = "", variable: Callable[[int], str] = tptp_variable
) -> list[str]:
    """The names and the punctuation of one or more terms that follow each other in `tokens`."""
    pieces: list[str] = []
    missing: list[int] = []
    for token in tokens:
        if pieces and not missing:
            pieces.append(between)
        pieces.append(variable(token) if token < 0 else signature.symbols[token].name)
        if arity := signature.arity(token):
            pieces.append("(")
            missing.append(arity)
            continue
        while missing and missing[-1] == 1:
            missing.pop()
            pieces.append(")")
        if missing:
            missing[-1] -= 1
            pieces.append(",")
    return pieces


def show_literal(
    literal: Literal, signature: Signature, variable: Callable[[int], str] = tptp_variable
) -> str:
    if literal.atom[0] == EQUALITY:
        return show_terms(literal.atom[1:], signature, " = " if literal.positive else " != ", variable)
    return ("" if literal.positive else "~") + show_terms(literal.atom, signature, "", variable)


def show_clause(literals: Iterable[Literal], signature: Signature) -> str:
    return " | ".join([show_literal(literal, signature) for literal in literals]) or "$false"


def tidy(formula: str) -> str:
    """On one line, without comments."""
    return "".join(f" {t} " if t in _SPACED else ": " if t == ":" else t for t in tokens_of(formula))
