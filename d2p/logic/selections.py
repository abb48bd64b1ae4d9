"""Some of a problem's formulas, as a problem of their own. A proof from them is a proof of the whole.

A translation such as standard_of_3_17 is the standard one of the third and the seventeenth statement,
with all the conjectures. So a saved proof says which formulas it was found on, however they were chosen.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from d2p.budget import Budget
from d2p.logic.problem import CONJECTURE_ROLES, Problem, parse_tptp

_OF_SELECTION = re.compile(r"(\w+?)_of((?:_[0-9]{1,9})+)")


def on_selection(translation: str, places: Iterable[int]) -> str:
    return f"{translation}_of" + "".join(f"_{place + 1}" for place in sorted(places))


def without_selection(translation: str) -> str:
    named = _OF_SELECTION.fullmatch(translation)
    return named[1] if named else translation


def selected(problem: Problem, translation: str, budget: Budget) -> Problem:
    """The formulas are read again, so that the selection has only their symbols."""
    if not (named := _OF_SELECTION.fullmatch(translation)) or problem.selection == named[2]:
        return problem
    numbers = set(map(int, named[2].split("_")[1:]))
    chosen = problem.with_declarations(
        [s for n, s in enumerate(problem.statements, 1) if n in numbers or s.role in CONJECTURE_ROLES]
    )
    part = parse_tptp("\n".join(map(repr, chosen)), problem.file, None, budget)
    part.signature.spelling = problem.signature.spelling
    part.signature.reserve_names_of(problem.signature)
    statements = [replace(old, formula=new.formula) for old, new in zip(chosen, part.statements, strict=True)]
    return replace(
        problem,
        statements=tuple(statements),
        signature=part.signature,
        declarations=part.declarations,
        selection=named[2],
    )
