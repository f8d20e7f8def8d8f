"""Tests and measures of association in a table of counts."""

from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array
from pydiscrim.stats.separation import ChiSquareTest


class Association(NamedTuple):
    pearson: ChiSquareTest
    likelihood_ratio: ChiSquareTest
    continuity_adjusted: ChiSquareTest | None  # For a 2 by 2 table.
    mantel_haenszel: ChiSquareTest
    phi: float
    contingency: float
    cramers_v: float


def expected_counts(counts: Array) -> Array:
    return np.asarray(np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum())


def association(counts: Array, row_scores: Array, column_scores: Array) -> Association:
    n, expected = counts.sum(), expected_counts(counts)
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    pearson = ((counts - expected) ** 2 / expected).sum()
    likelihood = 2 * np.nansum(counts * np.log(counts / expected))
    yates = ((np.abs(counts - expected) - 0.5).clip(0) ** 2 / expected).sum()

    by_row, by_column = counts.sum(axis=1), counts.sum(axis=0)
    u, v = row_scores - by_row @ row_scores / n, column_scores - by_column @ column_scores / n
    trend = (n - 1) * (u @ counts @ v) ** 2 / ((by_row @ u**2) * (by_column @ v**2))

    phi = np.sqrt(pearson / n) * (np.sign(counts[0, 0] - expected[0, 0]) if df == 1 else 1)
    return Association(
        ChiSquareTest(pearson, df),
        ChiSquareTest(likelihood, df),
        ChiSquareTest(yates, 1) if df == 1 else None,
        ChiSquareTest(trend, 1),
        phi,
        np.sqrt(pearson / (pearson + n)),
        phi / np.sqrt(min(counts.shape) - 1),
    )


def equal_proportions(counts: Array) -> ChiSquareTest:
    return ChiSquareTest(((counts - counts.mean()) ** 2).sum() / counts.mean(), len(counts) - 1)


def fisher_exact(counts: Array) -> tuple[float, float, float, float]:
    """Of a 2 by 2 table: its left tail, right tail, own probability and two-sided probability."""
    from scipy.special import gammaln

    (a, b), (c, d) = np.rint(counts)
    first = np.arange(max(0, a - d), a + min(b, c) + 1)
    cells = np.array([first, a + b - first, a + c - first, d - a + first])
    logs = -gammaln(cells + 1).sum(axis=0)
    chances = np.exp(logs - logs.max())
    chances /= chances.sum()
    own = float(chances[first == a][0])
    as_extreme = chances <= own * (1 + 1e-7)
    return chances[first <= a].sum(), chances[first >= a].sum(), own, chances[as_extreme].sum()
