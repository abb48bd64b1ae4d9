"""The two engines of the real calculus, by name."""

from d2p.calculus.kernel import Kernel
from d2p.calculus.matrix import Matrix
from d2p.calculus.state import Engine
from d2p.errors import InputError
from d2p.leancop.engine import PrologEngine

ENGINES = {"kernel": Kernel, "prolog": PrologEngine}


def open_engine(name: str, matrix: Matrix) -> Engine:
    if name not in ENGINES:
        raise InputError(f"there is no engine {name}; choose from {', '.join(ENGINES)}")
    return ENGINES[name](matrix)
