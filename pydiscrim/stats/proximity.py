"""Distances between rows. Here, as in SciPy, observations are rows."""

import numpy as np

from pydiscrim.stats.moments import Array


def minkowski(a: Array, b: Array, weights: Array, power: float) -> Array:
    """Over the variables that both rows have, scaled up to the weight of all.

    An infinite power gives Chebyshev's distance, which is not scaled up.
    """
    from scipy.spatial.distance import cdist

    if not (np.isnan(a).any() or np.isnan(b).any()):
        if np.isinf(power):
            return np.asarray(cdist(a * weights, b * weights, "chebyshev"))
        return np.asarray(cdist(a, b, "minkowski", p=power, w=weights))

    total, shared = np.zeros((len(a), len(b))), np.zeros((len(a), len(b)))
    for first, second, weight in zip(a.T, b.T, weights, strict=True):
        gaps = np.abs(first[:, None] - second)
        shared += weight * ~np.isnan(gaps)
        gaps = np.nan_to_num(gaps)
        total = (
            np.maximum(total, weight * gaps) if np.isinf(power) else total + weight * gaps**power
        )
    if np.isinf(power):
        return np.where(shared > 0, total, np.nan)
    return np.asarray((total * weights.sum() / shared) ** (1 / power))


def correlations(a: Array, b: Array, weights: Array) -> Array:
    """The correlation of each two rows, over the variables that both have."""
    has_a, has_b = weights * ~np.isnan(a), 1.0 * ~np.isnan(b)
    a, b = (np.nan_to_num(rows - np.nanmean(rows, axis=1, keepdims=True)) for rows in (a, b))
    shared, sum_a, sum_b = has_a @ has_b.T, (weights * a) @ has_b.T, has_a @ b.T
    products = (weights * a) @ b.T - sum_a * sum_b / shared
    squares_a = (weights * a**2) @ has_b.T - sum_a**2 / shared
    squares_b = has_a @ (b**2).T - sum_b**2 / shared
    return np.asarray((products / np.sqrt(squares_a * squares_b)).clip(-1, 1))
