"""Canonical discriminant analysis: the directions that separate the classes best."""

from functools import cached_property

import numpy as np

from pydiscrim.stats.manova import Criterion, Design
from pydiscrim.stats.moments import Array, Sample, Scatter
from pydiscrim.stats.whitening import triangular_factor, whiten


class Canonical:
    """A variable that the earlier ones determine takes no part, and gets zero coefficients."""

    def __init__(self, sample: Sample, singular: float) -> None:
        self.sample = sample
        scale = sample.scale
        lower, redundant = triangular_factor(
            sample.total.covariance / np.outer(scale, scale), singular
        )
        used = np.delete(np.arange(sample.dimension), redundant)
        self.design = Design(len(used), sample.between.df, sample.pooled.df)
        count = int(self.design.s)

        pooled = sample.pooled.covariance[np.ix_(used, used)]
        whitener = whiten(pooled, scale[used], singular).matrix
        spread = sample.centred_means[:, used] * np.sqrt(sample.weights)[:, None]
        directions, lengths, _ = np.linalg.svd(whitener @ spread.T, full_matrices=False)
        self.roots: Array = lengths[:count] ** 2 / sample.pooled.divisor

        raw = np.zeros((sample.dimension, count))
        raw[used] = whitener.T @ directions[:, :count]
        # SAS's signs: with T = LL', the elements of L'a sum to a positive number.
        self.coefficients: Array = raw * np.where((lower.sum(axis=1) * scale) @ raw < 0, -1, 1)

    @cached_property
    def correlations(self) -> Array:
        return np.asarray(np.sqrt(self.roots / (1 + self.roots)))

    @property
    def standard_errors(self) -> Array:
        return np.asarray(1 / (1 + self.roots) / np.sqrt(self.sample.size - 1))

    @property
    def adjusted_correlations(self) -> Array:
        """Lawley's (1959) correction for bias; missing where it makes no sense."""
        r, squares = self.correlations, self.correlations**2
        pulls = squares / (squares[:, None] - squares)
        np.fill_diagonal(pulls, 0)
        bias = self.design.p + self.design.h - 2 - squares + 2 * (1 - squares) * pulls.sum(axis=1)
        adjusted: Array = r - (1 - squares) / (2 * (self.sample.size - 1) * r) * bias
        for i in range(len(r)):
            if not abs(adjusted[i]) <= r[i] or (i and adjusted[i] > adjusted[i - 1]):
                adjusted[i] = np.nan
        return adjusted

    def remainder_tests(self) -> list[Criterion]:
        """Whether each correlation and all that follow it are zero."""
        p, h, v = self.design
        return [Design(p - i, h - i, v).wilks(self.roots[i:]) for i in range(len(self.roots))]

    def structure(self, scatter: Scatter) -> Array:
        """Correlations of the variables with the canonical variables."""
        products = scatter.sscp @ self.coefficients
        variances = (self.coefficients * products).sum(axis=0)
        return np.asarray(products / np.sqrt(np.outer(scatter.sscp.diagonal(), variances)))

    def standardized(self, scatter: Scatter) -> Array:
        standardized: Array = self.coefficients * scatter.deviation[:, None]
        return standardized

    @property
    def class_means(self) -> Array:
        means: Array = self.sample.centred_means @ self.coefficients
        return means

    def scores(self, x: Array) -> Array:
        centred = x - self.sample.origin[:, None] - self.sample.centre[:, None]
        scores: Array = self.coefficients.T @ centred
        return scores
