"""The four multivariate tests of equal class means, with their F approximations."""

from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array
from pydiscrim.stats.tails import FTest


class Criterion(NamedTuple):
    value: float
    test: FTest


class Design(NamedTuple):
    p: int  # Variables.
    h: float  # Degrees of freedom between classes.
    v: float  # And within them.

    @property
    def s(self) -> float:
        return min(self.p, self.h)

    @property
    def m(self) -> float:
        return (abs(self.p - self.h) - 1) / 2

    @property
    def n(self) -> float:
        return (self.v - self.p - 1) / 2

    def wilks(self, roots: Array) -> Criterion:
        """Rao's approximation (1951). `roots` are the eigenvalues of Inv(E)*H."""
        p, h, v = self
        log_inverse = float(np.log1p(roots).sum())
        t = np.sqrt((p**2 * h**2 - 4) / (p**2 + h**2 - 5)) if p**2 + h**2 > 5 and p else 1.0
        df2 = (v - (p - h + 1) / 2) * t - (p * h - 2) / 2
        return _criterion(np.exp(-log_inverse), np.expm1(log_inverse / t), p * h, df2)

    def pillai(self, roots: Array) -> Criterion:
        s, trace = self.s, (roots / (1 + roots)).sum()
        ratio = trace / ((1 / (1 + roots)).sum() + s - len(roots))
        return _criterion(trace, ratio, s * (2 * self.m + s + 1), s * (2 * self.n + s + 1))

    def hotelling_lawley(self, roots: Array) -> Criterion:
        """McKeon's approximation (1974), or with few rows that of Pillai and Samson (1959)."""
        (p, h, _), s, n, trace = self, self.s, self.n, roots.sum()
        if n <= 0 or s <= 1:
            return _criterion(trace, trace / s, s * (2 * self.m + s + 1), 2 * (s * n + 1))
        b = np.divide((p + 2 * n) * (h + 2 * n), 2 * (2 * n + 1) * (n - 1))
        df2 = 4 + (p * h + 2) / (b - 1)
        return _criterion(trace, trace * 2 * n / (df2 - 2), p * h, df2)

    def roy(self, roots: Array) -> Criterion:
        r, largest = max(self.p, self.h), roots.max(initial=0.0)
        return _criterion(largest, largest, r, self.v - r + self.h)


def _criterion(value: float, ratio: float, df1: float, df2: float) -> Criterion:
    if df1 <= 0 or df2 <= 0:
        return Criterion(float(value), FTest(np.nan, df1, np.nan))
    return Criterion(float(value), FTest(float(ratio * df2 / df1), df1, float(df2)))
