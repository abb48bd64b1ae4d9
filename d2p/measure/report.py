"""How good a world model is on a set of problems. docs/world-model.md defines each figure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import and_
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, Slot, State
from d2p.logic.terms import Literal
from d2p.measure.copying import copied_literal, copying_model
from d2p.measure.dreamed_proofs import Policy, actor, at_random, dreamed_proofs, is_real
from d2p.measure.neighbours import ClosedGoal, closed_goal, votes_right
from d2p.measure.samples import Episode, sample_episodes, wide_states
from d2p.model.networks import Model
from d2p.model.world.actions import offered
from d2p.model.world.behaviour import value_logits
from d2p.model.world.decoding import (
    decode,
    decode_drawn,
    decode_state_latent,
    decode_summaries,
    state_latent,
    summarise,
)
from d2p.model.world.dynamics import dream_step
from d2p.model.world.encoded_batch import EncodedBatch, by_itself
from d2p.model.world.environment import imagine, read_problems
from d2p.model.world.heads import assess, origin_logits
from d2p.model.world.latent import LatentState
from d2p.training.tasks import Tasks

HORIZONS = (1, 3, 5, 10)
GOAL_COUNTS = (12, 100, 300)
_LENGTHS = {"1_to_8": 8, "9_to_16": 16, "17_to_32": 32, "over_32": np.inf}
_DREAMS_PER_EPISODE = 4
_WIDEN_EVERY = 3
_DREAMERS: dict[str, Policy] = {"dreamed_proofs_real": actor, "dreamed_proofs_real_random": at_random}


def report_on(model: Model, problems: dict[str, Path], seed: int = 0) -> dict[str, Any]:
    report, tasks = Report(model, seed), Tasks(problems, cached=1)
    for task in filter(None, map(tasks.get, problems)):
        report.add(task.matrix)
    tasks.check_some_are_usable()
    return report.figures()


def paired_auc(groups: np.ndarray, positive: np.ndarray, scores: np.ndarray) -> tuple[float, int]:
    """The mean area under the curve, over the groups that have both kinds, and the number of those."""
    members = [groups == group for group in np.unique(groups)]
    areas = [roc_auc_score(positive[own], scores[own]) for own in members if len(set(positive[own])) == 2]
    return float(np.mean(areas)), len(areas)


def _follow(
    encoded: EncodedBatch, episode: Episode, dreams: dict[int, LatentState]
) -> Iterator[tuple[int, list[LatentState], list[Slot], int]]:
    """Dreams the real actions from the states with these indices.

    Gives each horizon, the dreams that came so far, their real current goals, and how many were lost.
    """
    starts, real = list(dreams), episode.states
    for step in range(1, max(HORIZONS) + 1):
        due = [s for s in starts if s + step < len(real) and real[s + step].slots]
        moves = {s: (dreams[s], episode.actions[s + step - 1]) for s in due if s in dreams}
        moves = {s: move for s, move in moves.items() if move[1] in offered(encoded, move[0])}
        states = dream_step(encoded, list(moves.values())).states if moves else []
        dreams = {s: state for s, state in zip(moves, states, strict=True) if state.slots}
        if step in HORIZONS and due:
            goals = [real[s + step].slots[0] for s in dreams]
            yield step, list(dreams.values()), goals, len(due) - len(dreams)


class Report:
    """Collects one observation per goal, action or transition, and averages them at the end."""

    def __init__(self, model: Model, seed: int = 0) -> None:
        self._model, self._rng = model, np.random.default_rng(seed)
        self._seen: dict[str, list[float]] = defaultdict(list)
        self._endings: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
        self._critic: list[tuple[int, bool, float, int, int]] = []
        self._closed: list[ClosedGoal] = []
        self._counts = {"problems": 0, "episodes": 0, "episodes_cut_for_size": 0}
        self._copying = copying_model()
        torch.manual_seed(seed)

    @torch.no_grad()
    def add(self, matrix: Matrix) -> None:
        encoded, sampled = (
            read_problems(self._model, [matrix]),
            EncodedBatch(self._model, [matrix], noisy=True),
        )
        episodes = sample_episodes(self._model, encoded, self._rng)
        self._reconstruct(sampled, episodes)
        counts = GOAL_COUNTS if self._counts["problems"] % _WIDEN_EVERY == 0 else GOAL_COUNTS[:1]
        for count, state in wide_states(matrix, list(counts), self._rng).items():
            self._read_state(sampled, state, count)
        self._replay_dreamed_proofs(encoded)
        copying = read_problems(self._copying, [matrix])
        proof = episodes[0].actions if episodes[0].kind == "proof" else None
        for episode in episodes:
            latents = encoded.observe([0] * len(episode.states), episode.states)
            self._masks(encoded, episode.states, latents)
            self._predict_endings(encoded, episode, latents)
            self._dream(encoded, copying, episode, latents)
            if episode.kind == "proof":
                self._note_closings(matrix, episode, latents)
            if proof is not None and episode.kind != "random":
                self._judge(encoded, episode, latents, proof)
            self._counts["episodes"] += 1
            self._counts["episodes_cut_for_size"] += episode.is_cut
        self._counts["problems"] += 1

    def figures(self) -> dict[str, Any]:
        """A figure with no sample is left out."""
        seen = self._seen | votes_right(self._closed)
        figures = {name: float(np.mean(values)) for name, values in seen.items() if values}
        samples = {name: len(seen[name]) for name in figures}
        for name, pairs in self._endings.items():
            if happened := sum(truth for truth, _ in pairs):
                figures[name], samples[name] = float(f1_score(*np.array(pairs).T)), happened
        if "proof_f1" in figures and "dead_end_f1" in figures:
            figures["terminal_f1"] = min(figures["proof_f1"], figures["dead_end_f1"])
            samples["terminal_f1"] = len(self._endings["proof_f1"])
        if len({on_proof for _, on_proof, *_ in self._critic}) == 2:
            problems, on_proof, values, depths, goals = np.array(self._critic).T
            counts = np.column_stack([depths, goals, *np.log1p([depths, goals])])
            regression = LogisticRegression(alpha=0.01, solver="newton-cholesky")
            plain = regression.fit(counts, on_proof).decision_function(counts)
            for name, scores in (("critic_auc", values), ("critic_auc_baseline", plain)):
                figures[name], samples[name] = paired_auc(problems, on_proof > 0, scores)
        rounded = {name: round(figures[name], 4) for name in sorted(figures)}
        return rounded | {"samples": dict(sorted(samples.items())) | self._counts}

    def _compare(
        self, name: str, decoded: Sequence[Literal], real: Iterable[Literal], lost: int = 0
    ) -> list[bool]:
        exact = [mine == by_itself(theirs) for mine, theirs in zip(decoded, real, strict=True)]
        self._seen[name] += exact + [False] * lost
        return exact

    def _reconstruct(self, encoded: EncodedBatch, episodes: Sequence[Episode]) -> None:
        matrix = encoded.matrices[0]
        goals = [by_itself(s.slots[0].literal) for episode in episodes for s in episode.states if s.slots]
        if not goals:
            return
        literal_codes = encoded.encode([0] * len(goals), goals)
        self._seen["goal_nats_per_token"] += literal_codes.posterior.divergence().tolist()
        for goal, exact in zip(
            goals, self._compare("goal_exact", decode_drawn(encoded, literal_codes), goals), strict=True
        ):
            span = next(name for name, longest in _LENGTHS.items() if len(goal.atom) <= longest)
            self._seen[f"goal_exact_length_{span}"].append(exact)
        self._compare(
            "summary_exact", decode_summaries(encoded, 0, summarise(encoded, literal_codes.slots)), goals
        )
        for action in {a for episode in episodes for a in episode.actions if a < matrix.first_reduction}:
            clause = matrix.clause_of(action)
            decoded = decode_drawn(encoded, encoded.embed_clauses([(0, clause)]), as_clause=True)
            self._seen["action_exact"].append(tuple(decoded) == matrix.form.clauses[clause].literals)

    def _masks(self, encoded: EncodedBatch, states: Sequence[State], latents: Sequence[LatentState]) -> None:
        working = [(real, latent) for real, latent in zip(states, latents, strict=True) if real.slots]
        if not working:
            return
        latents = [latent for _, latent in working]
        heads, origins = assess(encoded, latents), origin_logits(encoded, latents).argmax(1).tolist()
        for (real, latent), offers, mask, origin in zip(
            working, heads.offers, heads.masks(latents), origins, strict=True
        ):
            self._seen["mask_error"] += [(action in mask) != (action in real.legal) for action in offers]
            self._seen["mask_error_static"] += [action not in real.legal for action in offers]
            self._seen["origin_exact"].append(origin == latent.origin)

    def _predict_endings(
        self, encoded: EncodedBatch, episode: Episode, latents: Sequence[LatentState]
    ) -> None:
        if moves := list(zip(latents[:-1], episode.actions, strict=False)):
            dreamed = imagine(encoded, moves)
            for real, legal, proved in zip(episode.states[1:], dreamed.legal, dreamed.proved, strict=True):
                self._endings["proof_f1"].append((real.proved, proved))
                self._endings["dead_end_f1"].append((real.dead_end, not proved and not legal))
            for real, continues in zip(episode.states[1:], dreamed.continues.tolist(), strict=True):
                self._endings["discount_f1"].append((not real.legal, continues < 0.5))

    def _read_state(self, encoded: EncodedBatch, real: State, count: int) -> None:
        """A goal that repeats counts once, or naming the commonest would score well."""
        latent = encoded.observe([0], [real])[0]
        goals = {by_itself(s.literal): index for index, s in enumerate(real.slots) if s.role == Role.GOAL}
        read = decode_state_latent(encoded, 0, state_latent(encoded, latent)[list(goals.values())])
        self._compare(f"state_exact_{count}", read, goals)
        origins = [encoded.matrices[0].literals[real.slots[index].origin] for index in goals.values()]
        self._compare(f"state_guess_{count}", list(map(by_itself, origins)), goals)

    def _note_closings(self, matrix: Matrix, episode: Episode, latents: Sequence[LatentState]) -> None:
        """Each distinct goal of a proof, with the narrow part of its slot's latent."""
        steps = zip(episode.states[1:], latents[1:], episode.actions[1:], strict=False)
        goals = {by_itself(real.slots[0].literal): (seen.vectors[1].numpy(), a) for real, seen, a in steps}
        self._closed += [closed_goal(self._counts["problems"], matrix, g, *how) for g, how in goals.items()]

    def _dream(
        self, encoded: EncodedBatch, copying: EncodedBatch, episode: Episode, latents: Sequence[LatentState]
    ) -> None:
        """A dream that cannot follow counts as wrong."""
        starts = self._rng.permutation(np.arange(1, len(latents) - 1))[:_DREAMS_PER_EPISODE].tolist()
        if not starts:
            return
        for step, dreams, goals, lost in _follow(
            encoded, episode, {start: latents[start] for start in starts}
        ):
            decoded = decode(encoded, 0, [state.slots[0] for state in dreams]) if dreams else []
            origins = origin_logits(encoded, dreams).argmax(1).tolist() if dreams else []
            exact = self._compare(
                f"dream_tokens_exact_{step}", decoded, [goal.literal for goal in goals], lost
            )
            placed = [origin == goal.origin for origin, goal in zip(origins, goals, strict=True)]
            self._seen[f"dream_exact_{step}"] += [*map(and_, exact, placed, strict=True), *[False] * lost]
        copies = copying.observe([0] * len(starts), [episode.states[start] for start in starts])
        for step, dreams, goals, lost in _follow(copying, episode, dict(zip(starts, copies, strict=True))):
            copied = [copied_literal(copying, state.slots[0]) for state in dreams]
            self._compare(f"dream_guess_{step}", copied, [goal.literal for goal in goals], lost)

    def _replay_dreamed_proofs(self, encoded: EncodedBatch) -> None:
        for name, policy in _DREAMERS.items():
            lines = dreamed_proofs(encoded, policy, self._rng.spawn(1)[0])
            self._seen[name] += [is_real(encoded.matrices[0], line) for line in lines]

    def _judge(
        self, encoded: EncodedBatch, episode: Episode, latents: Sequence[LatentState], proof: list[int]
    ) -> None:
        """Open states only, and of a failed attempt only those after it left the proof."""
        values = value_logits(encoded.world.behaviour, latents).tolist()
        for done, (state, value) in enumerate(zip(episode.states, values, strict=True)):
            on_proof = episode.actions[:done] == proof[:done]
            if state.slots and state.legal and on_proof == (episode.kind == "proof"):
                self._critic.append(
                    (self._counts["problems"], on_proof, value, state.slots[0].depth, len(state.goals))
                )
