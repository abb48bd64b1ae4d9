"""An argument as a graph of facts, before it is put into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from d2p.logic.terms import Literal, Term


class Cited(NamedTuple):
    """An instance of a premise, as `Use` numbers them, and the lemma of the proof that uses it."""

    premise: int
    literals: tuple[Literal, ...]
    lemma: int


class Replacement(NamedTuple):
    position: int
    old: Term
    new: Term
    equation: Fact

    def applied(self, term: Term) -> Term:
        return term[: self.position] + self.new + term[self.position + len(self.old) :]


@dataclass(eq=False, slots=True)
class Fact:
    """A disjunction, mostly of one literal. With none, it ends an argument or a case.

    It follows by `rule` from its parents, or by `links` from its parent or from t = t, or from `cases`.
    With none of these it is assumed, or else it is a contradiction between its parents.
    """

    literals: tuple[Literal, ...]
    parents: Sequence[Fact] = ()
    rule: Cited | None = None
    links: Sequence[Replacement] = ()
    cases: Sequence[tuple[Fact, Fact]] = ()  # What each assumes, and its end.
    shows: bool = False  # Its rule denies what was to be shown.
    rests_on: int = field(default=0)  # A bit for each enclosing case whose assumption it needs.

    def __post_init__(self) -> None:
        if not self.cases:
            for ground in self.grounds():
                self.rests_on |= ground.rests_on

    def grounds(self) -> list[Fact]:
        return [*self.parents, *[link.equation for link in self.links], *[end for _, end in self.cases]]

    @property
    def is_assumed(self) -> bool:
        return bool(self.literals) and not (self.rule or self.links or self.parents)

    @property
    def is_chain(self) -> bool:
        return bool(self.links) and not self.parents


def in_order(end: Fact) -> Iterator[Fact]:
    """All that it rests on, each after its own grounds, and then itself."""
    seen, waiting = {end}, [(end, iter(end.grounds()))]
    while waiting:
        for ground in waiting[-1][1]:
            if ground not in seen:
                seen.add(ground)
                waiting.append((ground, iter(ground.grounds())))
                break
        else:
            yield waiting.pop()[0]


def consumers_in(end: Fact) -> dict[Fact, list[Fact]]:
    """For each fact in order, those that use it, once for each use."""
    consumers: dict[Fact, list[Fact]] = {}
    for fact in in_order(end):
        consumers[fact] = []
        for ground in fact.grounds():
            consumers[ground].append(fact)
    return consumers
