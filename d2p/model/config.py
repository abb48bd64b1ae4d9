"""The kind and the sizes of a model."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt


class ConfigTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModelConfig(ConfigTable):
    structure_width: PositiveInt = 64
    structure_layers: PositiveInt = 8
    copies: bool = False  # Whether it has a head for instances. Without one, they get plain prices.
    copy_width: int = Field(64, ge=32)
    copy_layers: PositiveInt = 6
    clauses: bool = False  # Whether it has a head for saturation's clauses.
    clause_width: PositiveInt = 32
    clause_layers: PositiveInt = 4
    scheduler: bool = False  # Whether it has one for `auto`. Without one, time goes by fixed weights.
    world: bool = True  # Without the world model, a checkpoint holds prices only.
    kind: Literal["vae", "rssm"] = "vae"  # Gaussian latents, or DreamerV2's recurrent categorical ones.
    width: int = Field(64, gt=0, multiple_of=4)
    latent: PositiveInt = 40
    embedder_layers: PositiveInt = 1
    state_layers: PositiveInt = 2
    comparer_layers: PositiveInt = 2
    summary_places: PositiveInt = 40
    summary_place_width: PositiveInt = 12
    meta_features: bool = False


def fixed_by(stored: dict[str, Any]) -> dict[str, Any]:
    """The settings that a model must share with a checkpoint, to take the weights that it has."""
    names = ["structure_width", "structure_layers"]
    if stored.get("copies"):
        names += ["copies", "copy_width", "copy_layers"]
    if stored.get("clauses"):
        names += ["clauses", "clause_width", "clause_layers"]
    if stored.get("scheduler"):
        names += ["scheduler"]
    if stored["world"]:
        names += ["kind", "width", "latent", "embedder_layers", "state_layers", "comparer_layers"]
        names += ["summary_places", "summary_place_width"]
    return {name: stored.get(name, ModelConfig.model_fields[name].default) for name in names}
