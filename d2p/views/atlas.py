"""Goals in the latent space: projected to a plane, and reconstructed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from d2p.calculus.matrix import Matrix
from d2p.logic.printing import show_literal
from d2p.measure.samples import sample_episodes
from d2p.model.decoding import decode, decode_summaries, summarise
from d2p.model.environment import read_problems
from d2p.model.networks import Model
from d2p.model.scene import by_itself


class MappedGoal(NamedTuple):
    goal: str
    from_latent: str
    from_summary: str
    problem: str
    predicate: str
    sign: str
    tokens: int
    variables: int
    on_proof: bool


class Atlas(NamedTuple):
    goals: list[MappedGoal]
    gists: np.ndarray  # [goals, width]: the part of each summary that the actor and critic build on
    points: np.ndarray  # [goals, 2]: the gists' first two principal components

    def neighbours(self, index: int, count: int = 6) -> list[tuple[int, float]]:
        distances = np.linalg.norm(self.gists - self.gists[index], axis=1)
        nearest = [other for other in np.argsort(distances).tolist() if other != index][:count]
        return [(other, float(distances[other])) for other in nearest]


@torch.no_grad()
def map_goals(model: Model, matrices: Sequence[Matrix]) -> Atlas:
    """The distinct goals met in each problem's proof, failed attempts and a random rollout."""
    goals, gists = [], [np.zeros((0, model.config.width), np.float32)]
    for matrix in matrices:
        scene, signature = read_problems(model, [matrix]), matrix.signature
        episodes = sample_episodes(model, scene, np.random.default_rng(0))
        on_proof = {
            by_itself(goal.literal): episode.kind == "proof"
            for episode in reversed(episodes)
            for state in episode.states
            for goal in state.goals
        }
        if not on_proof:
            continue
        slots = scene.encode([0] * len(on_proof), list(on_proof)).slots
        versions = zip(
            on_proof,
            decode(scene, 0, slots),
            decode_summaries(scene, 0, summarise(scene, slots)),
            strict=True,
        )
        for real, *decoded in versions:
            texts = [show_literal(literal, signature) for literal in (real, *decoded)]
            predicate, sign = (
                signature.symbols[real.atom[0]].name,
                "positive" if real.positive else "negative",
            )
            counts = len(real.atom), len({token for token in real.atom if token < 0})
            goals.append(
                MappedGoal(
                    texts[0],
                    texts[1],
                    texts[2],
                    matrix.form.problem.name,
                    predicate,
                    sign,
                    *counts,
                    on_proof[real],
                )
            )
        gists.append(scene.memory.gists_of(slots).cpu().numpy())
    vectors = np.concatenate(gists)
    centred = vectors - vectors.sum(0) / max(len(vectors), 1)
    axes = np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]
    return Atlas(goals, vectors, centred @ axes)
