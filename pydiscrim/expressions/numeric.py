"""Mathematical, summary and distribution functions."""

import math
import statistics
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from pydiscrim.data.missing import MISSING
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.catalog import Function

_FUZZ = 1e-12
_CONSTANTS = {
    "PI": math.pi,
    "E": math.e,
    "EULER": 0.5772156649015329,
    "BIG": sys.float_info.max,
    "SMALL": sys.float_info.min,
    "MACEPS": sys.float_info.epsilon,
}


def strict(compute: Callable[..., Any], parameters: str = "n") -> Function:
    """A function that is missing if an argument is missing or out of its domain."""

    def call(*arguments: Any) -> float:
        try:
            result = float(compute(*arguments))
        except (ArithmeticError, ValueError):
            return MISSING
        return MISSING if result - result else result

    return Function(call, parameters)


def _summary(compute: Callable[[list[float]], float]) -> Function:
    """A function of the values that are not missing."""

    def call(*values: float) -> float:
        present = [value for value in values if value == value]
        return compute(present) if present else MISSING

    return strict(call, "n*")


def _fuzzed(value: float) -> float:
    return round(value) if abs(value - round(value)) < _FUZZ else value


def _round(value: float, unit: float = 1.0) -> float:
    if unit <= 0:
        raise ValueError(unit)
    units = abs(value) / unit
    count = math.copysign(math.floor(units + 0.5 + min(units * 1e-13, 1e-6)), value) + 0.0
    # Dividing by 100 gives the very number that 3.14 is; multiplying by 0.01 may not.
    inverse = round(1 / unit)
    return count / inverse if inverse and abs(inverse * unit - 1) < _FUZZ else count * unit


def _mod(value: float, divisor: float) -> float:
    rest = math.fmod(value, divisor)
    return 0.0 if min(abs(rest), abs(divisor) - abs(rest)) < _FUZZ * min(abs(divisor), 1) else rest


def _css(values: Sequence[float]) -> float:
    mean = statistics.fmean(values)
    return math.fsum((value - mean) ** 2 for value in values)


def _variance(values: Sequence[float]) -> float:
    return _css(values) / (len(values) - 1)


def _ordinal(rank: float, *values: float, reverse: bool) -> float:
    present = sorted((value for value in values if value == value), reverse=reverse)
    return present[int(rank) - 1] if 1 <= rank <= len(present) else MISSING


def choose(place: float, values: Sequence[Any], missing: Any) -> Any:
    """A negative place counts from the end."""
    return values[int(place) - (place > 0)] if 1 <= abs(place) <= len(values) else missing


def is_missing(value: Any) -> bool:
    return not value.strip(" ") if isinstance(value, str) else bool(value != value)


@cache
def _scipy(name: str) -> Any:
    from scipy import special

    return getattr(special, name)


def _special(name: str, parameters: str = "n") -> Function:
    """SciPy takes a distribution's parameters first, and SAS takes them last."""
    return strict(lambda x, *shape: _scipy(name)(*shape, x), parameters)


_CUMULATIVE: dict[str, Callable[..., float]] = {
    "NORM": lambda x, mean=0, sd=1: _scipy("ndtr")((x - mean) / sd),
    "CHIS": lambda x, df: _scipy("chdtr")(df, x),
    "T": lambda x, df: _scipy("stdtr")(df, x),
    "F": lambda x, df1, df2: _scipy("fdtr")(df1, df2, x),
}
_QUANTILE: dict[str, Callable[..., float]] = {
    "NORM": lambda p, mean=0, sd=1: mean + sd * _scipy("ndtri")(p),
    "CHIS": lambda p, df: 2 * _scipy("gammaincinv")(df / 2, p),
    "T": lambda p, df: _scipy("stdtrit")(df, p),
    "F": lambda p, df1, df2: _scipy("fdtri")(df1, df2, p),
}
_DENSITY: dict[str, Callable[..., float]] = {
    "NORM": lambda x, mean=0, sd=1: statistics.NormalDist(mean, sd).pdf(x),
}


def by_distribution(name: str, table: dict[str, Callable[..., float]]) -> Callable[..., float]:
    def call(*arguments: Any) -> float:
        place = next(i for i, argument in enumerate(arguments) if isinstance(argument, str))
        distribution = arguments[place].strip().upper()
        try:
            return table[distribution[:4]](*arguments[:place], *arguments[place + 1 :])
        except (KeyError, TypeError):
            raise ScriptError(
                f"{name} does not support {distribution} as it is called here."
            ) from None

    return call


FUNCTIONS = {
    "ABS": strict(abs),
    "ARCOS": strict(math.acos),
    "ARSIN": strict(math.asin),
    "ATAN": strict(math.atan),
    "ATAN2": strict(math.atan2, "nn"),
    "CEIL": strict(lambda x: math.ceil(_fuzzed(x))),
    "COMB": strict(lambda n, r: _scipy("binom")(n, r), "nn"),
    "CONSTANT": Function(lambda name: _CONSTANTS.get(name.strip().upper(), MISSING), "s"),
    "COS": strict(math.cos),
    "COSH": strict(math.cosh),
    "DIVIDE": strict(lambda a, b: a / b, "nn"),
    "ERF": strict(math.erf),
    "EXP": strict(math.exp),
    "FACT": strict(lambda n: math.gamma(n + 1)),
    "FLOOR": strict(lambda x: math.floor(_fuzzed(x))),
    "FUZZ": strict(_fuzzed),
    "GAMMA": strict(math.gamma),
    "INT": strict(lambda x: math.trunc(_fuzzed(x))),
    "LGAMMA": strict(math.lgamma),
    "LOG": strict(math.log),
    "LOG10": strict(math.log10),
    "LOG1PX": strict(math.log1p),
    "LOG2": strict(math.log2),
    "LOGISTIC": _special("expit"),
    "MOD": strict(_mod, "nn"),
    "ROUND": strict(_round, "n|n"),
    "SIGN": strict(lambda x: x and x / abs(x)),
    "SIN": strict(math.sin),
    "SINH": strict(math.sinh),
    "SQRT": strict(math.sqrt),
    "TAN": strict(math.tan),
    "TANH": strict(math.tanh),
    # Summaries
    "COALESCE": _summary(lambda values: values[0]),
    "CSS": _summary(_css),
    "CV": _summary(lambda values: 100 * math.sqrt(_variance(values)) / statistics.fmean(values)),
    "EUCLID": _summary(lambda values: math.hypot(*values)),
    "GEOMEAN": _summary(statistics.geometric_mean),
    "MAX": _summary(max),
    "MEAN": _summary(lambda values: sum(values) / len(values)),
    "MEDIAN": _summary(statistics.median),
    "MIN": _summary(min),
    "RANGE": _summary(lambda values: max(values) - min(values)),
    "STD": _summary(lambda values: math.sqrt(_variance(values))),
    "STDERR": _summary(lambda values: math.sqrt(_variance(values) / len(values))),
    "SUM": _summary(sum),
    "USS": _summary(lambda values: sum(value * value for value in values)),
    "VAR": _summary(_variance),
    "LARGEST": strict(lambda *values: _ordinal(*values, reverse=True), "nn*"),
    "SMALLEST": strict(lambda *values: _ordinal(*values, reverse=False), "nn*"),
    "N": strict(lambda *values: sum(value == value for value in values), "n*"),
    "NMISS": strict(lambda *values: sum(map(is_missing, values)), "n*"),
    "CMISS": strict(lambda *values: sum(map(is_missing, values)), "a*"),
    "MISSING": strict(is_missing, "a"),
    "IFN": strict(
        lambda c, yes, no, other=None: (other or no) if c != c else yes if c else no, "nnn|n"
    ),
    "CHOOSEN": strict(lambda place, *values: choose(place, values, MISSING), "nn*"),
    "WHICHN": strict(lambda x, *values: values.index(x) + 1 if x in values else 0, "nn*"),
    # Distributions
    "PROBNORM": strict(_CUMULATIVE["NORM"]),
    "PROBCHI": strict(_CUMULATIVE["CHIS"], "nn"),
    "PROBT": strict(_CUMULATIVE["T"], "nn"),
    "PROBF": strict(_CUMULATIVE["F"], "nnn"),
    "PROBBETA": _special("betainc", "nnn"),
    "PROBGAM": _special("gammainc", "nn"),
    "PROBIT": strict(_QUANTILE["NORM"]),
    "CINV": strict(_QUANTILE["CHIS"], "nn"),
    "TINV": strict(_QUANTILE["T"], "nn"),
    "FINV": strict(_QUANTILE["F"], "nnn"),
    "BETAINV": _special("betaincinv", "nnn"),
    "GAMINV": _special("gammaincinv", "nn"),
    "CDF": strict(by_distribution("CDF", _CUMULATIVE), "sn*"),
    "SDF": strict(lambda *given: 1 - by_distribution("SDF", _CUMULATIVE)(*given), "sn*"),
    "QUANTILE": strict(by_distribution("QUANTILE", _QUANTILE), "sn*"),
    "PDF": strict(by_distribution("PDF", _DENSITY), "sn*"),
}
