"""E proves again, from its parents alone, each step that a printed derivation calls a consequence."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from d2p.logic.scanner import tokens_of
from d2p.measure.peer_input import with_objects_for_numerals
from d2p.measure.peers import E, PeerInput
from d2p.measure.results import PROVED
from d2p.output import format_result
from d2p.proof.derivation_reader import AnnotatedFormula, annotated_formulas
from d2p.prover import prove

# The first proves nearly every step at once, but is weak where a large formula is stated again.
_E_OPTIONS = (("--auto",), (), ("--auto", "--definitional-cnf=2"), ("--definitional-cnf=2",))


class Obligation(NamedTuple):
    name: str
    kind: str  # thm, cth, esa or tautology; or typed, which has no problem.
    problem: str


def obligations(derivation: str) -> Iterator[Obligation]:
    """As GDV has them. A cth step's negation follows from its parents, and an esa step's parent from it.

    A step from a typed formula is only named: guards replace its sorts, so neither follows from the other.
    """
    closed, typed = dict[str, str](), set[str]()
    for formula in annotated_formulas(derivation):
        if formula.language in ("tff", "tcf"):
            typed.add(formula.name)
        closed[formula.name] = text = _closed(formula)
        if formula.source[:3] == ["introduced", "(", "tautology"]:
            yield Obligation(formula.name, "tautology", _problem([], text))
        elif status := re.match(r"inference\(\w+,\[status\((\w+)\)", "".join(formula.source)):
            last_list = len(formula.source) - formula.source[::-1].index("[")
            names = formula.source[last_list:-2:2]
            if typed.intersection(names) or "sorts(guards)" in "".join(formula.source):
                yield Obligation(formula.name, "typed", "")
                continue
            parents = [closed[name] for name in names]
            axioms, goal = {
                "thm": (parents, text),
                "cth": (parents, f"~{text}"),
                "esa": ([text], parents[0]),
            }[status[1]]
            yield Obligation(formula.name, status[1], _problem(axioms, goal))


def _closed(formula: AnnotatedFormula) -> str:
    free = dict.fromkeys(t for t in formula.formula if t[0].isupper() and formula.language == "cnf")
    text = f"({with_objects_for_numerals(formula.formula)})"
    return f"(![{','.join(free)}]: {text})" if free else text


def _problem(axioms: list[str], goal: str) -> str:
    lines = [f"fof(parent{number}, axiom, {axiom})." for number, axiom in enumerate(axioms)]
    return "\n".join([*lines, f"fof(step, conjecture, {goal})."])


def step_status(problem: str, seconds: float) -> str:
    """E's first verdict, with each of its options in turn, or else its proof without the laws of equality."""
    for options in _E_OPTIONS:
        status = E.status(PeerInput(problem), seconds, options)
        if status not in ("Timeout", "ResourceOut", "GaveUp"):
            return status
        if (status := E.status(PeerInput(without_equality(problem)), seconds, options)) in PROVED:
            return status
    return "Timeout"


def without_equality(problem: str) -> str:
    """With = as a predicate like any other. What follows so, follows."""
    tokens = tokens_of(problem)
    for sign in [place for place, token in enumerate(tokens) if token in ("=", "!=")]:
        first = _matching(tokens, sign - 1, -1) - 1 if tokens[sign - 1] == ")" else sign - 1
        last = _matching(tokens, sign + 2, 1) if tokens[sign + 2] == "(" else sign + 1
        tokens[first] = f"{'~' * (tokens[sign] == '!=')}'are equal'({tokens[first]}"
        tokens[sign], tokens[last] = ",", f"{tokens[last]})"
    return " ".join(tokens)


def _matching(tokens: list[str], place: int, direction: int) -> int:
    depth = 0
    while depth := depth + (tokens[place] == "(") - (tokens[place] == ")"):
        place += direction
    return place


def reprove(
    problems: dict[str, Path], proofs: int, seconds: float, step_seconds: float, model: str | None
) -> dict[str, Any]:
    """Of the first `proofs` problems that D2P proves in `seconds` each."""
    counts, failures, status_of = Counter[str](), [], cache(step_status)
    for name, file in problems.items():
        if counts["proofs"] == proofs:
            break
        if (result := prove(file, time=seconds, model=model)).proof:
            counts.update(["proofs", "tableaux" if result.proof.steps else "proofs by lemmas"])
            for step, kind, problem in obligations(format_result(result)):
                counts[f"{kind} steps" if problem else "steps from typed formulas, left out"] += 1
                if problem and (status := status_of(problem, step_seconds)) not in PROVED:
                    failures.append(f"{name}, {step} ({kind}): {status}")
    return dict(sorted(counts.items())) | {"failures": failures}
