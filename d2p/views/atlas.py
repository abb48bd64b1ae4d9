"""The latent space of several problems together: its points, their properties and their neighbours."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from d2p.engines.tableau.matrix import Matrix
from d2p.logic.notation import Notation, mentions
from d2p.logic.printing import show_literal
from d2p.logic.terms import Literal
from d2p.model.networks import Model
from d2p.model.world.encoded_batch import by_itself
from d2p.system.files import as_csv
from d2p.views.projection import nearest, principal_axes
from d2p.views.survey import Item, Survey, survey

_SIZE_BINS = (2, 4, 8, 12, 16, 24, 32, 40, 64, 128, 256, 1024)

PROPERTIES: dict[str, Callable[[Item, Matrix], str | float]] = {
    "predicate": lambda item, m: (
        m.signature.symbols[item.literals[0].atom[0]].name if item.literals else "none"
    ),
    "polarity": lambda item, _: "positive" if item.literals and item.literals[0].positive else "negative",
    "depth": lambda item, _: item.depth,
    "value": lambda item, _: item.value,
    "outcome": lambda item, _: item.outcome,
    "reconstruction error": lambda item, _: item.error,
    "problem": lambda _, matrix: matrix.form.problem.name,
}


class Atlas:
    """The items of one kind. The first survey's come first."""

    def __init__(self, surveys: Sequence[Survey], kind: str = "goals") -> None:
        self.surveys, self.kind = surveys, kind
        parts = [one.embedded[kind] for one in surveys]
        self.items = [item for part in parts for item in part.items]
        self.owners = [owner for owner, part in enumerate(parts) for _ in part.items]
        self.vectors = np.concatenate([part.vectors for part in parts])
        self._texts: dict[bool, list[str]] = {}
        self._columns: dict[str, list[str | float]] = {}

    @cached_property
    def points(self) -> np.ndarray:
        """[items, 2]: the first two principal components."""
        return principal_axes(self.vectors, 2).points

    def matrix_of(self, index: int) -> Matrix:
        return self.surveys[self.owners[index]].matrix

    def texts(self, tptp: bool = False) -> list[str]:
        if tptp not in self._texts:
            self._texts[tptp] = [self.text(index, tptp) for index in range(len(self.items))]
        return self._texts[tptp]

    def text(self, index: int, tptp: bool = False) -> str:
        notation, literals = Notation(self.matrix_of(index).signature, tptp), self.items[index].literals
        if self.kind == "actions":
            return notation.clause(literals)
        return notation.literal(literals[0]) + (f" and {len(literals) - 1} more" if literals[1:] else "")

    def whole_text(self, index: int) -> str:
        """In TPTP, with every literal and every symbol."""
        signature = self.matrix_of(index).signature
        between = " | " if self.kind == "actions" else "; "
        return between.join(show_literal(literal, signature) for literal in self.items[index].literals)

    @cached_property
    def _searched(self) -> list[str]:
        texts = []
        for index, item in enumerate(self.items):
            notation = Notation(self.matrix_of(index).signature)
            texts.append(
                f"{self.whole_text(index)}\n{notation.sign('|').join(map(notation.literal, item.literals))}"
            )
        return texts

    def mentioning(self, wanted: str) -> list[int]:
        """The items with that text in any of their literals, in either notation."""
        return [index for index, text in enumerate(self._searched) if mentions(text, wanted)]

    def column(self, name: str) -> list[str | float]:
        """One of PROPERTIES, for every item."""
        if name not in self._columns:
            self._columns[name] = [
                PROPERTIES[name](item, self.matrix_of(i)) for i, item in enumerate(self.items)
            ]
        return self._columns[name]

    def as_csv(self, indices: Sequence[int], points: np.ndarray) -> str:
        """These items with their properties, their places in `points`, and their vectors."""
        axes, width = "xyz"[: points.shape[1]], self.vectors.shape[1]
        rows: list[list[object]] = [[self.kind[:-1], *PROPERTIES, *axes, *[f"v{n}" for n in range(width)]]]
        for index in indices:
            properties = [read(self.items[index], self.matrix_of(index)) for read in PROPERTIES.values()]
            rows.append([self.whole_text(index), *properties, *points[index], *self.vectors[index]])
        return as_csv(rows)

    def neighbours(self, index: int, count: int = 6) -> list[tuple[int, float]]:
        """By distance in the latent space itself, not in a projection."""
        return [pair for pair in nearest(self.vectors, self.vectors[index], count + 1) if pair[0] != index][
            :count
        ]


def map_goals(model: Model, matrices: Sequence[Matrix]) -> Atlas:
    """The distinct goals met in each problem's proof, failed attempts and a random rollout."""
    return Atlas([survey(model, matrix) for matrix in matrices])


class Accuracy(NamedTuple):
    sizes: str
    samples: int
    shares: dict[str, float]


def accuracy_by_length(surveys: Sequence[Survey]) -> list[Accuracy]:
    """The share of goals decoded exactly, by their number of tokens."""
    return _binned(
        (
            len(item.literals[0].atom),
            {"from its latents": item.decoded == item.literals, "from its summary": item.error == 0},
        )
        for one in surveys
        for item in one.embedded["goals"].items
    )


def accuracy_by_state_size(surveys: Sequence[Survey]) -> list[Accuracy]:
    """The share of a state's literals decoded exactly, by their number."""

    def share(item: Item, decoded: Iterable[Literal]) -> float:
        pairs = zip(item.literals, decoded, strict=True)
        return fmean([by_itself(real) == by_itself(read) for real, read in pairs])

    return _binned(
        (
            size,
            {
                "from token latents": share(item, item.decoded),
                "from the state's latent": share(item, item.from_state),
            },
        )
        for one in surveys
        for item in one.embedded["states"].items
        if (size := len(item.from_state))
    )


def _binned(observations: Iterable[tuple[int, dict[str, float]]]) -> list[Accuracy]:
    bins: dict[int, list[dict[str, float]]] = defaultdict(list)
    for size, shares in observations:
        bins[bisect_left(_SIZE_BINS, size)].append(shares)
    return [
        Accuracy(
            f"{_SIZE_BINS[index - 1] + 1 if index else 1}–{_SIZE_BINS[index]}",
            len(seen),
            {name: sum(shares[name] for shares in seen) / len(seen) for name in seen[0]},
        )
        for index, seen in sorted(bins.items())
    ]
