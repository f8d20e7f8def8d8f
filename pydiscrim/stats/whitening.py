"""Invert a covariance matrix once, so that every distance is a plain sum of squares.

A singular matrix gets SAS's quasi-inverse: its null directions keep a tiny variance, and so
count heavily, where a pseudo-inverse would ignore them.
"""

from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array

# A variance this small beside the total is what rounding leaves of zero.
_NO_VARIANCE = 1e-26


class Whitener(NamedTuple):
    matrix: Array  # Times a deviation, it gives uncorrelated unit coordinates; null ones last.
    log_det: float
    dependent: list[int]  # Variables that the earlier ones determine.
    tolerance: float  # The least 1 - R² of any other variable on the earlier ones.
    spectrum: Array  # Of a singular matrix, the eigenvalues that were kept, in scaled units.

    @property
    def rank(self) -> int:
        return len(self.matrix) - len(self.dependent)

    @property
    def inverse(self) -> Array:
        inverse: Array = self.matrix.T @ self.matrix
        return inverse

    def squared_lengths(self, deviations: Array) -> Array:
        return sum_of_squares(self.matrix @ deviations)


def sum_of_squares(block: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", block, block))


def triangular_factor(matrix: Array, singular: float) -> tuple[Array, list[int]]:
    """The lower Cholesky factor, with a zero column for each dependent variable; and those."""
    variances = matrix.diagonal()
    try:
        lower = np.linalg.cholesky(matrix)
        if (lower.diagonal() ** 2 > np.maximum(singular * variances, _NO_VARIANCE)).all():
            return lower, []
    except np.linalg.LinAlgError:
        pass
    lower, dependent = np.zeros_like(matrix), []
    for j, variance in enumerate(variances):
        residual = matrix[j:, j] - lower[j:, :j] @ lower[j, :j]
        if residual[0] > max(singular * variance, _NO_VARIANCE):
            lower[j:, j] = residual / np.sqrt(residual[0])
        else:
            dependent.append(j)
    return lower, dependent


def whiten(covariance: Array, scale: Array, singular: float) -> Whitener:
    """`scale` holds the total standard deviations, so that units never decide the rank."""
    scaled = covariance / np.outer(scale, scale)
    lower, dependent = triangular_factor(scaled, singular)
    pivots = lower.diagonal() ** 2
    tolerance = float(np.min(pivots[pivots > 0] / scaled.diagonal()[pivots > 0], initial=1.0))
    unscale = 2 * float(np.log(scale).sum())
    if not dependent:
        log_det = float(np.log(pivots).sum()) + unscale
        return Whitener(np.linalg.inv(lower) / scale, log_det, [], tolerance, np.empty(0))

    ascending, vectors = np.linalg.eigh(scaled)
    kept = np.maximum(ascending[len(dependent) :][::-1], _NO_VARIANCE)
    patch = singular * (kept.mean() if len(kept) else 1.0)
    values = np.concatenate([kept, np.full(len(dependent), patch)])
    matrix = vectors.T[::-1] / np.sqrt(values)[:, None] / scale
    return Whitener(matrix, float(np.log(values).sum()) + unscale, dependent, tolerance, kept)
