"""Writes a finite model in TPTP's format for finite interpretations and as JSON, reads both, and checks it.

fof(domain, fi_domain, ![X]: (X = "0" | X = "1")).
fof(functors_1, fi_functors, f("0") = "1" & f("1") = "0").
fof(predicates_2, fi_predicates, p("0") & ~p("1")).

A typed problem's is in TFF, with declarations, and with a domain for each sort.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from math import prod
from typing import Any

from d2p.budget import UNLIMITED
from d2p.errors import InputError, ProofRejected
from d2p.logic.formulas import Atom, Formula, Junction, Not, Quantified, deep_recursion
from d2p.logic.interpretation import Interpretation, is_countermodel
from d2p.logic.printing import show_literal
from d2p.logic.problem import Problem, parse_tptp
from d2p.logic.terms import EQUALITY, INDIVIDUALS, TRUTH, Literal, Signature, Symbol, Term
from d2p.logic.typed_parser import type_as_tptp
from d2p.logic.values import constants_by_value, is_numeral

_MARK = re.compile(r'^\s*(?:fof|tff)\(\w+,\s*fi_domain\s*,|\A\s*\{(?s:.*)"countermodel":\s*\{', re.MULTILINE)
_PARTS = "a finite model is one fi_domain for each sort, with fi_functors and fi_predicates"


def status_shown(problem: Problem) -> str:
    return "CounterSatisfiable" if problem.conjectures else "Satisfiable"


def model_as_json(world: Interpretation) -> dict[str, Any]:
    sorts = {"sorts": world.domains()} if world.sizes else {}
    return {"domain": world.element_names(), **sorts, "facts": list(world.facts())}


def model_as_tptp(world: Interpretation) -> str:
    """A numeral or a distinct object of the problem is its own element."""
    domains, lines = (_typed_domains if world.sizes else _untyped_domain)(world)
    language = _language(world)
    for number in world.own_symbols():
        entries = [
            f"{term} = {value}" if isinstance(value, str) else "~" * (not value) + term
            for term, value in world.entries(number, domains)
        ]
        *arguments, result = world.signature.type_of(number)
        width = world.size_of(arguments[-1]) if arguments else 1
        rows = [" & ".join(entries[at : at + width]) for at in range(0, len(entries), width)]
        kind, body = "predicates" if result == TRUTH else "functors", "\n  & ".join(rows)
        opening = f"{language}({kind}_{number}, fi_{kind},"
        lines.append(opening + ("\n    " if rows[1:] else " ") + f"{body}).")
    return "\n".join(lines)


def _language(world: Interpretation) -> str:
    """In TFF a numeral would be arithmetic. Only the FOF formulas of a typed problem can have one."""
    return "tff" if world.sizes and not any(is_numeral(s.name) for s in world.signature.symbols) else "fof"


def _objects(world: Interpretation) -> list[str]:
    """The individuals, as distinct objects."""
    symbols, size, suffix = world.signature.symbols, world.size_of(INDIVIDUALS), ""
    own = {world.values.get((s[0],), 0): symbols[s[0]].name for s in constants_by_value(world.signature)}
    while any(world.signature.has_name(f'"{element}{suffix}"') for element in range(size)):
        suffix += "_"
    return [own.get(element, f'"{element}{suffix}"') for element in range(size)]


def _any_of(names: list[str]) -> str:
    return f"({' | '.join(f'X = {name}' for name in names)})"


def _untyped_domain(world: Interpretation) -> tuple[dict[str, list[str]], list[str]]:
    names = _objects(world)
    return {INDIVIDUALS: names}, [f"fof(domain, fi_domain, ![X]: {_any_of(names)})."]


def _typed_domains(world: Interpretation) -> tuple[dict[str, list[str]], list[str]]:
    """Distinct objects are individuals, so any other sort's elements are new constants."""
    domains, signature = world.domains(constants=()), world.signature
    declared = [(sort, "$tType") for sort in domains if sort != INDIVIDUALS]
    declared += [(name, sort) for sort, names in domains.items() if sort != INDIVIDUALS for name in names]
    declared += [
        (name, type_as_tptp(signature.type_of(number)))
        for number in world.own_symbols()
        if (name := signature.symbols[number].name)[0] != '"' and not is_numeral(name)
    ]
    lines = [f"tff(type_{number}, type, {name}: {own})." for number, (name, own) in enumerate(declared, 1)]
    if INDIVIDUALS in domains:
        domains[INDIVIDUALS] = _objects(world)
    for number, (sort, names) in enumerate(domains.items(), 1):
        language, variable = (_language(world), "X") if sort == INDIVIDUALS else ("tff", f"X: {sort}")
        lines.append(f"{language}(domain_{number}, fi_domain, ![{variable}]: {_any_of(names)}).")
        if sort != INDIVIDUALS and names[1:]:
            lines.append(f"tff(distinct_{number}, fi_domain, $distinct({','.join(names)})).")
    return domains, lines


def is_printed_model(text: str) -> bool:
    return bool(_MARK.search(text))


def check_printed_model(problem: Problem, text: str) -> Interpretation:
    """Raises ProofRejected unless the axioms hold in it and the conjecture fails."""
    if not is_printed_model(text):
        raise ProofRejected("there is no countermodel in it, as `d2p prove` prints one in TPTP or JSON")
    try:
        world, claims = (_from_json if text.lstrip().startswith("{") else _from_tptp)(problem, text)
    except InputError as error:
        raise ProofRejected(str(error)) from None
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise ProofRejected(f"the countermodel is malformed ({type(error).__name__}: {error})") from None
    _check(problem, world)
    if wrong := set(claims) - {status_shown(problem)}:
        raise ProofRejected(f"the countermodel shows {status_shown(problem)}, not {min(wrong)}")
    return world


def _check(problem: Problem, world: Interpretation) -> None:
    if is_countermodel(world, problem, UNLIMITED):
        return
    if not is_countermodel(world, Problem(problem.name, (), problem.signature), UNLIMITED):
        raise ProofRejected("its numerals and distinct objects do not stand for their values")
    for statement in problem.statements:
        alone = Problem(problem.name, (statement,), problem.signature)
        if not alone.conjectures and not is_countermodel(world, alone, UNLIMITED):
            raise ProofRejected(f"{statement.name} is false in it")
    raise ProofRejected("the conjecture is true in it")


def _from_json(problem: Problem, text: str) -> tuple[Interpretation, list[str]]:
    """An atom that is not listed is false."""
    result = json.loads(text)
    written: dict[str, Any] = result["countermodel"]
    if not all(isinstance(written[key], list) for key in ("domain", "facts")):
        raise TypeError("its domain and its facts are lists")
    facts = parse_tptp("\n".join(f"fof(fact, axiom, {fact})." for fact in written["facts"]), "its facts")
    domains = dict(written["sorts"]) if problem.signature.sorts else {INDIVIDUALS: written["domain"]}
    if [name for names in domains.values() for name in names] != written["domain"]:
        raise ProofRejected("its domain is not the elements of its sorts")
    tables = _Tables(problem.signature, domains)
    tables.read((statement.formula for statement in facts.statements), facts.signature)
    return tables.interpretation(lists_false_atoms=False), [str(result["status"])]


def _from_tptp(problem: Problem, text: str) -> tuple[Interpretation, list[str]]:
    written = parse_tptp(text, "the countermodel")
    if any(s.role not in ("type", "fi_domain", "fi_functors", "fi_predicates") for s in written.statements):
        raise ProofRejected(_PARTS)
    entries = [s.formula for s in written.statements if s.role in ("fi_functors", "fi_predicates")]
    domains: dict[str, list[str]] = {}
    for formula in (s.formula for s in written.statements if s.role == "fi_domain"):
        if not _only_tells_apart(formula):
            sort, names = _domain(formula, written.signature)
            if domains.setdefault(sort, names) is not names:
                raise ProofRejected(_PARTS)
    tables = _Tables(problem.signature, domains)
    tables.read(entries, written.signature)
    return tables.interpretation(lists_false_atoms=True), re.findall(r"^% SZS status (\w+)", text, re.M)


def _only_tells_apart(formula: Formula) -> bool:
    """Elements differ in any case."""
    return isinstance(formula, Junction) and all(
        not positive and atom[0] == EQUALITY and len(set(atom)) == len(atom) == 3
        for positive, atom in _literals(formula, True)
    )


def _domain(formula: Formula, written: Signature) -> tuple[str, list[str]]:
    if not (isinstance(formula, Quantified) and formula.is_universal and len(formula.variables) == 1):
        raise ProofRejected("its domain is not written ![X]: (X = … | X = …)")
    ((variable, sort),), names = formula.sorted_variables(), []
    for positive, atom in _literals(formula.body, False):
        if not positive or atom[:-1] != (EQUALITY, variable) or atom[-1] < 0:
            raise ProofRejected("its domain is not written ![X]: (X = … | X = …)")
        names.append(written.symbols[atom[-1]].name)
    return sort, names


def _literals(formula: Formula, is_conjunction: bool) -> list[Literal]:
    if isinstance(formula, Junction) and formula.is_conjunction == is_conjunction:
        return [literal for part in formula.parts for literal in _literals(part, is_conjunction)]
    if not isinstance(atom := formula.body if isinstance(formula, Not) else formula, Atom):
        raise ProofRejected("it has a formula that is no list of entries")
    return [Literal(atom is formula, atom.term)]


class _Tables:
    """Filled entry by entry. An element that is named after a constant is that constant's value."""

    def __init__(self, signature: Signature, domains: Mapping[str, Sequence[str]]) -> None:
        self._signature, self._sizes = signature, {sort: len(names) for sort, names in domains.items()}
        if domains.keys() != set(signature.sorts or [INDIVIDUALS]):
            raise ProofRejected("it does not have one domain for each sort of the problem")
        self._elements = {n: (sort, e) for sort, names in domains.items() for e, n in enumerate(names)}
        if not all(self._sizes.values()) or len(self._elements) < sum(self._sizes.values()):
            raise ProofRejected("its domain is empty, or has an element twice")
        self._numbers = {symbol: number for number, symbol in enumerate(signature.symbols) if number}
        self._values: dict[Term, int] = {}
        for name, (sort, element) in self._elements.items():
            if constant := self._numbers.get(Symbol(name, 0, False)):
                if signature.type_of(constant) != (sort,):
                    raise ProofRejected(f"{name} is not of sort {sort}")
                self._values[constant,] = element

    def _element(self, symbol: Symbol, sort: str) -> int:
        """-1 if it is no element of that sort."""
        own, element = self._elements.get(symbol.name, ("", -1))
        return element if own == sort and not symbol.arity else -1

    def read(self, formulas: Iterable[Formula], written: Signature) -> None:
        with deep_recursion():
            literals = [literal for formula in formulas for literal in _literals(formula, True)]
        for literal in literals:
            is_equation = literal.atom[0] == EQUALITY
            symbol, *rest = (written.symbols[token] for token in literal.atom[is_equation:])
            number = self._numbers.get(symbol, -1)
            sorts = self._signature.type_of(number) if number > 0 else ()
            elements = [self._element(one, sort) for one, sort in zip_longest(rest, sorts[: len(rest)])]
            key = (number, *elements[: symbol.arity])
            value = elements[-1] if is_equation else int(literal.positive)
            if min(*key, value) < 0 or (is_equation and not literal.positive):
                raise ProofRejected(f"{show_literal(literal, written)} is no entry of the problem's tables")
            if self._values.setdefault(key, value) != value:
                raise ProofRejected(f"{show_literal(literal, written)} contradicts another entry")

    def interpretation(self, lists_false_atoms: bool) -> Interpretation:
        sizes, entries = self._sizes, Counter(key[0] for key in self._values)
        for (name, _, is_predicate), number in self._numbers.items():
            is_whole = entries[number] >= prod(sizes[sort] for sort in self._signature.type_of(number)[:-1])
            if not is_whole and (lists_false_atoms or not is_predicate):
                raise ProofRejected(f"the table of {name} is incomplete")
        values = {key: value for key, value in self._values.items() if value}
        return Interpretation(
            self._signature, max(sizes.values()), values, sizes if self._signature.sorts else {}
        )
