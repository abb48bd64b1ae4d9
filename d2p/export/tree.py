"""A small tableau as a tree of literals, laid out for the formats that draw one."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.from_lemmas import proof_as_actions
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.notation import Notation, printable
from d2p.logic.terms import Literal
from d2p.proof.lemmas import Proof
from d2p.proof.tableau import Position

# In pixels, for a typewriter font of size 14.
CHARACTER, LINE, MARGIN = 8.5, 17, 24
_GAP, _COLUMNS, _LARGEST = 44, 24, 1_600
_MOST_STEPS = 60

Point = tuple[float, float]


@dataclass(eq=False)
class Twig:
    literal: Literal | None  # The root has none.
    depth: int
    children: list[Twig] = field(default_factory=list)
    rule: str = ""  # For a leaf: the rule that closed it, and the literal that it was closed against.
    partner: Twig | None = None

    def walk(self) -> Iterator[Twig]:
        """Parents first, from left to right."""
        waiting = [self]
        while waiting:
            yield (twig := waiting.pop())
            waiting += reversed(twig.children)


def tree_of(proof: Proof) -> Twig:
    twigs: dict[Position | None, Twig] = {None: Twig(None, 0)}
    for number, step in enumerate(proof.steps):
        goal = twigs[step.goal]
        goal.children = [Twig(literal, goal.depth + 1) for literal in step.literals]
        twigs |= {Position(number, place): child for place, child in enumerate(goal.children)}
        if step.rule != "start":
            leaf, partner = (goal, twigs[step.partner]) if step.partner else (goal.children[step.entry], goal)
            leaf.rule, leaf.partner = step.rule, partner
    return twigs[None]


class Drawing(NamedTuple):
    """y grows downwards, and a text's point is the middle of its baseline."""

    size: Point
    texts: list[tuple[Point, str]]
    edges: list[tuple[Point, Point]]
    closures: list[tuple[Point, str]]  # Below each leaf, with its rule.
    arcs: list[tuple[Point, Point, Point, str]]  # From a leaf, bent towards a point, to its partner.


def small_tableau(proof: Proof, most_steps: int) -> tuple[Matrix, list[int]] | None:
    """The whole proof as the actions of one tableau."""
    if proof.size > most_steps:
        return None
    actions = proof_as_actions(matrix := Matrix(proof.form), proof)
    return (matrix, actions) if actions and len(actions) <= most_steps else None


def drawing_of(proof: Proof, tptp: bool = False) -> Drawing | None:
    """None if the tableau is too large to read on one page."""
    tableau = None if proof.steps else small_tableau(proof, _MOST_STEPS)
    proof = checked_proof(*tableau) if tableau else proof
    if not 0 < len(proof.steps) <= _MOST_STEPS:
        return None
    notation, twigs = Notation(proof.form.signature, tptp), list(tree_of(proof).walk())
    texts = {t: printable(notation.literal(t.literal)) if t.literal else "●" for t in twigs}
    lines = {twig: textwrap.wrap(text, _COLUMNS) for twig, text in texts.items()}
    widths, lefts = dict[Twig, float](), {twigs[0]: float(MARGIN)}
    for twig in reversed(twigs):
        own = max(len(twig.rule) * (twig.rule != "extension"), *map(len, lines[twig])) * CHARACTER + MARGIN
        widths[twig] = max(own, sum(widths[child] for child in twig.children))
    for twig in twigs:
        left = lefts[twig] + (widths[twig] - sum(widths[child] for child in twig.children)) / 2
        for child in twig.children:
            lefts[child], left = left, left + widths[child]
    level = _GAP + LINE * max(map(len, lines.values()))
    places = {t: (lefts[t] + widths[t] / 2, float(MARGIN + t.depth * level)) for t in twigs}
    size = widths[twigs[0]] + 2 * MARGIN, max(y for _, y in places.values()) + level
    return _drawn(size, places, lines) if max(size) <= _LARGEST else None


def _drawn(size: Point, places: dict[Twig, Point], lines: dict[Twig, list[str]]) -> Drawing:
    drawing = Drawing(size, [], [], [], [])
    for twig, (x, y) in places.items():
        bottom = y + LINE * len(lines[twig]) + 4
        drawing.edges.extend(((x, bottom), places[child]) for child in twig.children)
        drawing.texts.extend(((x, y + LINE * row - 2), line) for row, line in enumerate(lines[twig], 1))
        if twig.partner:
            drawing.closures.append(((x, bottom + 11), twig.rule))
        if twig.partner and twig.rule != "extension":
            start, end = [
                (places[one][0] - len(lines[one][0]) * CHARACTER / 2 - 3, places[one][1] + LINE / 2)
                for one in (twig, twig.partner)
            ]
            bend = max(0, min(start[0], end[0]) - _GAP), (start[1] + end[1]) / 2
            drawing.arcs.append((start, bend, end, twig.rule))
    return drawing


def closure_mark(rule: str) -> str:
    return "×" if rule == "extension" else f"× {rule}"
