"""D2P, Dreaming to Prove: a first-order theorem prover that learns."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from d2p.errors import D2PError, ProofRejected
from d2p.logic.converting import convert
from d2p.logic.problem import Problem, load, parse
from d2p.logic.theories import SharedTheory

if TYPE_CHECKING:
    from d2p.api import check, embed, forecast, make_env, stepper
    from d2p.output import format_result
    from d2p.prover import Result, prove
    from d2p.steering import steer

__version__ = "0.3.0"
__all__ = [
    "D2PError",
    "Problem",
    "ProofRejected",
    "Result",
    "SharedTheory",
    "check",
    "convert",
    "embed",
    "forecast",
    "format_result",
    "load",
    "make_env",
    "parse",
    "prove",
    "steer",
    "stepper",
]
_HOMES = {"Result": "prover", "prove": "prover", "format_result": "output", "steer": "steering"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that reading and checking never wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module 'd2p' has no attribute '{name}'")
    return getattr(import_module(f"d2p.{_HOMES.get(name, 'api')}"), name)
