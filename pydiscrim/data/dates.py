"""SAS dates (days since 1960), times and datetimes (seconds), to and from text."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from pydiscrim.data.dataset import FormatName, Values, Variable
from pydiscrim.data.numbers import Format

EPOCH = datetime(1960, 1, 1)
DAY = 86400
# Spelt out, because strftime follows the machine's locale.
MONTHS = (
    "January February March April May June July August September October November December".split()
)
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTH_NUMBERS = {name[:3].upper(): number for number, name in enumerate(MONTHS, 1)}
_YEAR_CUTOFF = 1926


def to_date(days: float) -> datetime:
    return EPOCH + timedelta(days=days // 1)


def from_date(year: int, month: int, day: int) -> float:
    if year < 100:
        year = _YEAR_CUTOFF + (year - _YEAR_CUTOFF) % 100
    return float((date(year, month, day) - EPOCH.date()).days)


def dated_variable(name: str, seconds: Values) -> tuple[Variable, Values]:
    """A column of datetimes, or of dates if no value has a time of day."""
    if (seconds % DAY > 0).any():
        return Variable(name, format=FormatName("DATETIME", 19)), seconds
    return Variable(name, format=FormatName("YYMMDD", 10)), seconds / DAY


def read_date(text: str, order: str) -> float:
    """Read a date whose parts come in the `order` given, such as "mdy". Raises ValueError."""
    parts = re.findall(r"\d+|[A-Z]+", text.upper())
    if len(parts) == 1 and len(text) in (6, 8):
        digits = {"y": len(text) - 4, "m": 2, "d": 2}
        first, second = digits[order[0]], digits[order[0]] + digits[order[1]]
        parts = [text[:first], text[first:second], text[second:]]
    named = {"d": "1"} | dict(zip(order, parts, strict=True))
    month = _MONTH_NUMBERS.get(named["m"][:3]) or int(named["m"])
    try:
        return from_date(int(named["y"]), month, int(named["d"]))
    except OverflowError:
        raise ValueError(text) from None


def read_time(text: str) -> float:
    match = re.fullmatch(r"(\d{1,9}):(\d\d?)(?::(\d\d?(?:\.\d*)?))? ?([AP]M)?", text.upper())
    if not match:
        raise ValueError(text)
    hours = int(match[1]) % 12 + 12 * (match[4] == "PM") if match[4] else int(match[1])
    return 3600 * hours + 60 * int(match[2]) + float(match[3] or 0)


def read_datetime(text: str) -> float:
    day, time = re.split(r"[: ]", text, maxsplit=1)
    return read_date(day, "dmy") * DAY + read_time(time)


def _year(day: datetime, long: bool) -> str:
    return f"{day.year:04}" if long else f"{day.year % 100:02}"


def _month(day: datetime) -> str:
    return MONTHS[day.month - 1][:3].upper()


def _numeric(order: str, separator: str) -> Callable[[datetime, int], str]:
    def write(day: datetime, width: int) -> str:
        parts = {"y": _year(day, width >= 10), "m": f"{day.month:02}", "d": f"{day.day:02}"}
        return (separator if width >= 8 else "").join(parts[part] for part in order)

    return write


def _day_month_year(day: datetime, width: int) -> str:
    return ("-" if width >= 11 else "").join([f"{day.day:02}", _month(day), _year(day, width >= 9)])


def word_date(day: datetime, _width: int = 0) -> str:
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"


def week_date(day: datetime, _width: int = 0) -> str:
    return f"{WEEKDAYS[day.weekday()]}, {word_date(day)}"


# Each date format's default width, and how it writes a day.
DATE_STYLES: dict[str, tuple[int, Callable[[datetime, int], str]]] = {
    "DATE": (7, _day_month_year),
    "DAY": (2, lambda day, _: str(day.day)),
    "DDMMYY": (8, _numeric("dmy", "/")),
    "DOWNAME": (9, lambda day, _: WEEKDAYS[day.weekday()]),
    "E8601DA": (10, _numeric("ymd", "-")),
    "MMDDYY": (8, _numeric("mdy", "/")),
    "MONNAME": (9, lambda day, _: MONTHS[day.month - 1]),
    "MONTH": (2, lambda day, _: str(day.month)),
    "MONYY": (5, lambda day, width: _month(day) + _year(day, width >= 7)),
    "QTR": (1, lambda day, _: str((day.month + 2) // 3)),
    "WEEKDATE": (29, week_date),
    "WEEKDAY": (1, lambda day, _: str(day.isoweekday() % 7 + 1)),
    "WORDDATE": (18, word_date),
    "YEAR": (4, lambda day, width: _year(day, width >= 4)),
    "YYMMDD": (8, _numeric("ymd", "-")),
    "YYMMDDN": (8, lambda day, _: f"{day.year:04}{day.month:02}{day.day:02}"),
    "YYQ": (6, lambda day, width: f"{_year(day, width >= 6)}Q{(day.month + 2) // 3}"),
}


class Date(Format):
    def __init__(self, width: int, style: Callable[[datetime, int], str]) -> None:
        super().__init__(width)
        self.style = style

    def number(self, value: float) -> str:
        try:
            return self.style(to_date(value), self.width)[: self.width]
        except (OverflowError, ValueError):
            return "*" * self.width


class Time(Format):
    def number(self, value: float) -> str:
        minutes, seconds = divmod(round(abs(value)), 60)
        text = f"{'-' * (value < 0)}{minutes // 60}:{minutes % 60:02}"
        return f"{text}:{seconds:02}" if len(text) + 3 <= self.width else text


class DateTime(Format):
    def number(self, value: float) -> str:
        days, seconds = divmod(round(value), DAY)
        day = Date(9 if self.width >= 18 else 7, _day_month_year).number(days)
        return f"{day}:{Time(8).number(seconds).zfill(8)}"[: self.width]
