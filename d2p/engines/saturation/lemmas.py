"""From the log to lemmas: one for each active clause that the empty one comes from.

A clause was made from premises, and then simplified. Its lemma supposes it false, and undoes that in reverse.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from d2p.budget import Budget
from d2p.engines.saturation.log import HEADER, LINK, LITERAL, NAMES, USE
from d2p.engines.saturation.state import NEGATIVE, POSITIVE, Saturation
from d2p.logic.terms import Literal, Signature, Term, term_end
from d2p.proof.lemmas import Lemma, Link, Rewrite, Use

Entry = tuple[int, int, int, Term]


def guard_of(state: Saturation, clause: int) -> list[int]:
    """Its bits."""
    return np.flatnonzero(np.unpackbits(state["guards"][clause].view(np.uint8), bitorder="little")).tolist()


class Derivation:
    """`inputs` are the numbers, in the clausal form, of the first clauses."""

    def __init__(self, state: Saturation, inputs: Sequence[int], signature: Signature) -> None:
        self._state, self._inputs, self._signature = state, inputs, signature
        self.lemmas: list[Lemma] = []
        # For each clause, its premise in the proof and its guard. A split literal is its own, and needs none.
        self.premises: dict[int, tuple[int, tuple[Literal, ...]] | None] = {}

    def derive(self, clauses: Sequence[int], budget: Budget) -> None:
        """Adds the lemmas for these clauses, and for all that they rest on."""
        logs, waiting = dict[int, list[Entry]](), list(clauses)
        while waiting:
            budget.check_time()
            if (clause := waiting.pop()) < len(self._inputs):
                self.premises[clause] = self._inputs[clause], ()
            elif clause not in logs and clause not in self.premises:
                logs[clause] = self._log_of(clause)
                waiting += [premise for kind, premise, _, _ in logs[clause] if kind == USE]
        for clause in sorted(logs):
            budget.check_time()
            self.premises[clause] = self._premise_for(clause, logs[clause])

    def parents_of(self, clause: int) -> tuple[int, ...]:
        """The premises of its inference, and then the clauses that simplified it."""
        return tuple({premise: None for kind, premise, _, _ in self._log_of(clause) if kind == USE})

    def _log_of(self, clause: int) -> list[Entry]:
        first, end = self._state["clauses"][["log", "log_end"]][clause].item()
        return list(_entries(self._state["log"][first:end].tolist()))

    def _premise_for(self, clause: int, log: list[Entry]) -> tuple[int, tuple[Literal, ...]] | None:
        steps = self._steps(log)
        first, end = self._state["clauses"][["first", "end"]][clause].item()
        names = next((tokens for kind, _, _, tokens in log if kind == NAMES), ())
        tokens = [names[~token] if token < 0 else token for token in self._tokens(first, end)]
        guard = self.guard_literals(clause)
        literals = _literals(tuple(tokens)) + guard
        if not steps and len(literals) == 2 and literals[0] == literals[1].negated():
            return None
        if literals and len(steps) == 1 and isinstance(steps[0], Use) and steps[0].literals == literals:
            return steps[0].premise, guard
        self.lemmas.append(Lemma(literals, steps))
        return ~(len(self.lemmas) - 1), guard

    def literals_of(self, clause: int) -> tuple[Literal, ...]:
        """With those that were split off it."""
        first, end = self._state["clauses"][["first", "end"]][clause].item()
        return _literals(tuple(self._tokens(first, end))) + self.guard_literals(clause)

    def guard_literals(self, clause: int) -> tuple[Literal, ...]:
        return tuple(map(self._guard_literal, guard_of(self._state, clause) if self._state["splits"] else ()))

    def _guard_literal(self, bit: int) -> Literal:
        first = self._state["atoms"][bit >> 1]
        return Literal(bool(bit & 1), tuple(self._tokens(first, self._state["cells"]["end"][first])))

    def _tokens(self, first: int, end: int) -> list[int]:
        return self._state["cells"]["token"][first:end].tolist()

    def _steps(self, log: list[Entry]) -> tuple[Use | Rewrite, ...]:
        steps, rewritten = list[Use | Rewrite](), 0
        for kind, first, second, tokens in log:
            if kind == USE and (premise := self.premises[first]):
                steps.append(Use(premise[0], _literals(tokens) + premise[1], second if tokens else -1))
            elif kind == LITERAL:
                rewritten = len(steps)
                steps.append(Rewrite(_literals(tokens)[0].negated(), ()))
            elif kind == LINK and isinstance(undoing := steps[rewritten], Rewrite):
                middle, (positive, atom) = term_end(tokens, 0, self._signature), undoing.start
                old, new = tokens[:middle], tokens[middle:]
                start = Literal(positive, atom[:first] + new + atom[first + middle :])
                steps[rewritten] = Rewrite(start, (*[Link(first, new, old)] * (old != new), *undoing.links))
        return tuple(dict.fromkeys(step for step in reversed(steps) if isinstance(step, Use) or step.links))


def _entries(log: list[int]) -> Iterator[Entry]:
    place = 0
    while place < len(log):
        kind, first, second, length = log[place : place + HEADER]
        place += HEADER + length
        yield kind, first, second, tuple(log[place - length : place])


def _literals(tokens: Term) -> tuple[Literal, ...]:
    signs = [place for place, token in enumerate(tokens) if token >= NEGATIVE]
    spans = zip(signs, [*signs[1:], len(tokens)], strict=False)
    return tuple([Literal(tokens[sign] == POSITIVE, tokens[sign + 1 : end]) for sign, end in spans])
