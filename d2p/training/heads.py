"""The heads that learn from searches."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from d2p.engines.interface import Trace
from d2p.training import clause_examples, instance_examples


class Head(NamedTuple):
    part: str  # Of the model, and the setting that gives a model one.
    loss_of: Callable[[Any, Any], Tensor]


# By the planner, which also names its table of settings.
HEADS = {
    "paths": Head("copies", instance_examples.loss_of),
    "saturation": Head("clauses", clause_examples.loss_of),
}
# Of the heads that price an engine's choices, and so learn from its trace.
EXAMPLE_OF_TRACE: dict[str, Callable[[Trace, int, np.random.Generator], Any]] = {
    "paths": instance_examples.example_of,
    "saturation": clause_examples.example_of,
}
