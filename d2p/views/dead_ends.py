"""Why a state offers no action, in a sentence."""

from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, State
from d2p.logic.notation import Notation
from d2p.logic.terms import Literal, subterm_ends

_MOST_RIVALS = 3


def why_stuck(matrix: Matrix, state: State, notation: Notation, goal_text: str | None = None) -> str:
    """`goal_text` is the current goal as the reader has met it, with its variables' names."""
    if not state.slots:
        return "No clause can start a proof: each has a positive literal, and none is from a conjecture."
    current = state.slots[0]
    goal, name = current.literal, goal_text or notation.literal(current.literal)
    path = [slot.literal for slot in state.slots if slot.role == Role.PATH]
    for sibling in state.goals:
        if sibling.depth == current.depth and sibling.literal in path:
            repeated = name if sibling is current else notation.literal(sibling.literal)
            return f"{repeated} is already on its own path, so this is going in a circle (regularity)."
    rivals = [(rival, "on the path") for rival in path if _opposes(rival, goal)]
    for clause in matrix.form.clauses:
        rivals += [
            (rival, f"in {notation.origin(clause)}") for rival in clause.literals if _opposes(rival, goal)
        ]
    if not rivals:
        predicate = notation.name(matrix.signature.symbols[goal.atom[0]].name)
        sign = "negated" if goal.positive else "unnegated"
        return f"Nothing connects with {name}: no clause holds {predicate} {sign}."
    reasons = [
        f"{notation.literal(rival)} {where} {_clash(goal, rival, notation)}"
        for rival, where in rivals[:_MOST_RIVALS]
    ]
    more = [f"{len(rivals) - _MOST_RIVALS} more fail too"] * (len(rivals) > _MOST_RIVALS)
    return f"Nothing unifies with the opposite of {name}: {'; '.join(reasons + more)}."


def _opposes(one: Literal, other: Literal) -> bool:
    return one.positive != other.positive and one.atom[0] == other.atom[0]


def _clash(goal: Literal, rival: Literal, notation: Notation) -> str:
    """The first place where the two have different symbols, for literals known not to unify."""
    signature = notation.signature
    goal_ends, rival_ends = (subterm_ends([signature.arity(t) for t in lit.atom]) for lit in (goal, rival))
    mine = theirs = 0
    while mine < len(goal.atom):
        wanted, found = goal.atom[mine], rival.atom[theirs]
        if min(wanted, found) < 0:
            mine, theirs = goal_ends[mine], rival_ends[theirs]
        elif wanted == found:
            mine, theirs = mine + 1, theirs + 1
        else:
            names = [notation.name(signature.symbols[symbol].name) for symbol in (found, wanted)]
            return "has {} where the goal has {}".format(*names)
    return "would need a variable to take two values, or to contain itself"
