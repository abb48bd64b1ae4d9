"""Every trained part of D2P, and saving and loading them."""

import os
from functools import lru_cache
from pathlib import Path

import torch
from pydantic import ValidationError
from torch import nn

from d2p.errors import InputError
from d2p.model.checkpoint import Checkpoint, read_checkpoint, weights_file
from d2p.model.config import ModelConfig
from d2p.model.graph.clause_head import ClauseHead, clause_head_shapes
from d2p.model.graph.connection_head import StructureEncoder, weight_shapes
from d2p.model.graph.instance_head import InstanceHead, instance_head_shapes
from d2p.model.graph.weights import GraphWeights
from d2p.model.scheduler.weights import SchedulerWeights
from d2p.model.world.comparer import Comparer
from d2p.model.world.contents import ContentDecoder
from d2p.model.world.distributions import codebook
from d2p.model.world.embedders import Decoder, LiteralEncoder, Summariser, TokenTransformer
from d2p.model.world.layers import mlp
from d2p.model.world.recurrent import Recurrent
from d2p.model.world.shapes import CODE_WIDTH
from d2p.model.world.state_embedder import SlotTransformer, StateEncoder

META_FEATURES = ("goals", "depth", "lemmas", "variables", "tokens")
_PARTS_SINCE_FORMAT_4 = (".encoders.states.cells.", ".state_decoder.", ".comparer.differs.")


class Encoders(nn.Module):
    """What turns real things into latents. A dreamed step uses none of it."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.literals = LiteralEncoder(config)
        self.states = StateEncoder(config)


class Dynamics(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.comparer = Comparer(config)
        self.tokens = TokenTransformer(config, config.latent)
        self.recurrent = Recurrent(config) if config.kind == "rssm" else None
        if self.recurrent is None:
            self.carry = nn.Linear(config.latent, config.width)
            self.action = nn.Linear(config.width, config.width)
            self.states = SlotTransformer(config)


class Heads(nn.Module):
    """The action mask's head is the comparer's verdict."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        latent, width = config.latent, config.width
        self.reward = mlp(latent, width, 1, start_at_zero=True)
        self.discount = mlp(latent + 2, width, 1)
        self.origin = nn.Linear(latent, config.structure_width)
        self.gist = nn.Linear(latent, width)  # To the pooled embedding. Checkpoints store this name.
        self.meta = mlp(latent, width, len(META_FEATURES)) if config.meta_features else None


class Behaviour(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        inputs = config.latent + config.width + config.structure_width + 1
        self.actor = mlp(inputs, 2 * config.width, 1, start_at_zero=True)
        self.critic = mlp(config.latent, 2 * config.width, 1, start_at_zero=True)


class WorldModel(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.encoders = Encoders(config)
        self.codebook = codebook(config.latent) if config.kind == "rssm" else nn.Identity()
        self.summariser = Summariser(config)
        self.decoder = Decoder(config, config.latent)
        self.summary_decoder = Decoder(config, config.summary_place_width + CODE_WIDTH + 1)
        self.actions = nn.Linear(2 * config.width, config.width)
        self.dynamics = Dynamics(config)
        self.heads = Heads(config)
        self.behaviour = Behaviour(config)
        self.state_decoder = ContentDecoder(config)


class Model(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.structure = GraphWeights(
            StructureEncoder, weight_shapes(config.structure_width, config.structure_layers)
        )
        self.world_model = WorldModel(config) if config.world else None
        shapes = instance_head_shapes(config.copy_width, config.copy_layers)
        self.copies = GraphWeights(InstanceHead, shapes) if config.copies else None
        shapes = clause_head_shapes(config.clause_width, config.clause_layers)
        self.clauses = GraphWeights(ClauseHead, shapes) if config.clauses else None
        self.scheduler = SchedulerWeights() if config.scheduler else None

    @property
    def world(self) -> WorldModel:
        if self.world_model is None:
            raise InputError("this checkpoint holds prices only; train one with a world model")
        return self.world_model

    def checkpoint(self) -> Checkpoint:
        weights = {name: value.detach().cpu().numpy() for name, value in self.state_dict().items()}
        return Checkpoint(self.config.model_dump(), weights)


def is_of_a_later_part(name: str) -> bool:
    """Older checkpoints lack these weights. Untrained, they change nothing that those could do."""
    return any(part in name for part in _PARTS_SINCE_FORMAT_4)


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """Loads a checkpoint or a run folder; by default, the shipped model."""
    checkpoint = read_checkpoint(path).own()
    try:
        model = Model(ModelConfig(**checkpoint.config))
        later = {name: 0 * w for name, w in model.state_dict().items() if is_of_a_later_part(name)}
        model.load_state_dict(later | {name: torch.tensor(w) for name, w in checkpoint.weights.items()})
    except ValidationError, RuntimeError:
        raise InputError(f"the weights in {path} do not fit its config") from None
    return model.eval().requires_grad_(False)


def shared_model(path: str | os.PathLike[str] | None = None) -> Model:
    """As `load_model`, for callers that leave it unchanged: it is loaded again only when its file is new."""
    file = weights_file(path).resolve()
    return model_as_of(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def model_as_of(file: Path, _modified: int) -> Model:
    return load_model(file)
