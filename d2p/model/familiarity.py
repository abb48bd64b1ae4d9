"""What a model learned from a user's problems is used on problems like them, and on no others.

A few minutes on one domain would otherwise undo what the heads know of the rest. Problems are alike if their
`problem_features` are close. A model keeps a sample of those that it has seen; an unused row is all zeros.
"""

from collections.abc import Iterable

import numpy as np

from d2p.engines.records import Floats
from d2p.model.features import FEATURES

FAMILIAR_SHAPE = 1024, FEATURES
_ALIKE, _AS_GOOD_AS_THE_SAME = 1.0, 0.3


def _distance(familiar: Floats, features: Floats) -> float:
    distances = np.linalg.norm(familiar - features, axis=1)
    return float(distances.min(initial=np.inf, where=familiar.any(1)))


def is_familiar(familiar: Floats, features: Floats) -> bool:
    return _distance(familiar, features) <= _ALIKE


def with_seen(familiar: Floats, seen: Iterable[Floats]) -> Floats:
    """When there is no more room, the oldest go."""
    for features in seen:
        if _distance(familiar, features) > _AS_GOOD_AS_THE_SAME:
            familiar = np.vstack([features, familiar[:-1]])
    return familiar
