"""Date functions."""

from collections.abc import Callable
from datetime import datetime

from pydiscrim.data.dates import DAY, EPOCH, from_date, to_date
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.catalog import Environment, Function
from pydiscrim.expressions.numeric import strict

_MONTHS_IN = {"MONTH": 1, "QTR": 3, "SEMIYEAR": 6, "YEAR": 12}
_FIRST_SUNDAY = 2


def _period(interval: str, days: float) -> int:
    """The number of the day, week, month, quarter or year that holds a date."""
    if interval in ("DAY", "WEEK"):
        return int(days // 1 if interval == "DAY" else (days - _FIRST_SUNDAY) // 7)
    if interval not in _MONTHS_IN:
        raise ScriptError(f"The interval {interval} is not supported.")
    day = to_date(days)
    return (12 * day.year + day.month - 1) // _MONTHS_IN[interval]


def _first_day(interval: str, period: int) -> float:
    if interval in ("DAY", "WEEK"):
        return period if interval == "DAY" else 7 * period + _FIRST_SUNDAY
    year, month = divmod(period * _MONTHS_IN[interval], 12)
    return from_date(year, month + 1, 1)


def _intck(interval: str, start: float, end: float) -> int:
    name = interval.strip().upper()
    return _period(name, end) - _period(name, start)


def _intnx(interval: str, start: float, count: float, alignment: str = "B") -> float:
    name = interval.strip().upper()
    period = _period(name, start) + int(count)
    first, last = _first_day(name, period), _first_day(name, period + 1) - 1
    day = start - _first_day(name, _period(name, start))
    if _MONTHS_IN.get(name, 1) > 1 and alignment[:1] in "sS":
        return _intnx("MONTH", start, int(count) * _MONTHS_IN[name], "S")
    aligned = {"E": last, "M": (first + last) // 2, "S": min(first + day, last)}
    return aligned.get(alignment[:1].upper(), first)


def _part(pick: Callable[[datetime], int]) -> Function:
    return strict(lambda days: pick(to_date(days)))


def _now(environment: Environment) -> float:
    return (environment.started.replace(tzinfo=None) - EPOCH).total_seconds()


FUNCTIONS = {
    "MDY": strict(lambda month, day, year: from_date(int(year), int(month), int(day)), "nnn"),
    "YEAR": _part(lambda day: day.year),
    "QTR": _part(lambda day: (day.month + 2) // 3),
    "MONTH": _part(lambda day: day.month),
    "DAY": _part(lambda day: day.day),
    "WEEKDAY": _part(lambda day: day.isoweekday() % 7 + 1),
    "DATEPART": strict(lambda seconds: seconds // DAY),
    "TIMEPART": strict(lambda seconds: seconds % DAY),
    "HOUR": strict(lambda seconds: seconds % DAY // 3600),
    "MINUTE": strict(lambda seconds: seconds % 3600 // 60),
    "SECOND": strict(lambda seconds: seconds % 60),
    "INTCK": strict(_intck, "snn"),
    "INTNX": strict(_intnx, "snn|s"),
    "DATETIME": Function(_now, "", needs="environment"),
    "TIME": Function(lambda run: _now(run) % DAY, "", needs="environment"),
    **dict.fromkeys(
        ("TODAY", "DATE"), Function(lambda run: _now(run) // DAY, "", 0, "environment")
    ),
}
