"""The kept clauses of a saturation, told from its log and its picks."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from d2p.engines.commentary import MOST_RIVALS, Account, Choice, Commentary, Rival
from d2p.engines.records import NONE, Floats
from d2p.engines.saturation.clause_selection import STEPS_PER_UNIT
from d2p.engines.saturation.given_clause import saturate
from d2p.engines.saturation.learned_prices import FEATURE_NAMES, symbol_row
from d2p.engines.saturation.lemmas import Derivation
from d2p.engines.saturation.state import (
    AT_ONCE,
    BY_AGE,
    COPY,
    LEARNED,
    NEGATIVE,
    TAKEN,
    URGENT,
    Saturation,
    new_state,
)
from d2p.engines.tableau.matrix import Matrix
from d2p.logic.notation import Notation
from d2p.logic.terms import EQUALITY, Literal

_RULES = (
    "split",
    "input",
    "superposition",
    "resolution",
    "factoring",
    "equality resolution",
    "equality factoring",
)
_PASSIVE = 0xFFFFFFFF  # The part of a key that is a passive clause's number.
_GOAL_MERIT = 0.25  # What rests on the negated conjecture is seldom true of the theory.


class SaturationCommentary(Commentary):
    def __init__(self, state: Saturation, matrix: Matrix, inputs: int, derivation: Derivation) -> None:
        self._state, self._matrix, self._derivation, self.inputs = state, matrix, derivation, inputs
        self._clauses, self._picks = (state[name][: state["clauses_used"]] for name in ("clauses", "picks"))
        self._are_active = self._clauses["is_active"] != 0

    def choices(self, rows: Sequence[int]) -> list[Choice]:
        return [self._choice(row) for row in rows]

    def account(self, row: int, notation: Notation) -> Account:
        rule, queue, key = self._picks[["rule", "queue", "key"]][row].item()
        if row < self.inputs:
            return Account("A clause of the problem.")
        if rule == TAKEN:
            return Account(
                "A ground literal, split off the next clause as a case of its own. It has no price."
            )
        price = (key >> 32) / STEPS_PER_UNIT
        reasons = {
            LEARNED: f"It was the cheapest waiting clause by the model's prices, at {price:.3g}.",
            BY_AGE: "It was the oldest waiting clause. Some picks go by age, whatever the price.",
            URGENT: "It did not wait: inputs, new cases and clauses that a new one simplifies go first.",
            AT_ONCE: "It did not wait: an empty clause is taken as soon as it is made.",
        }
        reason = reasons.get(
            queue, f"It was the lightest waiting clause on a queue by weight, at {price:.3g}."
        )
        is_learned = bool(self._state["queues"]["picks"][LEARNED])
        if is_learned and queue <= BY_AGE and queue != LEARNED:
            reason += " Its price here is the model's, and the others' are their weights."
        parts = self._learned_parts(row, notation) if is_learned else self._plain_parts(row, notation)
        return Account(reason, parts, self._rivals(row))

    def merits(self) -> Floats:
        """Short clauses that it derived, still holds in every case, and has often built on."""
        clauses, state = self._clauses, self._state
        parents = np.concatenate([clauses[name][self.inputs :] for name in ("parent", "other_parent")])
        uses = np.bincount(parents[parents != NONE], minlength=len(clauses))
        are_lemmas = self._are_active & (clauses["depth"] > 0) & ~state["guards"][: len(clauses)].any(1)
        merits = np.log(2 + uses) / np.maximum(1, clauses["end"] - clauses["first"])
        return (are_lemmas * merits * np.where(clauses["is_from_goal"], _GOAL_MERIT, 1)).astype(np.float32)

    def _choice(self, row: int) -> Choice:
        rule, parent = int(self._picks["rule"][row]), self._clauses["parent"][row]
        parents = self._derivation.parents_of(row)
        is_simplified = rule == COPY and (parent >= self.inputs or len(parents) > 1)
        name = "input" if row < self.inputs else "simplification" if is_simplified else _RULES[rule]
        if rule == COPY and len(parents) == 1 and parent >= self.inputs:
            name = "copy"
        return Choice(name, self._derivation.literals_of(row), parents)

    def _symbols(self, row: int) -> list[tuple[int, int]]:
        """Each token, with the sign of its literal."""
        first, end = self._clauses[["first", "end"]][row].item()
        found, sign = [], NEGATIVE
        for token in self._state["cells"]["token"][first:end].tolist():
            if token >= NEGATIVE:
                sign = token
            else:
                found.append((max(token, NONE), sign))
        return found

    def _named(self, token: int, count: int, notation: Notation) -> str:
        name = "a variable" if token < 0 else notation.name(self._matrix.signature.symbols[token].name)
        return f"{name} × {count}" if count > 1 else name

    def _learned_parts(self, row: int, notation: Notation) -> list[tuple[str, float]]:
        """Given which units of the hidden layer are on, a price is linear in the vectors that it sums."""
        state, symbols = self._state, self._symbols(row)
        by_token, counts = defaultdict[int, np.ndarray | int](int), Counter(token for token, _ in symbols)
        for token, sign in symbols:
            by_token[token] += state["symbol_vectors"][symbol_row.py_func(token, sign)]  # type: ignore[attr-defined]
        vectors = [
            (self._named(token, counts[token], notation), vector) for token, vector in by_token.items()
        ]
        vectors += zip(FEATURE_NAMES, state["features"][row, :, None] * state["feature_vectors"], strict=True)
        vectors.append(("the inputs that it comes from", state["clause_vectors"][row]))
        output = state["output"] * (sum(vector for _, vector in vectors) > 0)
        parts = [(name, float(vector @ output)) for name, vector in vectors]
        return [*parts, ("a share of its weight", float(state["plain_part"] * self._picks["weight"][row]))]

    def _plain_parts(self, row: int, notation: Notation) -> list[tuple[str, float]]:
        queue, prices = self._state["queues"][0], self._state["symbols"]["prices"][:, 0]
        parts = [
            (
                self._named(token, count, notation),
                count * float(queue["variable"] if token < 0 else prices[token]),
            )
            for token, count in Counter(token for token, _ in self._symbols(row)).items()
            if token != EQUALITY
        ]
        parts.append(("its depth", float(queue["depth"] * self._clauses["depth"][row])))
        rest = float(self._picks["price"][row]) - sum(amount for _, amount in parts)
        return [*parts, ("its sides, its signs and its nearness to the goal", rest)]

    def _rivals(self, row: int) -> list[Rival]:
        """The first that were still of use, of those at the front of the queue that it came from."""
        pick, rivals = self._picks[row], []
        waiting = zip(pick["rival_keys"].tolist(), pick["rival_rules"].tolist(), strict=True)
        taken = np.where(self._picks["queue"] <= BY_AGE, self._picks["key"] & _PASSIVE, NONE)
        taken[self._picks["rule"] == TAKEN] = NONE
        for key, rule in sorted((key, rule) for key, rule in waiting if rule != TAKEN)[:MOST_RIVALS]:
            inference = self._state["passive"][key & _PASSIVE].copy()
            price = float(inference["price"] if pick["queue"] == BY_AGE else (key >> 32) / STEPS_PER_UNIT)
            if len(later := np.flatnonzero(taken == key & _PASSIVE)):
                rivals.append(Rival(self._choice(later[0]), price, "kept later", int(later[0])))
                continue
            inference["rule"] = rule
            parents = tuple(dict.fromkeys(inference[["clause", "other"]].item()))
            choice = Choice(_RULES[rule], self._conclusion(inference, parents), parents, "a tautology")
            rivals.append(Rival(choice, price, "not kept; shown before simplification"))
        return rivals

    def _conclusion(self, inference: np.void, parents: Sequence[int]) -> tuple[Literal, ...] | None:
        """A passive clause is only its inference. A new saturation, of its premises alone, draws it."""
        state, alone, symbols = self._state, (states := new_state())[0], len(self._matrix.arities)
        for name in ("arity", "weight", "precedence"):
            alone["symbols"][name][:symbols] = state["symbols"][name][:symbols]
        for parent in parents:
            first, end = self._clauses[["first", "end"]][parent].item()
            alone["cells"][first:end] = state["cells"][first:end]
            alone["clauses"][["first", "end", "is_active"]][parent] = first, end, True
            alone["cells_used"] = max(alone["cells_used"], end)
        alone["clauses_used"] = own = max(parents) + 1
        alone["passive"][0], alone["uses_lpo"] = inference, state["uses_lpo"]
        alone["passive_used"] = alone["age_picks"] = 1
        saturate(states, 1)
        if alone["clauses_used"] == own:
            return None
        guards = [literal for parent in parents for literal in self._derivation.guard_literals(parent)]
        return (*Derivation(alone, (), self._matrix.signature).literals_of(own), *dict.fromkeys(guards))
