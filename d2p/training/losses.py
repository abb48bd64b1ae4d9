"""The world model's named losses on one batch of windows."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional

from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, State
from d2p.logic.terms import Literal
from d2p.model.graph.connection_head import ChoiceVectors, StructureEncoder
from d2p.model.graph.weights import START, choice_log_probabilities
from d2p.model.world.actions import offered
from d2p.model.world.behaviour import options_of, value_logits
from d2p.model.world.contents import PLACES, STRIDE, cells_of
from d2p.model.world.decoding import reconstruction_loss, slot_contents, summarise
from d2p.model.world.distributions import Distribution
from d2p.model.world.dynamics import Prediction, compare, dream_step, look_alikes, repeat_pairs
from d2p.model.world.encoded_batch import EncodedBatch, EncodedLiterals, by_itself
from d2p.model.world.heads import assess, origin_logits
from d2p.model.world.latent import LatentSlot, LatentState, summaries_of
from d2p.model.world.layers import Packing, floats, take
from d2p.training.batches import Window
from d2p.training.replay import Experience

_FREE_NATS = 1.0
_OFFERS_JUDGED = 5


def price_loss(
    encoder: StructureEncoder,
    offers: ChoiceVectors,
    matrices: Sequence[Matrix],
    batch: Sequence[Experience],
    smoothing: float,
) -> dict[str, Tensor]:
    """Cross-entropy of the proofs' choices. A long proof counts as the root of its length.

    With `smoothing`, that share of each target is spread over all of its goal's choices.
    """
    choices, weights = [], []
    for problem, (_, solution, *_) in enumerate(batch):
        if solution is not None:
            goals = [START, *solution.origins]
            for goal, action in zip(goals, solution.actions, strict=True):
                rivals = _choices_of(matrices[problem], goal) if smoothing else []
                choices += [(problem, goal, choice) for choice in (action, *rivals)]
                shares = [1 - smoothing, *[smoothing / len(rivals) for _ in rivals]]
                weights += [share * len(goals) ** -0.5 for share in shares]
    if not choices:
        return {}
    nats = -choice_log_probabilities(encoder, offers, matrices, choices)
    return {"price": nats @ floats(weights, nats) / sum(weights)}


def _choices_of(matrix: Matrix, goal: int) -> list[int]:
    if goal == START:
        return list((matrix.start_clauses + matrix.first_start).tolist())
    return [*matrix.targets[matrix.connections_of(goal)].tolist(), matrix.first_reduction]


def binary_loss(logits: Tensor, targets: ArrayLike) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, floats(targets, logits))


class WorldLosses:
    """Each step of `compute` adds terms under their names; terms of one name are averaged."""

    def __init__(
        self, encoded: EncodedBatch, windows: Sequence[Window], token_nats: float, rng: np.random.Generator
    ) -> None:
        self._encoded, self._windows, self._token_nats, self._rng = encoded, windows, token_nats, rng
        self._spelled: list[tuple[int, LatentSlot, Literal]] = []  # Seen or dreamed, with their problems.
        self._problems = [window.problem for window in windows for _ in window.states]
        self._real = [state for window in windows for state in window.states]
        self._firsts = Packing([len(window.states) for window in windows]).starts.tolist()
        self._terms: dict[str, list[Tensor]] = defaultdict(list)

    def compute(self, unroll: bool = True) -> dict[str, Tensor]:
        encoded = self._encoded
        goals = encoded.encode_new_literals(self._problems, self._real)
        latents, posterior = encoded.observe_with_posterior(self._problems, self._real)
        offers = [self._some_offers(*both) for both in zip(latents, self._real, strict=True)]
        for first, window in zip(self._firsts, self._windows, strict=True):
            last = first + len(window.actions)
            if window.refused in offered(encoded, latents[last]) and window.refused is not None:
                offers[last] = list({*offers[last], window.refused})
        self._autoencode("action", encoded.embed_clauses(self._clauses_needed(offers)))
        if goals is not None:
            self._autoencode("goal", goals)
            self._summaries(goals)
            self._states(latents)
            self._state_goals(latents)
            self._terms["state_kl"].append(posterior.divergence().mean())
            self._meta(latents)
            dreamed = self._unroll(latents, posterior, goals.posterior) if unroll else {}
            # Half of the heads' examples are on dreamed states, which is where they will be used.
            seen = [
                dreamed.get(i, state) if self._rng.random() < 0.5 else state
                for i, state in enumerate(latents)
            ]
            self._heads(seen, offers)
            self._identity(seen)
            self._differences()
            self._behaviour(seen)
        return {name: torch.stack(terms).mean() for name, terms in self._terms.items()}

    def _some_offers(self, state: LatentState, real: State) -> list[int]:
        """A few of the statically possible actions, with a legal one if there is any."""
        offers = offered(self._encoded, state)
        if len(offers) <= _OFFERS_JUDGED:
            return offers
        some = [offers[index] for index in self._rng.permutation(len(offers))[:_OFFERS_JUDGED]]
        if real.legal and set(some).isdisjoint(real.legal):
            some[0] = real.legal[self._rng.integers(len(real.legal))]
        return some

    def _clauses_needed(self, offers: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        wanted = [(p, a) for p, actions in zip(self._problems, offers, strict=True) for a in actions]
        for window in self._windows:
            rivals = [a for state in window.states[:-1] for a in state.legal] if window.is_proof else []
            first_start = self._encoded.matrices[window.problem].first_start
            wanted += [(window.problem, action) for action in (*window.actions, *rivals, first_start)]
        matrices = self._encoded.matrices
        return [(p, matrices[p].clause_of(a)) for p, a in wanted if a < matrices[p].first_reduction]

    def _autoencode(self, name: str, literal_codes: EncodedLiterals) -> None:
        encoded = self._encoded
        latents = encoded.drawn(literal_codes)
        loss = reconstruction_loss(
            encoded, encoded.world.decoder, latents, literal_codes.problems, literal_codes.literals
        )
        self._terms[name].append(loss)
        self._terms["token_kl"].append(
            literal_codes.posterior.divergence().mean().clamp(min=self._token_nats)
        )
        self._spelled += zip(literal_codes.problems, literal_codes.slots, literal_codes.literals, strict=True)

    def _summaries(self, goals: EncodedLiterals) -> None:
        encoded, world = self._encoded, self._encoded.world
        packing = Packing([len(slot.shape) for slot in goals.slots])
        unfolded = world.summariser.unfold(summarise(encoded, goals.slots), packing)
        loss = reconstruction_loss(encoded, world.summary_decoder, unfolded, goals.problems, goals.literals)
        self._terms["summary"].append(loss)

    def _states(self, latents: Sequence[LatentState]) -> None:
        """A slot's vector gives back its literal's pooled embedding, and its place in the matrix."""
        encoded, heads = self._encoded, self._encoded.world.heads
        vectors = torch.cat([state.vectors[1:] for state in latents])
        slots = [slot for state in latents for slot in state.slots]
        loss = functional.mse_loss(heads.gist(vectors), encoded.memory.pooled_of(slots).detach())
        working = [state for state in latents if state.slots]
        origins = [encoded.literal_packing.starts[state.problem] + state.slots[0].origin for state in working]
        logits = origin_logits(encoded, working)
        self._terms["state"].append(
            loss + functional.cross_entropy(logits, torch.tensor(origins).to(logits.device))
        )

    def _state_goals(self, latents: Sequence[LatentState]) -> None:
        """Each distinct literal is read back from the whole latent of one slot that holds it."""
        encoded, starts = self._encoded, Packing([len(state.vectors) for state in latents]).starts
        distinct = {
            slot.tokens: (state.problem, slot, by_itself(theirs.literal), row)
            for state, real, start in zip(latents, self._real, starts, strict=True)
            for row, (slot, theirs) in enumerate(zip(state.slots, real.slots, strict=True), start + 1)
            if len(slot.shape) <= PLACES
        }
        if not distinct:
            return
        problems, slots, literals, rows = zip(*distinct.values(), strict=True)
        tokens, decoder = Packing([len(slot.shape) for slot in slots]), encoded.world.state_decoder
        (contents, posterior), cells = slot_contents(encoded, slots), cells_of(tokens)
        queries = decoder.queries(take(torch.cat([s.vectors for s in latents]), rows), contents, cells)
        queries = take(queries, tokens.rows_from(STRIDE * cells.starts))
        self._terms["state_goal"].append(
            reconstruction_loss(encoded, decoder, queries, list(problems), literals)
        )
        if posterior is not None:
            nats = posterior.divergence().sum() / len(queries)
            self._terms["state_goal_kl"].append(nats.clamp(min=self._token_nats))

    def _meta(self, latents: Sequence[LatentState]) -> None:
        if (head := self._encoded.world.heads.meta) is not None:
            summaries = summaries_of(latents)
            counts = floats(np.log1p([_meta_features(state) for state in self._real]), summaries)
            self._terms["meta"].append(functional.mse_loss(head(summaries), counts))

    def _unroll(
        self, latents: Sequence[LatentState], posterior: Distribution, token_posterior: Distribution
    ) -> dict[int, LatentState]:
        """Dreams each window from its first state. Returns dreamed states by their real one's index.

        The recurrent model sees each real state after predicting it, and goes on from that posterior.
        """
        dreamed: dict[int, LatentState] = {}
        recurrent = self._encoded.world.dynamics.recurrent
        rows = Packing([len(state.vectors) for state in latents])
        for step in range(max(len(window.actions) for window in self._windows)):
            going = [
                (i + step, w)
                for i, w in zip(self._firsts, self._windows, strict=True)
                if step < len(w.actions)
            ]
            moves = [(dreamed.get(index, latents[index]), window.actions[step]) for index, window in going]
            targets = [index + 1 for index, _ in going]
            prediction = dream_step(self._encoded, moves, [self._real[index] for index in targets])
            if prediction.binding_loss is not None:
                self._terms["binding"].append(prediction.binding_loss)
            observed = [latents[index] for index in targets]
            if recurrent is None:
                wanted = Packing(rows.lengths[targets]).rows_from(rows.starts[targets])
                states, seen = prediction.states, posterior.rows(wanted)
            else:
                states, seen = recurrent.correct(prediction.states, observed, self._encoded.noisy)
            dreamed.update(zip(targets, states, strict=True))
            self._match(seen, prediction.prior)
            self._match_tokens(prediction, observed, targets, token_posterior)
        if recurrent is not None and any(state.slots for state in dreamed.values()):
            self._states(list(dreamed.values()))
        return dreamed

    def _match(self, posterior: Distribution, prior: Distribution) -> None:
        """The balanced KL: the prior moves toward the posterior faster than the other way."""
        self._terms["dynamics"].append(posterior.detached().divergence(prior).clamp(min=_FREE_NATS).mean())
        self._terms["representation"].append(
            posterior.divergence(prior.detached()).clamp(min=_FREE_NATS).mean()
        )

    def _match_tokens(
        self,
        prediction: Prediction,
        observed: Sequence[LatentState],
        targets: Sequence[int],
        posterior: Distribution,
    ) -> None:
        """The changed literals should match their posteriors, and decode to the real ones."""
        changed = [
            (state.problem, mine, theirs, by_itself(real.literal))
            for state, seen, index in zip(prediction.states, observed, targets, strict=True)
            for mine, theirs, real in zip(state.slots, seen.slots, self._real[index].slots, strict=True)
            if mine.tokens >= prediction.token_rows
        ]
        if not changed or prediction.token_prior is None:
            return
        encoded, (problems, mine, theirs, literals) = self._encoded, zip(*changed, strict=True)
        packing = Packing([len(slot.shape) for slot in mine])
        prior = prediction.token_prior.rows(
            packing.rows_from([s.tokens - prediction.token_rows for s in mine])
        )
        self._match(posterior.rows(packing.rows_from([slot.tokens for slot in theirs])), prior)
        self._spelled += zip(problems, mine, literals, strict=True)
        latents = encoded.memory.tokens_of(mine)
        self._terms["next_goal"].append(
            reconstruction_loss(encoded, encoded.world.decoder, latents, list(problems), literals)
        )

    def _heads(self, states: Sequence[LatentState], offers: Sequence[Sequence[int]]) -> None:
        heads = assess(self._encoded, states, offers)
        self._terms["reward"].append(binary_loss(heads.reward, [real.proved for real in self._real]))
        self._terms["discount"].append(binary_loss(heads.ends, [not real.legal for real in self._real]))
        legal, regular = [], []
        for real, actions in zip(self._real, offers, strict=True):
            if real.slots:
                legal += [action in real.legal for action in actions]
                regular += [bool(real.legal) or not _is_irregular(real)] * len(actions)
        # Regularity empties the mask whatever would connect, so those states teach nothing here.
        if any(regular):
            kept = np.flatnonzero(regular)
            self._terms["mask"].append(binary_loss(take(heads.connects, kept), np.array(legal)[kept]))

    def _identity(self, states: Sequence[LatentState]) -> None:
        """Pairs that regularity and lemmas compare. A lemma met again leaves two equal lemmas behind."""
        encoded, pairs, identical = self._encoded, [], []
        for state, real in zip(states, self._real, strict=True):
            literal_of = {id(mine): slot.literal for mine, slot in zip(state.slots, real.slots, strict=True)}
            candidates = repeat_pairs(encoded, state.problem, state.slots)
            for index, slot in enumerate(state.slots):
                if index == 0 or (slot.role == Role.LEMMA and slot.depth == state.slots[0].depth):
                    alike = look_alikes(encoded, state.problem, state.slots, index, Role.LEMMA)
                    candidates += [(slot, other) for other in alike if other is not slot]
            verdicts = [literal_of[id(left)] == literal_of[id(right)] for left, right in candidates]
            order = self._rng.permutation(len(candidates)).tolist()
            for index in order[:2] + [index for index in order[2:] if verdicts[index]][:1]:
                pairs.append(candidates[index])
                identical.append(verdicts[index])
        if pairs:
            self._terms["identity"].append(binary_loss(compare(encoded, pairs)[1], identical))

    def _differences(self) -> None:
        """Each argument's token is paired with any other of its problem, one of its shape, and its like."""
        encoded, (problems, slots, literals) = self._encoded, zip(*self._spelled, strict=True)
        packing = Packing([len(slot.shape) for slot in slots])
        rows, tokens = (
            packing.rows_from([s.tokens for s in slots]),
            encoded.symbol_rows(list(problems), literals),
        )
        shapes = np.array(
            [token for p, _, literal in self._spelled for token in encoded.shape(p, literal.atom)]
        )
        if len(inner := self._rng.permutation(np.flatnonzero(packing.position))) < 2:
            return
        owners = np.array(problems)[packing.owner[inner]]
        orders = [inner[np.lexsort([key[inner], owners])] for key in (0 * shapes, shapes, tokens)]
        pairs = np.concatenate([[order[:-1], order[1:]] for order in orders], 1)
        logits = encoded.world.dynamics.comparer.tokens_differ(
            encoded.memory.tokens.all, rows[pairs], shapes[pairs]
        )
        self._terms["differs"].append(binary_loss(logits, tokens[pairs[0]] != tokens[pairs[1]]))

    def _behaviour(self, states: Sequence[LatentState]) -> None:
        encoded, behaviour = self._encoded, self._encoded.world.behaviour
        returns = [value for window in self._windows for value in window.returns]
        self._terms["value"].append(binary_loss(value_logits(behaviour, states), returns))
        shown = [
            (first + step, action)
            for first, window in zip(self._firsts, self._windows, strict=True)
            for step, action in enumerate(window.actions if window.is_proof else ())
        ]
        if shown:
            legal = [self._real[index].legal for index, _ in shown]
            policy = options_of(encoded, [states[index] for index, _ in shown], legal).policy(behaviour)
            chosen = [actions.index(action) for actions, (_, action) in zip(legal, shown, strict=True)]
            self._terms["imitation"].append(-policy[range(len(shown)), chosen].mean())


def _is_irregular(state: State) -> bool:
    path = {slot.literal for slot in state.slots if slot.role == Role.PATH}
    return any(goal.depth == state.slots[0].depth and goal.literal in path for goal in state.goals)


def _meta_features(state: State) -> list[int]:
    tokens = [token for slot in state.slots for token in slot.literal.atom]
    roles = [slot.role for slot in state.slots]
    return [*[roles.count(role) for role in Role], len({token for token in tokens if token < 0}), len(tokens)]
