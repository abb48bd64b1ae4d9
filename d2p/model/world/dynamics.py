"""One dreamed step: (latent state, embedded action) to a distribution over the next latent state.

    pop, push   the goal joins the path, or closes; the action's other literals become goals
    bind        the comparer points each variable at a token of the goal or of its partner;
                where that leaves their shapes unlike, it has a second look
    propagate   the latents pointed at are copied in, and a transformer settles each changed literal
    close       a goal that the comparer finds identical to a lemma is closed
    attend      a transformer over the slots gives their vectors and the state's summary,
                or else the recurrent model does
    doubt       if the comparer still tells the goal from its partner after its own bindings, the dream ends

Pop, push and the copying are bookkeeping. Every decision, and every vector, is learned.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from d2p.engines.tableau.state import Role, State
from d2p.logic.terms import Term, renumber, subterm_ends
from d2p.model.world.actions import Move, embed_actions, lowest_variable, parts_of, renamed
from d2p.model.world.comparer import ComparerOutput, Pair
from d2p.model.world.distributions import Distribution
from d2p.model.world.encoded_batch import MAX_SLOTS, EncodedBatch
from d2p.model.world.latent import MAX_LITERAL_TOKENS, LatentSlot, LatentState, Layout
from d2p.model.world.layers import Packing, floats, take
from d2p.model.world.shapes import Trees

Slots = list[LatentSlot]
_UNSETTLED = -1
_AREA_AT_ONCE = 400_000


class Prediction(NamedTuple):
    states: list[LatentState]
    truncated: list[bool]  # The state outgrew the model's limits.
    prior: Distribution  # Over the states' vectors, end to end; for the recurrent model, over each state's z.
    token_prior: Distribution | None  # Over the tokens of the literals that changed.
    token_rows: int  # Where in the memory those begin.
    binding_loss: Tensor | None
    bindings: list[_Bindings | None]


def dream_step(
    encoded: EncodedBatch, moves: Sequence[Move], truth: Sequence[State] | None = None
) -> Prediction:
    """In training, `truth` makes the discrete choices, so that slots line up with the real ones."""
    stacks, pairs = zip(*[_pop_and_push(encoded, *move) for move in moves], strict=True)
    bindings: list[_Bindings | None] = [None] * len(moves)
    connecting = {index: pair for index, pair in enumerate(pairs) if pair is not None}
    loss = None
    if connecting:
        comparison = encoded.world.dynamics.comparer(encoded.memory, list(connecting.values()), True)
        if truth is None:
            pointers = comparison.bindings.argmax(1).cpu().numpy()
        else:
            unified = [(moves[index][0].problem, truth[index].connected) for index in connecting]
            pointers, loss = _taught_pointers(encoded, comparison, list(connecting.values()), unified)
        for (index, pair), start in zip(connecting.items(), comparison.packing.starts, strict=True):
            bindings[index] = _Bindings(pair, pointers[start:])
        if truth is None:
            _look_again(encoded, [bound for bound in bindings if bound and not bound.evens_shapes()])

    token_rows = encoded.memory.tokens.count
    token_prior, truncated = _propagate(encoded, stacks, bindings)
    problems = [state.problem for state, _ in moves]
    if truth is None:
        _close_by_lemmas(encoded, problems, stacks)
    for stack, real in zip(stacks, truth or (), strict=False):
        while sum(slot.role == Role.GOAL for slot in stack) > len(real.goals):
            _close(stack)

    layouts = [Layout(problem, tuple(stack), True) for problem, stack in zip(problems, stacks, strict=True)]
    if (recurrent := encoded.world.dynamics.recurrent) is None:
        states, prior = encoded.settle(
            encoded.world.dynamics.states, layouts, _carried(encoded, moves, stacks)
        )
    else:
        before = [state for state, _ in moves]
        states, prior = recurrent.predict(layouts, before, embed_actions(encoded, moves), encoded.noisy)
    return Prediction(states, truncated, prior, token_prior, token_rows, loss, bindings)


def doubted(encoded: EncodedBatch, prediction: Prediction) -> list[bool]:
    """For each step, whether its two literals seem to differ still, under the bindings that were dreamed."""
    faced = [bound.facing() if bound else [] for bound in prediction.bindings]
    table = np.array([pair for pairs in faced for pair in pairs], np.int64).reshape(-1, 4).T
    differs = encoded.world.dynamics.comparer.tokens_differ(encoded.memory.tokens.all, table[:2], table[2:])
    return (Packing([len(pairs) for pairs in faced]).max(differs[:, None], 0.0)[:, 0] > 0).tolist()


def _pop_and_push(encoded: EncodedBatch, state: LatentState, action: int) -> tuple[Slots, Pair | None]:
    partner, goals = parts_of(encoded, state, action)
    stack = [slot._replace(carried=row) for row, slot in enumerate(state.slots, 1)]
    lowest, depth = lowest_variable(state), stack[0].depth + 1 if stack else 0
    pushed = [renamed(slot, lowest)._replace(depth=depth, pooled=_UNSETTLED) for slot in goals]
    if partner is None:
        return pushed, None
    is_reduction = action >= encoded.matrices[state.problem].first_reduction
    pair = stack[0], partner if is_reduction else renamed(partner, lowest)
    if pushed:
        stack[:1] = [*pushed, stack[0]._replace(role=Role.PATH)]
    else:
        _close(stack)
    return stack, pair


def _close(stack: Slots) -> None:
    """Closes the current goal, and each path literal that this leaves with nothing open below it."""
    while stack:
        closed = stack.pop(0)
        siblings = 0
        while siblings < len(stack) and stack[siblings][:2] == (Role.GOAL, closed.depth):
            siblings += 1
        if siblings:
            stack.insert(siblings, closed._replace(role=Role.LEMMA))
            return
        while stack and stack[0].depth == closed.depth:
            stack.pop(0)


class _Bindings:
    """What the comparer's pointers say of a pair's variables."""

    def __init__(self, pair: Pair, pointers: np.ndarray) -> None:
        self._shape, self._second = pair[0].shape + pair[1].shape, len(pair[0].shape)
        self._rows = [slot.tokens + place for slot in pair for place in range(len(slot.shape))]
        ends = subterm_ends([max(token, 0) for token in self._shape])
        self.pair, self.values = pair, dict[int, range]()
        self.later: _Bindings | None = None  # Applied to what these give.
        for token in set(self._shape):
            target = int(pointers[self._shape.index(token)])
            if token < 0 and self._shape[target] != token and target not in (0, self._second):
                self.values[token] = range(target, ends[target])

    def apply(self, token: int, row: int, shape: list[int], rows: list[int], inside: Term = ()) -> None:
        """Appends a token's value. A variable met inside its own value stays as it is."""
        if token not in self.values or token in inside or len(shape) > MAX_LITERAL_TOKENS:
            if self.later is None:
                shape.append(token)
                rows.append(row)
            else:
                self.later.apply(token, row, shape, rows)
            return
        for place in self.values[token]:
            self.apply(self._shape[place], self._rows[place], shape, rows, (*inside, token))

    def changes(self, shape: Term) -> bool:
        return not self.values.keys().isdisjoint(shape) or bool(self.later and self.later.changes(shape))

    def instances(self) -> list[tuple[list[int], list[int]]]:
        """The shape and the rows of each of the two literals, under the bindings."""
        both = [(list[int](), list[int]()) for _ in self.pair]
        for place, (token, row) in enumerate(zip(self._shape, self._rows, strict=True)):
            self.apply(token, row, *both[place >= self._second])
        return both

    def evens_shapes(self) -> bool:
        """Or else outgrows the model, where a second look is of no use."""
        (left, _), (right, _) = self.instances()
        return left == right or max(len(left), len(right)) > MAX_LITERAL_TOKENS

    def facing(self) -> list[tuple[int, int, int, int]]:
        """The two literals' arguments under the bindings, token beside token: both rows, and both shapes."""
        (left, left_rows), (right, right_rows) = self.instances()
        return list(zip(left_rows, right_rows, left, right, strict=False))[1:]


def _look_again(encoded: EncodedBatch, unsettled: Sequence[_Bindings]) -> None:
    """The comparer binds each pair once more, as its first bindings have left it."""
    tokens, pairs = encoded.memory.tokens, list[Pair]()
    for bound in unsettled:
        left, right = [
            slot._replace(shape=tuple(shape), tokens=tokens.append(take(tokens.all, rows)))
            for slot, (shape, rows) in zip(bound.pair, bound.instances(), strict=True)
        ]
        pairs.append((left, right))
    if pairs:
        comparison = encoded.world.dynamics.comparer(encoded.memory, pairs, True)
        pointers = comparison.bindings.argmax(1).cpu().numpy()
        for bound, pair, start in zip(unsettled, pairs, comparison.packing.starts, strict=True):
            bound.later = _Bindings(pair, pointers[start:])


def _propagate(
    encoded: EncodedBatch, stacks: Sequence[Slots], bindings: Sequence[_Bindings | None]
) -> tuple[Distribution | None, list[bool]]:
    changed: list[tuple[Slots, int]] = []
    copied: list[int] = []
    truncated = [len(stack) > MAX_SLOTS for stack in stacks]
    for index, (stack, bound) in enumerate(zip(stacks, bindings, strict=True)):
        for place, slot in enumerate(stack):
            rows: Sequence[int] = range(slot.tokens, slot.tokens + len(slot.shape))
            if bound is not None and bound.changes(slot.shape):
                shape, new_rows = list[int](), list[int]()
                for token, row in zip(slot.shape, rows, strict=True):
                    bound.apply(token, row, shape, new_rows)
                if len(shape) <= MAX_LITERAL_TOKENS:
                    stack[place], rows = slot._replace(shape=tuple(shape)), new_rows
                else:
                    truncated[index] = True
            elif slot.pooled != _UNSETTLED:
                continue
            changed.append((stack, place))
            copied += rows
    if not changed:
        return None, truncated
    trees = Trees([renumber(stack[place].shape, {}) for stack, place in changed])
    prior: Distribution = encoded.world.dynamics.tokens(take(encoded.memory.tokens.all, copied), trees)
    for (stack, place), (tokens, pooled) in zip(changed, encoded.remember(prior, trees), strict=True):
        stack[place] = stack[place]._replace(tokens=tokens, pooled=pooled)
    return prior, truncated


def _close_by_lemmas(encoded: EncodedBatch, problems: Sequence[int], stacks: Sequence[Slots]) -> None:
    """Regularity comes first: no lemma rescues a clause that repeats its path."""

    def with_identical(candidates: Sequence[tuple[int, Pair]]) -> set[int]:
        identical = (compare(encoded, [pair for _, pair in candidates])[1] > 0).tolist()
        return {index for (index, _), yes in zip(candidates, identical, strict=True) if yes}

    active: Sequence[int] = range(len(stacks))
    while active:
        lemmas = [(i, look_alikes(encoded, problems[i], stacks[i], 0, Role.LEMMA)) for i in active]
        known = sorted(with_identical([(i, (stacks[i][0], slot)) for i, own in lemmas for slot in own]))
        irregular = with_identical(
            [(i, p) for i in known for p in repeat_pairs(encoded, problems[i], stacks[i])]
        )
        active = [index for index in known if index not in irregular]
        for index in active:
            _close(stacks[index])


def repeat_pairs(encoded: EncodedBatch, problem: int, slots: Sequence[LatentSlot]) -> list[Pair]:
    """The pairs that regularity compares: the current clause's goals, and their like on the path."""
    return [
        (goal, above)
        for index, goal in enumerate(slots)
        if goal.depth == slots[0].depth and goal.role == Role.GOAL
        for above in look_alikes(encoded, problem, slots, index, Role.PATH)
    ]


def compare(encoded: EncodedBatch, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
    """Logits that each pair connects, and that it is identical. Long pairs go a few at a time.

    States of one problem share most of their literals, so each distinct pair is compared once.
    """
    keys = [(left.tokens, right.tokens, renumber(left.shape + right.shape, {})) for left, right in pairs]
    distinct = dict(zip(keys, pairs, strict=True))
    places, pairs = {key: place for place, key in enumerate(distinct)}, list(distinct.values())
    areas = np.cumsum([(len(left.shape) + len(right.shape)) ** 2 for left, right in pairs])
    cuts = np.unique(areas // _AREA_AT_ONCE, return_index=True)[1].tolist()
    verdicts = [encoded.symbols.new_zeros(2, 0)]
    for first, stop in pairwise([*cuts, len(pairs)]):
        encoded.budget.check_time()
        verdicts.append(torch.stack(encoded.world.dynamics.comparer(encoded.memory, pairs[first:stop])[:2]))
    connects, identical = take(torch.cat(verdicts, 1).T, [places[key] for key in keys]).T
    return connects, identical


def look_alikes(
    encoded: EncodedBatch, problem: int, slots: Sequence[LatentSlot], goal: int, role: Role
) -> Slots:
    """The slots of a role that have the goal's shape, and come from a literal with its sign and predicate."""
    if not slots:
        return []
    keys, own = encoded.keys[problem], slots[goal]
    return [
        s for s in slots if s.role == role and s.shape == own.shape and keys[s.origin] == keys[own.origin]
    ]


def _carried(encoded: EncodedBatch, moves: Sequence[Move], stacks: Sequence[Slots]) -> Tensor:
    """What each new row takes from the past: its own vector before the step, and the action."""
    dynamics = encoded.world.dynamics
    before = dynamics.carry(torch.cat([state.vectors for state, _ in moves]))
    starts = Packing([len(state.vectors) for state, _ in moves]).starts
    after = Packing([1 + len(stack) for stack in stacks])
    rows = np.array([row for stack in stacks for row in (0, *[slot.carried for slot in stack])])
    kept = take(before, starts[after.owner] + rows.clip(0)) * floats(rows >= 0, before)[:, None]
    return kept + take(dynamics.action(embed_actions(encoded, moves)), after.owner)


def _taught_pointers(
    encoded: EncodedBatch,
    comparison: ComparerOutput,
    pairs: Sequence[Pair],
    unified: Sequence[tuple[int, Term]],
) -> tuple[np.ndarray, Tensor | None]:
    """Right pointers, read off the atoms that the pairs really unified to, and the comparer's loss.

    Any symbol that stands for the variable's value is right. If that value is a variable, the first
    one that stands for it is.
    """
    right = np.zeros(comparison.bindings.shape, bool)
    for pair, (problem, atom), start in zip(pairs, unified, comparison.packing.starts, strict=True):
        ends = subterm_ends([max(token, 0) for token in encoded.shape(problem, atom)])
        shape, values = pair[0].shape + pair[1].shape, list[Term]()
        places: dict[Term, list[int]] = {}
        position = 0
        for place, token in enumerate(shape):
            values.append(value := atom[position : ends[position]])
            if token >= 0 or (value[0] < 0 and value not in places):
                places.setdefault(value, []).append(place)
            position = (position + 1 if token >= 0 else ends[position]) % len(atom)
        for token in {token for token in shape if token < 0}:
            right[start + shape.index(token), places[values[shape.index(token)]]] = True
    taught = np.flatnonzero(right.any(1))
    if not len(taught):
        return right.argmax(1), None
    logits = take(comparison.bindings, taught).log_softmax(1)
    return right.argmax(1), -(logits + floats(np.where(right[taught], 0, -1e4), logits)).logsumexp(1).mean()
