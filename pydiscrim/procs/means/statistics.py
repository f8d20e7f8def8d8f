"""The statistics that PROC MEANS knows, by keyword."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array
from pydiscrim.stats.summaries import Summary
from pydiscrim.stats.tails import f_tail, t_quantile


class Convention(NamedTuple):
    vardef: str
    alpha: float


class Statistic(NamedTuple):
    name: str  # In an output data set.
    heading: str
    compute: Callable[[Summary, Convention], Array]


def _deviation(summary: Summary, convention: Convention) -> Array:
    return np.asarray(np.sqrt(summary.variance(convention.vardef)))


def _error(summary: Summary) -> Array:
    return np.asarray(np.sqrt(summary.variance() / summary.weight))


def _margin(summary: Summary, convention: Convention) -> Array:
    return np.asarray(t_quantile(1 - convention.alpha / 2, summary.n - 1) * _error(summary))


def _percentile(name: str, heading: str, percent: int) -> Statistic:
    return Statistic(name, heading, lambda s, _: s.quantile(percent / 100))


STATISTICS = {
    "N": Statistic("N", "N", lambda s, _: s.n),
    "NMISS": Statistic("NMiss", "N\nMiss", lambda s, _: s.missing),
    "SUMWGT": Statistic("SumWgt", "Sum Wgts", lambda s, _: s.weight),
    "SUM": Statistic("Sum", "Sum", lambda s, _: s.power_sum(1)),
    "MEAN": Statistic("Mean", "Mean", lambda s, _: s.mean),
    "STD": Statistic("StdDev", "Std Dev", _deviation),
    "VAR": Statistic("Var", "Variance", lambda s, c: s.variance(c.vardef)),
    "STDERR": Statistic("StdErr", "Std Error", lambda s, _: _error(s)),
    "CV": Statistic("CV", "Coeff of Variation", lambda s, c: 100 * _deviation(s, c) / s.mean),
    "CSS": Statistic("CSS", "Corrected SS", lambda s, _: s.css),
    "USS": Statistic("USS", "USS", lambda s, _: s.power_sum(2)),
    "MIN": Statistic("Min", "Minimum", lambda s, _: s.minimum),
    "MAX": Statistic("Max", "Maximum", lambda s, _: s.maximum),
    "RANGE": Statistic("Range", "Range", lambda s, _: s.maximum - s.minimum),
    "SKEWNESS": Statistic("Skew", "Skewness", lambda s, _: s.skewness()),
    "KURTOSIS": Statistic("Kurt", "Kurtosis", lambda s, _: s.kurtosis()),
    "T": Statistic("t", "t Value", lambda s, _: s.mean / _error(s)),
    "PROBT": Statistic(
        "Probt", "Pr > |t|", lambda s, _: f_tail((s.mean / _error(s)) ** 2, 1, s.n - 1)
    ),
    "LCLM": Statistic("LCLM", "Lower {}%\nCL for Mean", lambda s, c: s.mean - _margin(s, c)),
    "UCLM": Statistic("UCLM", "Upper {}%\nCL for Mean", lambda s, c: s.mean + _margin(s, c)),
    "MEDIAN": _percentile("Median", "Median", 50),
    "Q1": _percentile("Q1", "Lower Quartile", 25),
    "Q3": _percentile("Q3", "Upper Quartile", 75),
    "QRANGE": Statistic(
        "QRange", "Quartile Range", lambda s, _: s.quantile(0.75) - s.quantile(0.25)
    ),
    **{
        f"P{percent}": _percentile(
            f"P{percent}", f"{percent}{'st' if percent == 1 else 'th'} Pctl", percent
        )
        for percent in (1, 5, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 95, 99)
    },
}
ALIASES = {"STDDEV": "STD", "SKEW": "SKEWNESS", "KURT": "KURTOSIS", "PRT": "PROBT"}
