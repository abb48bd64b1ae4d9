"""Actions as a latent state sees them: which are on offer, and their embeddings."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from d2p.model.latent import LatentSlot, LatentState
from d2p.model.layers import Packing, floats, take
from d2p.model.scene import Scene

Move = tuple[LatentState, int]


def offered(scene: Scene, state: LatentState) -> list[int]:
    """The statically possible actions: all that the matrix allows a goal of this origin."""
    matrix = scene.matrices[state.problem]
    if state.origin is None:
        return [] if state.started else (matrix.start_clauses + matrix.first_start).tolist()
    targets: list[int] = matrix.targets[matrix.connections_of(state.origin)].tolist()
    above = [state.slots[index].origin for index in state.path]
    return [matrix.first_reduction + k for k, origin in enumerate(above) if origin in targets] + targets


def parts_of(scene: Scene, state: LatentState, action: int) -> tuple[LatentSlot | None, list[LatentSlot]]:
    """The literal that the goal would connect with, and the new goals. Variables are not yet fresh."""
    matrix = scene.matrices[state.problem]
    if action >= matrix.first_reduction:
        return state.slots[state.path[action - matrix.first_reduction]], []
    clause = scene.clauses[state.problem, matrix.clause_of(action)]
    entry = next((slot for slot in clause if slot.origin == action), None)
    return entry, [slot for slot in clause if slot is not entry]


def lowest_variable(state: LatentState) -> int:
    return min([0, *[min(slot.shape) for slot in state.slots]])


def renamed(slot: LatentSlot, lowest: int) -> LatentSlot:
    """The slot with its variables moved below `lowest`."""
    return slot._replace(shape=tuple([token if token >= 0 else token + lowest for token in slot.shape]))


def embed_actions(scene: Scene, moves: Sequence[Move]) -> Tensor:
    """[moves, width], from the gist of the entry and the mean gist of the new goals."""
    parts = [parts_of(scene, state, action) for state, action in moves]
    entries = Packing([entry is not None for entry, _ in parts])
    goals = Packing([len(rest) for _, rest in parts])
    entry_gists = entries.mean(scene.memory.gists_of([entry for entry, _ in parts if entry is not None]))
    goal_gists = goals.mean(scene.memory.gists_of([slot for _, rest in parts for slot in rest]))
    embedded: Tensor = scene.world.actions(torch.cat([entry_gists, goal_gists], 1))
    return embedded


def describe_actions(scene: Scene, moves: Sequence[Move]) -> Tensor:
    """[moves, width + structure width + 1]: the embedding, its place in the matrix, and its kind."""
    clause_counts = [len(matrix.form.clauses) for matrix in scene.matrices]
    clause_starts = len(scene.literal_vectors) + Packing(clause_counts).starts
    rows, is_reduction = [], []
    for state, action in moves:
        matrix = scene.matrices[state.problem]
        is_reduction.append(action >= matrix.first_reduction)
        if is_reduction[-1]:
            action = state.slots[state.path[action - matrix.first_reduction]].origin
        if action < matrix.first_start:
            rows.append(scene.literal_packing.starts[state.problem] + action)
        else:
            rows.append(clause_starts[state.problem] + action - matrix.first_start)
    places = take(torch.cat([scene.literal_vectors, scene.structure.clauses.detach()]), rows)
    kinds = floats(np.array(is_reduction)[:, None], places)
    return torch.cat([embed_actions(scene, moves), places, kinds], 1)
