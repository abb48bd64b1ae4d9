"""What the outline keeps of a proof: each lemma, and the instances that it follows from."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from d2p.logic.clauses import Clause
from d2p.logic.terms import Literal, Origin
from d2p.proof.lemmas import Proof, Rewrite
from d2p.proof.outline.facts import Cited
from d2p.proof.tableau import Position

_BUILT_IN = ("reflexivity", "symmetry", "transitivity", "congruence")


class Claim(NamedTuple):
    literals: tuple[Literal, ...]
    uses: list[Cited]  # But for the axioms of equality.
    lemma: int
    rewrites: bool = False


def claims_of(proof: Proof) -> list[Claim]:
    claims, built_in = [], _built_in(proof)
    for number, lemma in enumerate(proof.lemmas):
        uses = [Cited(s.premise, s.literals, number) for s in lemma.steps if not isinstance(s, Rewrite)]
        rewrites = len(uses) < len(lemma.steps)
        uses += [Cited(step.clause, step.literals, number) for step in lemma.tableau if step.partner is None]
        claims.append(Claim(lemma.literals, [u for u in uses if u.premise not in built_in], number, rewrites))
    return claims


def subgoals_as_claims(proof: Proof) -> list[Claim]:
    """Of a tableau: each extension refutes its goal, given those literals of the path that it connects to."""
    steps = {step.goal: (number, step) for number, step in enumerate(proof.steps)}
    claims, built_in = list[Claim](), _built_in(proof)

    @cache
    def closed(goal: Position | None) -> tuple[list[Cited], list[Literal]]:
        """The claim that closes it, if it takes one, and the negations of what it needs of the path."""
        number, step = steps[goal]
        own = [proof.literal(goal).negated()] if goal else []
        if step.partner:
            return ([], [own[0].negated()]) if step.rule == "reduction" else closed(step.partner)
        below = [closed(Position(number, p)) for p in range(len(step.literals)) if p != step.entry]
        path = list({literal: None for _, needs in below for literal in needs if literal not in own})
        uses = [use for uses, _ in below for use in uses]
        uses += [Cited(step.clause, step.literals, 0)] * (step.clause not in built_in)
        claims.append(Claim((*path, *own), uses, 0))
        return [Cited(-len(claims), claims[-1].literals, 0)], path

    closed(None)
    return claims


class Simplifier:
    """Takes as true each defined atom that the translation asserts outright, so that it is never named."""

    def __init__(self, proof: Proof) -> None:
        form = proof.form
        units = [
            form.clauses[n].literals[0] for n in proof.clauses_used if len(form.clauses[n].literals) == 1
        ]
        self._true = {
            unit
            for unit in units
            if unit.positive
            and len(unit.atom) == 1
            and form.signature.origins[unit.atom[0]] is Origin.DEFINITION
            if any(
                unit.atom in certificate.definitions.values() for certificate in form.certificates.values()
            )
        }
        self._false = {unit.negated() for unit in self._true}
        self.form = replace(form, clauses=tuple(map(self._shortened, form.clauses))) if self._true else form

    def claim(self, claim: Claim) -> Claim:
        if not self._true:
            return claim
        uses = [self._shortened(use) for use in claim.uses if self._true.isdisjoint(use.literals)]
        return self._shortened(claim._replace(uses=uses))

    def _shortened[Clausal: (Claim, Cited, Clause)](self, clause: Clausal) -> Clausal:
        return clause._replace(literals=tuple([lit for lit in clause.literals if lit not in self._false]))


def _built_in(proof: Proof) -> set[int]:
    return {number for number in proof.clauses_used if proof.form.clauses[number].theory in _BUILT_IN}
