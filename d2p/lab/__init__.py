"""Small seeded experiments on the methods that D2P is built from."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from d2p.errors import InputError
from d2p.lab.experiments import EXPERIMENTS

if TYPE_CHECKING:
    from d2p.lab.findings import Findings


def run_experiment(
    name: str, report: Callable[[float], None] = lambda _: None, **settings: float
) -> Findings:
    """A setting that is left out has its default. `report` hears the share done, and may raise."""
    if name not in EXPERIMENTS:
        raise InputError(f"there is no experiment {name}; choose from {', '.join(EXPERIMENTS)}")
    knobs = EXPERIMENTS[name].knobs
    if unknown := settings.keys() - knobs.keys():
        raise InputError(f"{name} has no setting {min(unknown)}; it has {', '.join(knobs)}")
    values = {key: knob.checked(key, settings.get(key, knob.default)) for key, knob in knobs.items()}
    return import_module(f"d2p.lab.{name.replace('-', '_')}").run(report, **values)
