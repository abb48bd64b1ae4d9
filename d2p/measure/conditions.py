"""What decides the results of an evaluation, apart from the problems."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from d2p.errors import InputError
from d2p.measure.peers import PEERS
from d2p.paths import PACKAGE
from d2p.search.options import MAX_SIMULATIONS, Bonus, Tuning
from d2p.search.registry import takers_of

_PROVING_CODE = ("logic", "proof", "engines", "model", "search", "rl", "prover.py")


class Conditions(NamedTuple):
    planner: str = "auto"
    model: str | None = None
    settings: str | None = None
    simulations: int = MAX_SIMULATIONS
    time: float | None = None
    inferences: int | None = None
    selection: str | None = None
    exploration: float | None = None
    bonus: Bonus | None = None
    horizon: int | None = None
    policy: str | None = None  # As FILE.py:NAME.
    seed: int | None = None

    @property
    def tuning(self) -> Tuning:
        return Tuning(self.selection, self.exploration, self.bonus, self.horizon)

    @property
    def uses_model(self) -> bool:
        return self.planner in takers_of("model") and self.settings is None

    @property
    def limits(self) -> str:
        limits = ((self.time, "{:g} s"), (self.inferences, "{:,} inferences"))
        return ", ".join(form.format(limit) for limit, form in limits if limit) or "default limit"

    def stamp(self) -> dict[str, Any]:
        """Results with equal stamps may share a file. The model and the code count by their contents."""
        from d2p.model.checkpoint import read_checkpoint
        from d2p.search.own_policy import PolicyFile

        stamp = self._replace(model=None, seed=self.seed or None)._asdict()
        self.tuning.check(self.planner)
        if peer := PEERS.get(self.planner):
            if (self.inferences, self.settings, self.policy) != (None, None, None):
                raise InputError(
                    f"{peer.title} takes --time only: it has other inferences and settings than D2P"
                )
            stamp["code"] = peer.working_version()
        else:
            files = [
                f
                for f in sorted(PACKAGE.rglob("*.p[yl]"))
                if f.relative_to(PACKAGE).parts[0] in _PROVING_CODE
            ]
            stamp["code"] = digest(map(Path.read_bytes, files))
        if self.uses_model:
            weights = read_checkpoint(self.model).weights
            stamp["model"] = digest(weights[name].tobytes() for name in sorted(weights))
        if self.policy is not None:
            stamp["policy"] = digest(part.encode() for part in PolicyFile.read(self.policy)[1:])
        return {name: value for name, value in stamp.items() if value is not None}


def digest(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(part)
    return total.hexdigest()[:12]
