"""Goals of the user's own in the latent space: one that is typed, and those between two others."""

import re
from typing import NamedTuple

import numpy as np
import torch

from d2p.errors import InputError, LimitExceeded
from d2p.logic.formulas import Atom, Not, deep_recursion
from d2p.logic.notation import Notation
from d2p.logic.parser import FormulaParser
from d2p.logic.problem import parse
from d2p.logic.scanner import Scanner
from d2p.logic.terms import Literal, Signature
from d2p.model.world.decoding import decode_summaries, summarise
from d2p.model.world.encoded_batch import EncodedBatch, by_itself
from d2p.model.world.latent import MAX_LITERAL_TOKENS

_LIKE_A_VARIABLE = re.compile(r"[p-z][0-9₀-₉]*")


def read_goal(text: str, notation: Notation) -> Literal:
    """One literal in the problem's symbols and its notation. TPTP may have ¬ and ≠."""
    signature, extended = notation.signature, notation.signature.copy()
    is_textbook = signature.spelling and not notation.tptp
    literals = _in_textbook_notation(text, notation, extended) if is_textbook else _in_tptp(text, extended)
    if len(literals) != 1:
        examples = "P(x) or ¬P(a)" if is_textbook else "p(X) or ~p(a)"
        raise InputError(f"a goal is one literal, such as {examples}")
    for name, arity, is_predicate in extended.symbols[len(signature.symbols) :]:
        kind = "predicate" if is_predicate else "function"
        known = ", ".join(
            f"{notation.name(s.name)}/{s.arity}"
            for s in signature.symbols[1:41]
            if s.is_predicate == is_predicate
        )
        raise InputError(
            f"the problem has no {kind} {name.strip()}/{arity}; among its own are {known or 'none'}"
        )
    if len(literals[0].atom) > MAX_LITERAL_TOKENS:
        raise LimitExceeded(f"the model takes goals of up to {MAX_LITERAL_TOKENS} symbols")
    return by_itself(literals[0])


def _in_tptp(text: str, extended: Signature) -> tuple[Literal, ...]:
    scanner = Scanner(text.replace("¬", "~").replace("≠", "!="), "the goal")
    with deep_recursion():
        literals = FormulaParser(scanner, extended, "the goal").literals()
    if scanner.token:
        raise scanner.unexpected("the end of the goal")
    return literals


def _in_textbook_notation(text: str, notation: Notation, extended: Signature) -> tuple[Literal, ...]:
    """No literal, unless it is just one. A letter such as x is a variable, unless the problem has it."""
    typed = parse(text, "the goal")
    formula = typed.statements[0].formula if len(typed.statements) == 1 else None
    if not isinstance(atom := formula.body if isinstance(formula, Not) else formula, Atom):
        return ()
    own = {symbol._replace(name=notation.name(symbol.name)): n for n, symbol in enumerate(extended.symbols)}

    def number(token: int) -> int:
        symbol = typed.signature.symbols[token]
        symbol = symbol._replace(name=Notation(typed.signature).name(symbol.name))
        if symbol in own:
            return own[symbol]
        if symbol[1:] == (0, False) and _LIKE_A_VARIABLE.fullmatch(symbol.name):
            return ~token
        return extended.number(f" {symbol.name}", *symbol[1:])  # The space keeps it apart from TPTP's names.

    return (Literal(atom is formula, tuple([t if t < 0 else number(t) for t in atom.term])),)


class Passage(NamedTuple):
    shares: list[float]  # How far along the line.
    goals: list[Literal]
    pooled: np.ndarray  # [stops, width]


@torch.no_grad()
def decode_between(encoded: EncodedBatch, start: Literal, end: Literal, stops: int = 11) -> Passage:
    """Decodes evenly spaced points on the straight line between two goals' summaries."""
    slots, shares = encoded.encode([0, 0], [start, end]).slots, torch.linspace(0, 1, stops)[:, None]
    summaries, pooled = (
        torch.lerp(ends[:1], ends[1:], shares)
        for ends in (summarise(encoded, slots), encoded.memory.pooled_of(slots))
    )
    return Passage(shares[:, 0].tolist(), decode_summaries(encoded, 0, summaries), pooled.numpy())
