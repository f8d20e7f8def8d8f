"""Upper tail probabilities. SciPy is slow to import, so each function imports it when called."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydiscrim.stats.moments import Array


class FTest(NamedTuple):
    f: float
    df1: float
    df2: float

    @property
    def p_value(self) -> float:
        return float(f_tail(self.f, self.df1, self.df2))


def f_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Array:
    from scipy.special import fdtrc

    return np.asarray(fdtrc(np.asarray(df1, float), np.asarray(df2, float), np.asarray(f, float)))


def chi_square_tail(statistic: float, df: float) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, max(statistic, 0.0)))


def correlation_tail(r: Array, df: float) -> Array:
    """The two-sided probability of a correlation as strong as `r`."""
    return f_tail(df * r**2 / np.maximum(1 - r**2, 0), 1, df) if df > 0 else r * np.nan


def t_quantile(probability: float, df: Array) -> Array:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(df, probability))
