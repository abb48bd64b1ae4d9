"""A proof as JSON, and back. Steps, places, positions, clauses and lemmas count from 1."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from d2p.logic.formulas import deep_recursion
from d2p.logic.printing import show_literal
from d2p.logic.problem import Problem
from d2p.logic.terms import EQUALITY, Literal, sides_of
from d2p.proof.lemmas import Lemma, Link, Proof, Rewrite, Use
from d2p.proof.literal_reader import LiteralReader, form_named
from d2p.proof.steering import steering_of
from d2p.proof.tableau import Position, Step

FORMAT_VERSION = 3

Json = dict[str, Any]


def format_version(proof: Proof) -> int:
    """The earliest that can hold it: version 2 added the rule reuse, and version 3 lemmas."""
    if not proof.steps:
        return 3
    return 2 if any(step.rule == "reuse" for step in proof.steps) else 1


def printed_as_json(proof: Proof) -> str:
    """The least that `d2p check` reads."""
    return json.dumps({"status": proof.status, "proof": proof_as_json(proof)})


def proof_as_json(proof: Proof) -> Json:
    steering = steering_as_json(proof.form.problem)
    return part_as_json(proof) | ({"steering": steering} if steering else {})


def steering_as_json(problem: Problem) -> Json:
    """Empty, for a problem that nobody has steered."""
    steered = steering_of(problem)
    lemmas = [{"formula": one.text, "proof": part_as_json(one.proof)} for one in steered.proposed]
    written = {"switched_off": list(steered.off), "lemmas": lemmas, "proves_only": steered.aim}
    return {key: value for key, value in written.items() if value}


def part_as_json(proof: Proof) -> Json:
    """Without the proofs of proposed lemmas."""
    show = cache(partial(show_literal, signature=proof.form.signature))
    written = {
        "format_version": format_version(proof),
        "translation": proof.form.translation,
        "axioms_used": proof.axioms_used,
    }
    if proof.steps:
        return written | {"steps": [_tableau_step(proof, step, show) for step in proof.steps]}
    lemmas = [
        {
            "literals": list(map(show, lemma.literals)),
            "steps": [_lemma_step(proof, step, show) for step in lemma.steps],
        }
        for lemma in proof.lemmas
    ]
    return written | {"lemmas": lemmas}


def _tableau_step(proof: Proof, step: Step, show: Callable[[Literal], str]) -> Json:
    written: Json = {"rule": step.rule}
    for name, position in (("goal", step.goal), ("partner", step.partner)):
        if position is not None:
            written[name] = [position.step + 1, position.place + 1]
    if step.partner is None:
        written["clause"], written["source"] = (step.clause + 1, proof.form.clauses[step.clause].label)
        written["literals"] = list(map(show, step.literals))
    if step.rule == "extension":
        written["entry"] = step.entry + 1
    return written


def _lemma_step(proof: Proof, step: Use | Rewrite, show: Callable[[Literal], str]) -> Json:
    if isinstance(step, Rewrite):
        links = [
            {"position": position + 1, "by": show(Literal(True, (EQUALITY, *old, *new)))}
            for position, old, new in step.links
        ]
        return {"rule": "rewrite", "start": show(step.start), "links": links}
    premise = {"clause": step.premise + 1} if step.premise >= 0 else {"lemma": -step.premise}
    written: Json = {"rule": "use", **premise, "gives": step.gives + 1 if step.literals else 0}
    if step.literals != proof.premise(step.premise):
        written["literals"] = list(map(show, step.literals))
    return written


def proof_from_json(problem: Problem, written: Json) -> Proof:
    """Not yet checked."""
    form = form_named(problem, written["translation"])
    read = LiteralReader(form.signature).literal

    def position(pair: list[int] | None) -> Position | None:
        return None if pair is None else Position(pair[0] - 1, pair[1] - 1)

    def tableau_step(step: Json) -> Step:
        literals = tuple(map(read, step.get("literals", ())))
        clause, entry = step.get("clause", 0) - 1, step.get("entry", 0) - 1
        return Step(
            step["rule"], position(step.get("goal")), clause, literals, entry, position(step.get("partner"))
        )

    def lemma_step(step: Json) -> Use | Rewrite:
        if step["rule"] == "rewrite":
            links = [
                Link(link["position"] - 1, *sides_of(read(link["by"]).atom, form.signature))
                for link in step["links"]
            ]
            return Rewrite(read(step["start"]), tuple(links))
        premise = step["clause"] - 1 if "clause" in step else -step["lemma"]
        general = (form.clauses[premise] if premise >= 0 else lemmas[~premise]).literals
        literals = tuple(map(read, step["literals"])) if "literals" in step else general
        return Use(premise, literals, step["gives"] - 1)

    with deep_recursion():
        if "lemmas" not in written:
            return Proof.of_tableau(form, map(tableau_step, written["steps"]))
        lemmas: list[Lemma] = []
        for lemma in written["lemmas"]:
            lemmas.append(Lemma(tuple(map(read, lemma["literals"])), tuple(map(lemma_step, lemma["steps"]))))
    return Proof(form, tuple(lemmas))
