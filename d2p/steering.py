"""Proving again, with axioms switched off or with lemmas of one's own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from d2p.errors import InputError
from d2p.logic.problem import Problem
from d2p.logic.scanner import Note
from d2p.proof.steering import SteeredProblem, steering_of, switched_off
from d2p.prover import Result, prove

Search = Callable[[Problem], Result]
_HAS_MODEL = {
    "CounterSatisfiable": "it does not follow from the axioms that are on, but may from all",
    "Satisfiable": "the formulas that are on are consistent, but all together may not be",
}


def steer(
    problem: Problem, *, without: Iterable[str] = (), lemmas: Iterable[str] = (), **options: Any
) -> Result:
    """Proves each lemma in turn, and then the conjecture. `options` are `prove`'s, for each search.

    A lemma that is not proved is left out, and the result's notes say so.
    """
    if not isinstance(problem, Problem):
        raise InputError("steer takes a problem, not its path: read it with d2p.load")
    if isinstance(without, str) or isinstance(lemmas, str):
        raise InputError("without and lemmas are lists, also of one name or one formula")
    return steered_attempt(problem, without, list(lemmas), partial(prove, **options))


def steered_attempt(
    problem: Problem, without: Iterable[str], lemmas: Sequence[str], search: Search
) -> Result:
    steered, tries = with_lemmas(switched_off(problem, without), lemmas, search)
    result = on_the_whole(search(steered), steered)
    left_out = [
        Note(f"the lemma “{text}” is left out: {why_unproved(tried)}", (0, 0))
        for text, tried in zip(lemmas, tries, strict=True)
        if not tried.proof
    ]
    return replace(
        result,
        inferences=sum(one.inferences for one in (*tries, result)),
        seconds=sum(one.seconds for one in (*tries, result)),
        notes=(*result.notes, *left_out),
    )


def with_lemmas(
    problem: SteeredProblem, lemmas: Sequence[str], search: Search
) -> tuple[SteeredProblem, list[Result]]:
    """The problem with those that are proved, and how each one's search came out."""
    for text in lemmas[1:]:  # So that a slip in the last costs no search.
        problem.aimed_at(text)
    tries = []
    for text in lemmas:
        tries.append(tried := on_the_whole(search(aimed := problem.aimed_at(text)), aimed))
        problem = problem.with_lemma(tried.proof) if tried.proof else problem
    return problem, tries


def on_the_whole(result: Result, problem: Problem) -> Result:
    """A proof from some axioms is a proof from all. A model of some says nothing of the others."""
    if result.status not in _HAS_MODEL or not steering_of(problem).off:
        return result
    return replace(result, status="GaveUp", reason=_HAS_MODEL[result.status])


def why_unproved(tried: Result) -> str:
    if tried.status == "CounterSatisfiable":
        return "it does not follow from the axioms"
    return tried.reason or f"no proof of it was found within the limits ({tried.status})"
