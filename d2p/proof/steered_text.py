"""A steered problem's proof as it is printed: each lemma's own proof, and then the conjecture's."""

import re
from collections.abc import Callable
from typing import NamedTuple

from d2p.logic.scanner import tokens_of
from d2p.proof.lemmas import Proof
from d2p.proof.steering import steering_of

_OFF, _LEMMA, _LAST = "% Switched off: ", "% Proposed lemma: ", "% With the proposed lemmas:"
_AIM = "% This proves only the proposed lemma: "
_HEADING = re.compile(rf"^(?:{_LEMMA}|{_LAST})(.*?)\r?$", re.MULTILINE)


class Parts(NamedTuple):
    off: list[str]
    lemmas: list[tuple[str, str]]  # Each as it was proposed, and its proof.
    aim: str
    last: str


def in_parts(proof: Proof, write: Callable[[Proof], str]) -> str:
    """Of a problem that nobody has steered, just what `write` gives."""
    problem = steering_of(proof.form.problem)
    lines = [_OFF + ", ".join(problem.off)] * bool(problem.off) + [_AIM + problem.aim] * bool(problem.aim)
    for lemma in problem.proposed:
        lines += [_LEMMA + lemma.text, write(lemma.proof)]
    return "\n".join([*lines, *[_LAST] * bool(problem.proposed), write(proof)])


def parts_of(text: str) -> Parts:
    """Nothing here is trusted."""
    head, *rest = _HEADING.split(text)
    off, aim = (re.search(rf"^{lead}(.*)", head, re.MULTILINE) for lead in (_OFF, _AIM))
    if rest and tokens_of(head):
        raise ValueError("a formula comes before the first lemma")
    *lemmas, (_, last) = list(zip(rest[::2], rest[1::2], strict=True)) or [("", head)]
    return Parts(tokens_of(off[1])[::2] if off else [], lemmas, aim[1].strip() if aim else "", last)
