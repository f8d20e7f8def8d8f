"""All that fitting needs to know about the rows: their count, mean and centred cross-products.

Moments merge with `+`, so data of any length are read once, in blocks. Each keeps its first
row as an origin: a mean of 1e9 then costs no digits, and a constant has exactly zero variance.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Moments(NamedTuple):
    size: float  # The sum of frequencies.
    weight: float  # The sum of frequency times weight.
    origin: Array
    offset: Array  # The mean, less the origin.
    sscp: Array

    @classmethod
    def of(cls, x: Array, frequency: Array | None = None, weight: Array | None = None) -> "Moments":
        origin = x[:, 0].copy()
        centred = x - origin[:, None]
        size = float(x.shape[1] if frequency is None else frequency.sum())
        mass = weight if frequency is None else frequency if weight is None else frequency * weight
        total = size if mass is None else float(mass.sum())
        offset = (centred.sum(axis=1) if mass is None else centred @ mass) / total
        centred -= offset[:, None]
        if mass is not None:
            centred *= np.sqrt(mass)
        return cls(size, total, origin, offset, centred @ centred.T)

    def __add__(self, other: "Moments") -> "Moments":  # type: ignore[override]
        weight = self.weight + other.weight
        step = other.mean_from(self.origin) - self.offset
        sscp = np.outer(step, step * (self.weight * other.weight / weight))
        sscp += self.sscp
        sscp += other.sscp
        offset = self.offset + step * (other.weight / weight)
        return Moments(self.size + other.size, weight, self.origin, offset, sscp)

    def mean_from(self, origin: Array) -> Array:
        shifted: Array = (self.origin - origin) + self.offset
        return shifted

    @property
    def mean(self) -> Array:
        mean: Array = self.origin + self.offset
        return mean

    @property
    def scatter(self) -> "Scatter":
        return Scatter(self.sscp, self.size - 1, max(self.size - 1, 1))


class Scatter(NamedTuple):
    """Sums of squares and cross-products, and the matrices that follow from them."""

    sscp: Array
    df: float
    divisor: float

    @property
    def covariance(self) -> Array:
        return self.sscp / self.divisor

    @property
    def deviation(self) -> Array:
        return np.asarray(np.sqrt(self.sscp.diagonal() / self.divisor))

    @property
    def correlation(self) -> Array:
        root = np.sqrt(self.sscp.diagonal())
        return np.asarray(np.clip(self.sscp / np.outer(root, root), -1, 1))


class Sample:
    """The moments of every class. `within` replaces their pooled SSCP if only that is known."""

    def __init__(self, classes: Sequence[Moments], within: Array | None = None) -> None:
        self.classes = classes
        self.sizes: Array = np.array([moments.size for moments in classes])
        self.weights: Array = np.array([moments.weight for moments in classes])
        self.size = float(self.sizes.sum())
        self.dimension = len(classes[0].origin)
        self._within = within
        # One far class must not cost the others their digits, so the origin is a middle one.
        self.origin: Array = np.sort([m.origin for m in classes], axis=0)[len(classes) // 2]
        self.offsets: Array = np.array([moments.mean_from(self.origin) for moments in classes])
        self.centre: Array = self.weights @ self.offsets / self.weights.sum()

    @property
    def means(self) -> Array:
        means: Array = self.origin + self.offsets
        return means

    @property
    def mean(self) -> Array:
        mean: Array = self.origin + self.centre
        return mean

    @property
    def centred_means(self) -> Array:
        centred: Array = self.offsets - self.centre
        return centred

    @cached_property
    def pooled(self) -> Scatter:
        within = np.sum([m.sscp for m in self.classes], 0) if self._within is None else self._within
        df = self.size - len(self.classes)
        return Scatter(within, df, max(df, 1))

    @cached_property
    def between(self) -> Scatter:
        spread = self.centred_means * np.sqrt(self.weights)[:, None]
        df = len(self.classes) - 1
        return Scatter(spread.T @ spread, df, self.size * df / (df + 1))

    @cached_property
    def total(self) -> Scatter:
        return Scatter(self.pooled.sscp + self.between.sscp, self.size - 1, self.size - 1)

    @cached_property
    def scale(self) -> Array:
        """The units in which singularity is judged: total standard deviations."""
        return np.where(self.total.deviation > 0, self.total.deviation, 1.0)
