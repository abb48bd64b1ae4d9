"""A preset is a TOML file that overrides some of a run's settings."""

import tomllib
from pathlib import Path
from typing import Any

from d2p.errors import InputError
from d2p.logic.problem import read_file
from d2p.paths import ASSETS
from d2p.training.config import TrainConfig, merged, validated

PRESETS = ASSETS / "presets"


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def _read_preset(preset: str) -> dict[str, Any]:
    path = PRESETS / f"{preset}.toml" if preset in preset_names() else Path(preset)
    if not path.is_file():
        raise InputError(f"{preset} is neither a file nor a preset ({', '.join(preset_names())})")
    try:
        settings = _with_base(tomllib.loads(read_file(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    if isinstance(stages := settings.get("stages"), list):
        settings["stages"] = [_with_base(s, path) if isinstance(s, dict) else s for s in stages]
    return settings


def _with_base(table: dict[str, Any], file: Path) -> dict[str, Any]:
    """A file, or a stage, starts from the bundled preset that its key `preset` names."""
    if (base := table.pop("preset", None)) is None:
        return table
    if base not in preset_names():
        raise InputError(f"bad settings in {file}: preset: {base} is none of {', '.join(preset_names())}")
    return merged(_read_preset(base), table)


def load_preset(preset: str, **overrides: Any) -> TrainConfig:
    """`preset` is a bundled preset's name or a TOML file. Overrides that are None are left out."""
    return validated(_read_preset(preset) | {k: v for k, v in overrides.items() if v is not None}, preset)
