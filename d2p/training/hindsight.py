"""Hindsight: whatever a failed search derived is a theorem, and makes a problem that can be solved.

clauses S, from which C was derived   ⟶   S, and the goal ¬C with new constants for its variables
"""

import zlib
from itertools import count

import numpy as np

from d2p.engines.interface import Trace
from d2p.engines.records import NONE, Ints
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.clauses import form_of_clauses
from d2p.logic.equality import EQUALITY_AXIOMS
from d2p.logic.terms import Literal, Origin

_CANDIDATES_PER_GOAL, _MOST_LITERALS, _FEWEST_ANCESTORS = 80, 4, 6
_HELD_OUT_EVERY = 5

Goal = tuple[Literal, ...]


def problems_in_hindsight(
    trace: Trace, most: int, rng: np.random.Generator, held_out: bool = False
) -> list[Matrix]:
    """Of short clauses with long derivations. A clause is either always held out, or never."""
    if trace.literals is None or trace.premises is None:
        return []
    derived, merits = np.flatnonzero(trace.premises[:, 0] != NONE), dict[Goal, float]()
    draws = _CANDIDATES_PER_GOAL * most * (_HELD_OUT_EVERY if held_out else 1)
    for row in rng.permutation(derived)[:draws].tolist():
        goal = trace.literals(row)
        is_wanted = 0 < len(goal) <= _MOST_LITERALS and _is_held_out(goal) == held_out
        if is_wanted and (ancestors := _ancestors(trace.premises, row)) >= _FEWEST_ANCESTORS:
            merits[goal] = ancestors / sum(len(atom) for _, atom in goal) ** 0.5
    return [_with_goal(trace.matrix, goal) for goal in sorted(merits, key=lambda goal: -merits[goal])[:most]]


def _is_held_out(goal: Goal) -> bool:
    """By its symbols, so that their order and the variables' numbers make no difference."""
    symbols = sorted(max(token, -1) for _, atom in goal for token in atom)
    return zlib.crc32(str(symbols).encode()) % _HELD_OUT_EVERY == 0


def _ancestors(premises: Ints, row: int) -> int:
    seen, waiting = {NONE}, [row]
    while waiting:
        if (row := waiting.pop()) not in seen:
            seen.add(row)
            waiting += premises[row].tolist()
    return len(seen) - 2


def _with_goal(matrix: Matrix, goal: Goal) -> Matrix:
    """The old goal's clauses stay, as hypotheses, since the derivation may rest on them."""
    signature, serials = matrix.signature.copy(), count(1)
    variables = dict.fromkeys(token for _, atom in goal for token in atom if token < 0)
    constants = {variable: signature.invent(Origin.SKOLEM, 0, next(serials)) for variable in variables}
    denials = [Literal(not sign, tuple([constants.get(t, t) for t in atom])) for sign, atom in goal]
    named = [(f"goal_{place}", True, (literal,)) for place, literal in enumerate(denials, 1)]
    own = [clause for clause in matrix.form.clauses if clause.theory not in EQUALITY_AXIOMS]
    return Matrix(
        form_of_clauses(
            "hindsight", named + [(c.label, c.is_from_conjecture, c.literals) for c in own], signature
        )
    )
