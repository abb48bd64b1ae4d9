"""The few statistics that the report needs."""

from collections.abc import Sequence

import numpy as np


def f1_score(pairs: Sequence[tuple[bool, bool]]) -> float:
    """pairs: (truth, prediction)."""
    truth, predicted = np.array(pairs).T
    return float(2 * (truth & predicted).sum() / (truth.sum() + predicted.sum()))


def paired_auc(groups: np.ndarray, positive: np.ndarray, scores: np.ndarray) -> tuple[float, int]:
    """The chance that a positive outscores a negative of its own group, averaged over the groups
    that have both, and the number of those.
    """
    areas = []
    for group in np.unique(groups):
        high, low = scores[(groups == group) & positive], scores[(groups == group) & ~positive]
        if len(high) and len(low):
            areas.append((np.sign(high[:, None] - low).mean() + 1) / 2)
    return float(np.mean(areas)), len(areas)


def fitted_scores(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Logistic regression's scores on the very data that it was fitted to, by Newton's method."""
    inputs = np.column_stack([features, np.ones(len(labels))])
    weights, ridge = np.zeros(inputs.shape[1]), 1e-2
    for _ in range(25):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (labels - chances) - ridge * weights)
    return np.asarray(inputs @ weights)
