"""Upper tail probabilities, from SciPy."""

import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydiscrim.stats.moments import Array


@cache
def _special() -> Any:
    """The compiled functions of `scipy.special`, if need be without the rest of that package.

    Its `__init__` loads adapters for other array libraries, which would double a small run's time.
    """
    package = "scipy.special"
    if package not in sys.modules and (spec := find_spec(package)):
        sys.modules[package] = module_from_spec(spec)
        try:
            with suppress(ImportError):
                return import_module(f"{package}._ufuncs")
        finally:
            del sys.modules[package]
    return import_module(package)


class FTest(NamedTuple):
    f: float
    df1: float
    df2: float

    @property
    def p_value(self) -> float:
        return float(f_tail(self.f, self.df1, self.df2))


def f_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Array:
    return np.asarray(_special().fdtrc(*(np.asarray(x, float) for x in (df1, df2, f))))


def chi_square_tail(statistic: float, df: float) -> float:
    return float(_special().chdtrc(df, max(statistic, 0.0)))


def correlation_tail(r: Array, df: float) -> Array:
    """The two-sided probability of a correlation as strong as `r`."""
    return f_tail(df * r**2 / np.maximum(1 - r**2, 0), 1, df) if df > 0 else r * np.nan


def t_quantile(probability: float, df: Array) -> Array:
    return np.asarray(_special().stdtrit(df, probability))
