"""The combination lock as a TPTP problem: each goal offers two clauses, and only the code's proves it."""

from collections.abc import Sequence


def lock_axioms(code: Sequence[int]) -> list[str]:
    """The conjecture is `open0`. A wrong digit leads to a jammed goal, which fails only at the last dial."""
    axioms = []
    for dial, digit in enumerate(code):
        axioms += [f"{'open' if guess == digit else 'jammed'}{dial + 1} => open{dial}" for guess in (0, 1)]
        axioms += [f"jammed{dial + 1} => jammed{dial}"] * 2 * (dial > 0)
    return [*axioms, f"open{len(code)}"]


def lock_problem(code: Sequence[int]) -> str:
    lines = [f"fof(a{number}, axiom, {axiom})." for number, axiom in enumerate(lock_axioms(code), 1)]
    return "\n".join([*lines, "fof(goal, conjecture, open0).\n"])
