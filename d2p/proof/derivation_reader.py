"""Takes the lemmas, or the tableau, out of a TPTP derivation that D2P wrote. Nothing here is trusted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from d2p.errors import ProofRejected
from d2p.logic.formulas import deep_recursion
from d2p.logic.problem import LANGUAGES, Problem
from d2p.logic.scanner import tokens_of
from d2p.logic.terms import Literal, sides_of
from d2p.proof.lemmas import Lemma, Link, Proof, Rewrite, Use
from d2p.proof.literal_reader import LiteralReader, form_named
from d2p.proof.tableau import Position, Step

_NAME = re.compile(r"([cilrt])_*([0-9]+)")
_STEP = re.compile(r"(\w+)\(\[(\d+),(\d+)\],(?:\[(\d+),(\d+)\]|(\d+))\)")


class AnnotatedFormula(NamedTuple):
    """As tokens, so that layout and comments do not count."""

    language: str
    name: str
    role: str
    formula: list[str]
    source: list[str]


def annotated_formulas(text: str) -> Iterator[AnnotatedFormula]:
    tokens, start = tokens_of(text), 0
    while start < len(tokens):
        if tokens[start] not in LANGUAGES:
            raise ProofRejected(
                f"expected fof, cnf or tff, found {tokens[start][:40]!r} "
                "(a proof is read as TPTP or JSON, not as readable text: prove with --tptp)"
            )
        end = tokens.index(".", start)
        language, opening, name, comma, role, second_comma, *rest, closing = tokens[start:end]
        if opening + comma + second_comma + closing != "(,,)" or rest[-1] == ",":
            raise ProofRejected(f"formula {name[:40]} is malformed")
        cut = _last_argument(rest)
        yield AnnotatedFormula(language, name, role, rest[:cut], rest[cut + 1 :])
        start = end + 1


def _last_argument(tokens: list[str]) -> int:
    """The place of the comma before it, or the end if there is just one."""
    depth = 0
    for place in reversed(range(len(tokens))):
        token = tokens[place]
        if token == "," and not depth:
            return place
        depth += (token in (")", "]")) - (token in ("(", "["))
    return len(tokens)


def file_named_in(formulas: list[AnnotatedFormula]) -> str | None:
    """A problem may have been moved or renamed since it was proved."""
    named = formulas[0].source[2]
    return named if re.fullmatch(r"'.+'", named) else None


def proof_from_derivation(problem: Problem, formulas: list[AnnotatedFormula]) -> Proof:
    """Not yet checked."""
    sources = ["".join(formula.source) for formula in formulas]
    named = (re.match(r"inference\(clausify,\[status\(\w+\),translation\((\w+)", s) for s in sources)
    form = form_named(problem, next((match[1] for match in named if match), "standard"))
    read, signature = LiteralReader(form.signature).clause, form.signature
    lemmas, tableau = list[Lemma](), list[Step]()
    parts: dict[str, Rewrite | tuple[int, tuple[Literal, ...]]] = {}
    uses: dict[tuple[str, str], Use] = {}

    def premise(name: str) -> tuple[int, tuple[Literal, ...]]:
        if isinstance(part := parts[name], Rewrite):
            raise ProofRejected(f"{name} is not a clause or a lemma")
        return part

    def step(parent: str, gives: Iterator[str]) -> Use | Rewrite:
        if isinstance(part := parts[parent], Rewrite):
            return part
        if (key := (parent, next(gives, "0"))) not in uses:
            uses[key] = Use(*part, int(key[1]) - 1)
        return uses[key]

    with deep_recursion():
        for formula, source in zip(formulas, sources, strict=True):
            if source.startswith("file(") or not (name := _NAME.fullmatch(formula.name)):
                continue
            notes, _, last_list = source.rpartition("[")
            letter, number, parents = name[1], int(name[2]) - 1, re.findall(r"\w+", last_list)
            if letter == "c":
                parts[formula.name] = number, form.clauses[number].literals
            elif letter == "i":
                parts[formula.name] = premise(parents[0])[0], read(formula.formula)
            elif letter == "r":
                denial, *equations, _ = read(formula.formula)
                places = zip(re.findall(r"\d+", notes), equations, strict=True)
                links = [Link(int(place) - 1, *sides_of(atom, signature)) for place, (_, atom) in places]
                parts[formula.name] = Rewrite(denial.negated(), tuple(links))
            elif letter == "t":
                tableau += _tableau_steps(notes, premise(parents[0])[0], read(formula.formula), not tableau)
            elif not tableau:
                gives, literals = iter(re.findall(r"\d+", notes)), read(formula.formula)
                lemmas.append(Lemma(literals, tuple([step(parent, gives) for parent in parents])))
                parts[formula.name] = -len(lemmas), literals
    return Proof.of_tableau(form, tableau) if tableau else Proof(form, tuple(lemmas))


def _tableau_steps(notes: str, clause: int, literals: tuple[Literal, ...], is_first: bool) -> Iterator[Step]:
    if is_first:
        yield Step("start", None, clause, literals)
    for rule, *numbers in _STEP.findall(notes):
        holder, place, *rest = (int(number) - 1 for number in numbers if number)
        if len(rest) == 1:
            yield Step(rule, Position(holder, place), clause, literals, rest[0])
        else:
            yield Step(rule, Position(holder, place), partner=Position(*rest))
