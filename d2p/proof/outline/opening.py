"""What comes before the argument: the formulas used, the new symbols, the assumptions, and the thesis."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from d2p.logic.clauses import ClausalForm
from d2p.logic.problem import CONJECTURE_ROLES
from d2p.proof.outline.lines import Introduced, Kind, Stated
from d2p.proof.outline.phrasing import Phrasing
from d2p.proof.outline.planning import Storyline, premises_of
from d2p.proof.outline.routine import are_types
from d2p.proof.outline.symbols import Introduction, introductions_of

_FEW_ASSUMPTIONS = 3  # So many share the line that introduces their constants, whatever they say.

Opener = tuple[Kind, str, list[int]]  # With the clauses that it states.


class Opening(NamedTuple):
    formulas: tuple[Stated, ...]
    symbols: tuple[Introduced, ...]
    statements: list[Opener]


def opening_of(story: Storyline, types: Collection[int], phrasing: Phrasing) -> Opening:
    form, passages = story.form, list(story.passages.values())
    used = sorted({premise for passage in passages for premise in premises_of(passage) if premise >= 0})
    shown = [story.thesis] if story.thesis is not None and passages[-1].is_direct else []
    clauses = [form.clauses[number] for number in used + shown]
    written = chain(story.literals(), *[clause.literals for clause in clauses])
    tokens = set[int]().union(*{atom for _, atom in written})
    introductions = introductions_of(tokens, form, phrasing.notation)

    sources = {source for clause in clauses for source in clause.sources} | {i.source for i in introductions}
    formulas = [statement for statement in form.problem.statements if statement in sources]
    formulas.sort(key=lambda statement: statement.role in CONJECTURE_ROLES)
    own = [introduction for introduction in introductions if introduction.source.role in CONJECTURE_ROLES]
    assumed = [number for number in used if form.clauses[number].is_from_conjecture]
    statements = list(_assumptions(form, assumed, story.thesis, own, types, phrasing))
    statements += [("show", phrasing.denial(form.clauses[number].literals), []) for number in shown]
    label = phrasing.notation.label
    return Opening(
        tuple(Stated(label(s.name), s.role, phrasing.notation.statement(s.text)) for s in formulas),
        tuple(
            Introduced(tuple(i.terms), f"By {label(i.source.name)}, let {i.sentence}.", label(i.source.name))
            for i in introductions
            if i not in own
        ),
        statements,
    )


def _assumptions(
    form: ClausalForm,
    assumed: list[int],
    thesis: int | None,
    introductions: list[Introduction],
    types: Collection[int],
    phrasing: Phrasing,
) -> Iterator[Opener]:
    """The constants, with their types. Then the other symbols, and the other assumptions."""
    constants = [i for i in introductions if i.variables and not form.signature.arity(i.symbols[0])]
    others = [introduction for introduction in introductions if introduction not in constants]
    later = {symbol for introduction in others for symbol in introduction.symbols}
    plain = {
        number: literals[0]
        for number in assumed
        if len(literals := form.clauses[number].literals) == 1 and number != thesis
        if min(literals[0].atom) >= 0 and later.isdisjoint(literals[0].atom)
    }
    if len(plain) > _FEW_ASSUMPTIONS or not constants:
        plain = {number: literal for number, literal in plain.items() if are_types([literal], types)}
    facts = phrasing.conjunction(list(plain.values()))
    if constants:
        names = ", ".join(
            f"{t} (for {v})" for c in constants for t, v in zip(c.terms, c.variables, strict=True)
        )
        yield "let", f"{names} be such that {facts}" if plain else f"{names} be arbitrary", list(plain)
    elif plain:
        yield "assume", facts, list(plain)
    yield from (("let", introduction.sentence, []) for introduction in others)
    for number in assumed:
        if number not in plain:
            yield (
                "suppose" if number == thesis else "assume",
                phrasing.clause(form.clauses[number].literals),
                [number],
            )
