"""Informats: how a field of text becomes a value. A reader raises ValueError for a bad field."""

import re
from collections.abc import Callable
from functools import partial

from pydiscrim.data import dates
from pydiscrim.data.dataset import FormatName, Value
from pydiscrim.data.formats import Formats, ValueLabels, ValueRange
from pydiscrim.data.missing import MISSING, special
from pydiscrim.diagnostics import ScriptError, Span

Reader = Callable[[str], Value]

_OTHER_SPELLINGS = (
    (re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?|-?\$[\d,.]+|\([\d,.]*\d\)"), "COMMA"),
    (re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?"), "NUMX"),
    (re.compile(r"[-+]?\d{1,3}(\.\d{3})+,\d*"), "COMMAX"),
    (re.compile(r"[-+]?(\d+\.?\d*|\.\d+) ?%"), "PERCENT"),
)


def read_number(field: str) -> float:
    try:
        value = float(field)
    except ValueError:
        field = field.strip().upper()
        if field in ("", "."):
            return MISSING
        if re.fullmatch(r"\.[A-Z_]", field):
            return special(field[1])
        value = float(field.replace("D", "E"))
    # Python also takes nan, inf, 1_0 and the digits of other scripts.
    if value - value or "_" in field or not field.isascii():
        raise ValueError(field)
    return value


def informat_for(field: str) -> str | None:
    """The informat that reads a number in another spelling."""
    return next((name for pattern, name in _OTHER_SPELLINGS if pattern.fullmatch(field)), None)


def _comma(field: str) -> float:
    return read_number(re.sub(r"[,$% )]", "", field).replace("(", "-"))


def _percent(field: str) -> float:
    return _comma(field) / (100 if "%" in field else 1)


def _any_date(field: str) -> float:
    if re.match(r"\d{4}", field):
        return dates.read_date(field, "ymd")
    return dates.read_date(field, "dmy" if re.match(r"\d+\W?[a-zA-Z]", field) else "mdy")


_NUMERIC: dict[str, Callable[[str], float]] = {
    "": read_number,
    "BEST": read_number,
    "D": read_number,
    "E": read_number,
    "F": read_number,
    "COMMA": _comma,
    "DOLLAR": _comma,
    "COMMAX": lambda field: _comma(field.translate(str.maketrans(".,", ",."))),
    "NUMX": lambda field: read_number(field.replace(",", ".")),
    "PERCENT": _percent,
}
_CALENDAR: dict[str, tuple[int, Callable[[str], float]]] = {
    "ANYDTDTE": (9, _any_date),
    "DATE": (7, partial(dates.read_date, order="dmy")),
    "DDMMYY": (6, partial(dates.read_date, order="dmy")),
    "MMDDYY": (6, partial(dates.read_date, order="mdy")),
    "MONYY": (5, partial(dates.read_date, order="my")),
    "YYMMDD": (6, partial(dates.read_date, order="ymd")),
    "E8601DA": (10, partial(dates.read_date, order="ymd")),
    "DATETIME": (18, dates.read_datetime),
    "TIME": (8, dates.read_time),
}


def read_text(field: str) -> str:
    text = field.strip(" \t")
    return "" if text == "." else text


_TEXT: dict[str, Reader] = {
    "$": read_text,
    "$F": read_text,
    "$CHAR": lambda field: field.rstrip(" "),
    "$UPCASE": lambda field: read_text(field).upper(),
}
NAMES = [*_NUMERIC, *_CALENDAR, *_TEXT]


def default_width(name: FormatName) -> int:
    return _CALENDAR[name.name][0] if name.name in _CALENDAR else 8 if name.is_text else 12


def reader(name: FormatName, formats: Formats, at: Span | None) -> Reader:
    if labels := formats.informats.get(name.name):
        return partial(_look_up, labels, read_text if name.is_text else read_number)
    if name.name in _TEXT:
        return _TEXT[name.name]
    if name.name in _CALENDAR:
        read_moment = _CALENDAR[name.name][1]
        return lambda field: read_moment(text) if (text := read_text(field)) else MISSING
    if name.name not in _NUMERIC:
        raise ScriptError(f"The informat {name} was not found.", at)
    read = _NUMERIC[name.name]
    if not name.decimals:
        return read
    point, scale = "," if name.name.endswith("X") else ".", 10**name.decimals
    return lambda field: read(field) if point in field else read(field) / scale


def _look_up(labels: ValueLabels, read: Reader, field: str) -> Value:
    text = field.strip().upper() if labels.upcase else field.strip()

    def holds(entry: ValueRange) -> bool:
        numeric = isinstance(entry.low, float) or isinstance(entry.high, float)
        try:
            return entry.holds(read_number(text) if numeric else text)
        except ValueError:
            return False

    label = next((entry.label for entry in labels.ranges if holds(entry)), labels.other)
    return read(label if isinstance(label, str) and label.upper() != "_SAME_" else text)
