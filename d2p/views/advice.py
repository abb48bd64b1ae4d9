"""Slips that leave a small problem well formed, but make it ask something other than was meant."""

from collections import Counter
from difflib import get_close_matches

from d2p.logic.notation import Notation
from d2p.logic.problem import Problem
from d2p.logic.scanner import tokens_of
from d2p.prover import prove

_MOST_FORMULAS, _MOST_CHARACTERS = 60, 20_000
_INFERENCES, _SECONDS = 5_000, 0.5


def _is_small(problem: Problem) -> bool:
    statements = problem.statements
    return len(statements) <= _MOST_FORMULAS and sum(len(s.text) for s in statements) <= _MOST_CHARACTERS


def likely_typos(problem: Problem) -> list[str]:
    """A symbol that occurs once and is spelled nearly like another, or a name with two arities."""
    if not _is_small(problem):
        return []
    spelled = Notation(problem.signature).name
    names = Counter(spelled(symbol.name) for symbol in problem.signature.symbols[1:])
    uses = Counter(spelled(token) for statement in problem.statements for token in tokens_of(statement.text))
    # Minus is meant to have two.
    slips = [f"{name} is used in {n} different ways." for name, n in names.items() if n > 1 + (name == "-")]
    for name in [*names]:
        # Names that differ in a number, such as p1 and p2, are meant to.
        others = [other for other in names if other.rstrip("0123456789") != name.rstrip("0123456789")]
        if uses[name] == 1 and (alike := get_close_matches(name, others, 1, 0.85)):
            slips.append(f"{name} occurs only once: is it the same as {alike[0]}?")
            del names[name]  # Or the other would be asked about too.
    return slips


def contradictory_axioms(problem: Problem) -> list[str]:
    """The names of some axioms that contradict each other, if a short search finds any."""
    axioms = tuple(s for s in problem.statements if not s.states_the_goal)
    if not (axioms and problem.conjectures and _is_small(problem)):
        return []
    alone = Problem(problem.name, axioms, problem.signature)
    proof = prove(alone, planner="unguided", inferences=_INFERENCES, time=_SECONDS).proof
    return list(map(Notation(problem.signature).label, proof.axioms_used)) if proof else []
