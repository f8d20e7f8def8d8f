"""Descriptive statistics of one variable, for every group of rows at once."""

from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from pydiscrim.stats.moments import Array

Method: TypeAlias = Literal[
    "STD", "MEAN", "MEDIAN", "SUM", "EUCLEN", "USTD", "RANGE", "MIDRANGE", "MAXABS", "IQR", "MAD"
]


class Summary:
    """Missing values are passed over. Each statistic has one entry for each group."""

    def __init__(
        self,
        values: Array,
        groups: Array | None = None,
        size: int = 1,
        frequency: Array | None = None,
        weight: Array | None = None,
    ) -> None:
        groups = np.zeros(len(values), np.intp) if groups is None else groups
        frequency = np.ones(len(values)) if frequency is None else frequency
        absent = np.isnan(values)
        self.missing = np.bincount(groups[absent], frequency[absent], size)
        keep = ~absent if absent.any() else slice(None)
        self._values, self._groups, self._size = values[keep], groups[keep], size
        self._frequency = frequency[keep]
        self._mass = self._frequency if weight is None else self._frequency * weight[keep]
        self.n = self._total(self._frequency)
        self.weight = self.n if weight is None else self._total(self._mass)

    def _total(self, terms: Array) -> Array:
        return np.bincount(self._groups, terms, self._size).astype(np.float64)

    def power_sum(self, power: int, about: Array | None = None) -> Array:
        terms = self._values if about is None else self._values - about[self._groups]
        return np.where(self.n > 0, self._total(self._mass * terms**power), np.nan)

    @cached_property
    def mean(self) -> Array:
        """Summed about the minimum, so that a constant's mean is exactly that constant."""
        return np.asarray(self.minimum + self.power_sum(1, self.minimum) / self.weight)

    @cached_property
    def css(self) -> Array:
        return self.power_sum(2, self.mean)

    def variance(self, vardef: str = "DF") -> Array:
        divisor = {"DF": self.n - 1, "N": self.n, "WDF": self.weight - 1}.get(vardef, self.weight)
        return np.where(divisor > 0, self.css / divisor, np.nan)

    @cached_property
    def minimum(self) -> Array:
        return self._extreme(np.minimum, np.inf)

    @cached_property
    def maximum(self) -> Array:
        return self._extreme(np.maximum, -np.inf)

    def _extreme(self, choose: np.ufunc, start: float) -> Array:
        extreme = np.full(self._size, start)
        choose.at(extreme, self._groups, self._values)
        return np.where(self.n > 0, extreme, np.nan)

    def skewness(self) -> Array:
        n, third = self.n, self.power_sum(3, self.mean) / self.variance() ** 1.5
        return np.asarray(n / ((n - 1) * (n - 2)) * third)

    def kurtosis(self) -> Array:
        n, fourth = self.n, self.power_sum(4, self.mean) / self.variance() ** 2
        return np.asarray((n * (n + 1) / (n - 1) * fourth - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3)))

    @cached_property
    def _ascending(self) -> Array:
        order = np.argsort(self._values)
        groups = self._groups[order].astype(np.min_scalar_type(self._size))
        return order[np.argsort(groups, kind="stable")]

    def quantile(self, share: float) -> Array:
        """SAS's definition 5: the empirical distribution function, averaged at a step."""
        if not len(self._values):
            return np.full(self._size, np.nan)
        running = np.cumsum(self._mass[self._ascending])
        target = np.cumsum(self.weight) - (1 - share) * self.weight
        fuzz = 1e-13 * running[-1]
        places = np.searchsorted(running, [target - fuzz, target + fuzz]).clip(0, len(running) - 1)
        middle = self._values[self._ascending[places]].mean(axis=0)
        return np.asarray(middle.clip(self.minimum, self.maximum))

    def about(self, centre: Array) -> "Summary":
        """The summary of the absolute deviations from a centre."""
        deviations = np.abs(self._values - centre[self._groups])
        weight = self._mass / self._frequency
        return Summary(deviations, self._groups, self._size, self._frequency, weight)


def location_and_scale(summary: Summary, method: str, vardef: str = "DF") -> tuple[Array, Array]:
    """What a method of standardizing subtracts, and what it then divides by."""
    zero = np.zeros_like(summary.n)
    match method:
        case "MEAN":
            return summary.mean, zero + 1
        case "MEDIAN":
            return summary.quantile(0.5), zero + 1
        case "SUM":
            return zero, summary.power_sum(1)
        case "EUCLEN":
            return zero, np.sqrt(summary.power_sum(2))
        case "USTD":
            return zero, np.sqrt(summary.power_sum(2) / summary.n)
        case "RANGE":
            return summary.minimum, summary.maximum - summary.minimum
        case "MIDRANGE":
            return (summary.maximum + summary.minimum) / 2, (summary.maximum - summary.minimum) / 2
        case "MAXABS":
            return zero, summary.about(zero).maximum
        case "IQR":
            return summary.quantile(0.5), summary.quantile(0.75) - summary.quantile(0.25)
        case "MAD":
            return summary.quantile(0.5), summary.about(summary.quantile(0.5)).quantile(0.5)
    return summary.mean, np.sqrt(summary.variance(vardef))
