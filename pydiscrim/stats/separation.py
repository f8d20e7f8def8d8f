"""How far apart the classes lie, and tests of whether they differ."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array, Sample
from pydiscrim.stats.normal import Functions
from pydiscrim.stats.tails import FTest, chi_square_tail, f_tail
from pydiscrim.stats.whitening import Whitener, whiten


class ChiSquareTest(NamedTuple):
    statistic: float
    df: int

    @property
    def p_value(self) -> float:
        return chi_square_tail(self.statistic, self.df)


class Anova(NamedTuple):
    r_square: Array
    ratio: Array
    f: Array
    p_value: Array
    mean_r_square: float
    weighted_r_square: float


def homogeneity_test(sample: Sample, pooled: Whitener, own: Sequence[Whitener]) -> ChiSquareTest:
    """Test whether the classes share one covariance matrix (Box 1949).

    A class of one row has no covariance, and takes no part.
    """
    varied = sample.sizes > 1
    df, k, p = sample.sizes[varied] - 1, int(varied.sum()), sample.dimension
    if k < 2:
        return ChiSquareTest(np.nan, 0)
    box_m = df @ (pooled.log_det - np.array([whitener.log_det for whitener in own])[varied])
    imbalance = (1 / df).sum() - 1 / df.sum()
    correction = 1 - imbalance * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (k - 1))
    return ChiSquareTest(float(correction * box_m), (k - 1) * p * (p + 1) // 2)


def anova(sample: Sample) -> Anova:
    between, total = sample.between.sscp.diagonal(), sample.total.sscp.diagonal()
    r_square, ratio = between / total, between / sample.pooled.sscp.diagonal()
    f = ratio * sample.pooled.df / sample.between.df
    p_value = f_tail(f, sample.between.df, sample.pooled.df)
    mean = np.nansum(r_square) / np.count_nonzero(total)
    return Anova(r_square, ratio, f, p_value, mean, between.sum() / total.sum())


def squared_distances(sample: Sample, whiteners: Sequence[Whitener]) -> Array:
    """From the row's class to the column's, in the covariance of the column's."""
    means = sample.offsets.T
    return np.array([w.squared_lengths(means - means[:, [j]]) for j, w in enumerate(whiteners)]).T


def hotelling(
    distance: Array, first: Array, second: Array, p: int, df: float
) -> tuple[Array, float]:
    """The F value of a squared distance between samples of two sizes, and its denominator DF."""
    df2 = df - p + 1 if df >= p else np.nan
    return distance * first * second / (first + second) * df2 / max(df * p, 1), df2


def class_pairs(sample: Sample) -> list[tuple[int, int]]:
    return list(combinations(range(len(sample.classes)), 2))


def pairwise_functions(sample: Sample, pooled: Whitener, log_priors: Array) -> Functions:
    """W_ij, which is not negative on the side of class i."""
    i, j = np.array(class_pairs(sample)).T
    coefficients = (sample.offsets[i] - sample.offsets[j]) @ pooled.inverse
    midpoints = (sample.means[i] + sample.means[j]) / 2
    constants = log_priors[i] - log_priors[j] - (coefficients * midpoints).sum(axis=1)
    return Functions(constants, coefficients)


def pairwise_test(sample: Sample, i: int, j: int, singular: float) -> tuple[float, FTest]:
    """Two classes' squared distance, in a covariance pooled from those two alone, and its test."""
    pair = Sample([sample.classes[i], sample.classes[j]])
    whitener = whiten(pair.pooled.covariance, pair.scale, singular)
    distance = squared_distances(pair, [whitener])[1, 0]
    f, df2 = hotelling(distance, pair.sizes[0], pair.sizes[1], whitener.rank, pair.pooled.df)
    return float(distance), FTest(float(f), whitener.rank, df2)
