"""Seeded families of true statements, graded from trivial to hard, for training with no download."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from d2p.data.locks import lock_axioms

GRADES = 6
_DRAWS_BEFORE_REPEATING = 50

_ARITHMETIC = {
    "sum": ["![Y]: sum(zero,Y,Y)", "![X,Y,Z]: (sum(X,Y,Z) => sum(s(X),Y,s(Z)))"],
    "product": [
        "![Y]: product(zero,Y,zero)",
        "![X,Y,Z,W]: ((product(X,Y,Z) & sum(Y,Z,W)) => product(s(X),Y,W))",
    ],
    "less": ["![Y]: less(zero,s(Y))", "![X,Y]: (less(X,Y) => less(s(X),s(Y)))"],
    "parity": ["even(zero)", "![X]: (even(X) <=> ~even(s(X)))"],
    "plus": ["![X]: plus(X,zero) = X", "![X,Y]: plus(X,s(Y)) = s(plus(X,Y))"],
}
_SUBSET = "![A,B]: (subset(A,B) <=> ![X]: (in(X,A) => in(X,B)))"
_SAME = "![A,B]: (same(A,B) <=> (subset(A,B) & subset(B,A)))"
_OPERATIONS: dict[str, tuple[str, Callable[[int, int], int]]] = {
    "union": ("in(X,A) | in(X,B)", lambda a, b: a | b),
    "meet": ("in(X,A) & in(X,B)", lambda a, b: a & b),
    "minus": ("in(X,A) & ~in(X,B)", lambda a, b: a & ~b),
}
# A set is the regions that it covers in a Venn diagram of three, one bit a region.
_REGIONS = {"a": 0b11110000, "b": 0b11001100, "c": 0b10101010}


class Generated(NamedTuple):
    axioms: list[str]
    conjecture: str


def _numeral(value: int) -> str:
    return "s(" * value + "zero" + ")" * value


def arithmetic(rng: Random, grade: int) -> Generated:
    x, y = rng.randint(0, 2 * grade), rng.randint(0, 2 * grade)
    small, other = rng.randint(1, grade), rng.randint(0, grade)
    a, b, total = _numeral(x), _numeral(y), _numeral(x + y)
    times = _numeral(small * other)
    parity = "~" * ((x + y) % 2)
    theories, conjecture = rng.choice(
        [
            (["sum"], f"sum({a},{b},{total})"),
            (["sum"], f"?[X]: sum(X,{b},{total})"),
            (["sum", "product"], f"product({_numeral(small)},{_numeral(other)},{times})"),
            (["sum", "product"], f"?[X]: product({_numeral(small)},X,{times})"),
            (["sum", "less"], f"?[Z]: (sum({a},s({b}),Z) & less({a},Z))"),
            (["sum", "parity"], f"?[Z]: (sum({a},{b},Z) & {parity}even(Z))"),
            (["plus"], f"plus({a},{_numeral(small)}) = {_numeral(x + small)}"),
        ]
    )
    return Generated([axiom for theory in theories for axiom in _ARITHMETIC[theory]], conjecture)


def _set_expression(rng: Random, operations: int) -> tuple[str, int]:
    if operations == 0:
        return rng.choice(list(_REGIONS.items()))
    on_left = rng.randrange(operations)
    left, right = _set_expression(rng, on_left), _set_expression(rng, operations - 1 - on_left)
    name = rng.choice(list(_OPERATIONS))
    return f"{name}({left[0]},{right[0]})", _OPERATIONS[name][1](left[1], right[1])


def set_identity(rng: Random, grade: int) -> Generated:
    """Draws two expressions until the Venn diagram shows one inside the other."""
    while True:
        on_left = rng.randint(0, grade + 1)
        (left, inner), (right, outer) = (_set_expression(rng, n) for n in (on_left, grade + 1 - on_left))
        if left != right and inner and not inner & ~outer:
            break
    conjecture = f"{'same' if inner == outer else 'subset'}({left},{right})"
    axioms = [_SUBSET, _SAME] if inner == outer else [_SUBSET]
    axioms += [
        f"![A,B,X]: (in(X,{name}(A,B)) <=> ({meaning}))"
        for name, (meaning, _) in _OPERATIONS.items()
        if name in conjecture
    ]
    return Generated(axioms, conjecture)


def lock(rng: Random, grade: int) -> Generated:
    """Four dials a grade."""
    return Generated(lock_axioms(rng.choices((0, 1), k=4 * grade)), "open0")


FAMILIES = {"arithmetic": arithmetic, "sets": set_identity, "lock": lock}


def generate(family: str, count: int, seed: int) -> Iterator[tuple[str, str]]:
    """Names and TPTP texts. The grades take turns; a problem repeats only when few are left."""
    rng, seen = Random(f"{family} {seed}"), set[tuple[str, ...]]()
    for index in range(count):
        grade = index % GRADES + 1
        for _ in range(_DRAWS_BEFORE_REPEATING):
            axioms, conjecture = FAMILIES[family](rng, grade)
            if (conjecture, *axioms) not in seen:
                break
        seen.add((conjecture, *axioms))
        lines = [f"% {family}, grade {grade} of {GRADES}, seed {seed}"]
        lines += [f"fof(a{number}, axiom, {axiom})." for number, axiom in enumerate(axioms, 1)]
        lines.append(f"fof(goal, conjecture, {conjecture}).\n")
        yield f"{family}_{seed}_{index:04}_grade{grade}", "\n".join(lines)


def write_generated(family: str, count: int, seed: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in generate(family, count, seed):
        (folder / f"{name}.p").write_text(text, "utf-8")
