"""Dreamed proofs, tried in the calculus. A real one is a proof; a false one shows what to learn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from d2p.engines.tableau.kernel import Kernel
from d2p.training.replay import FalseDream
from d2p.training.tasks import Task

Line = tuple[int, ...]


class DreamFindings(NamedTuple):
    task: Task
    proofs: list[Line]
    false_dreams: list[FalseDream]
    real_steps: int  # A refused action counts as one.


def replayed(task: Task, lines: Iterable[Line]) -> DreamFindings:
    """Lines that begin alike share those steps."""
    kernel, proofs, false_dreams = Kernel(task.matrix), [], dict[tuple[Line, int | None], None]()
    for line in sorted(lines):
        kernel.rewind(shared := kernel.shared_with(line))
        refused = _first_refused(kernel, line[shared:])
        if refused is None and kernel.proved:
            proofs.append(line)
        else:
            false_dreams[tuple(kernel.actions), refused] = None
    refusals = sum(refused is not None for _, refused in false_dreams)
    found = [FalseDream(task.key, list(actions), refused) for actions, refused in false_dreams]
    return DreamFindings(task, proofs, found, kernel.inferences + refusals)


def _first_refused(kernel: Kernel, actions: Sequence[int]) -> int | None:
    return next((action for action in actions if not kernel.try_step(action)), None)
