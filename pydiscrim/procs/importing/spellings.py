"""The ways in which people and spreadsheets spell numbers, dates and missing values."""

import re
from collections.abc import Sequence

from pydiscrim.data import dates
from pydiscrim.text import PASTED

ABSENT = ("", ".")
NOT_AVAILABLE = ("NA", "N/A", "#N/A", "NaN", "nan", "NULL", "<NA>", "\\N")
_ONLY_AMONG_NUMBERS = (
    "na n/a n.a. nan null none missing - -- ? #div/0! #value! #num! #ref! #null! 缺失"
)
MISSING = {*ABSENT, *NOT_AVAILABLE, *_ONLY_AMONG_NUMBERS.split()}
MARKS = (".", ",")

_CODE = re.compile(r"0\d+|\d{16,}")  # As a number it would lose digits.
_PLAIN = {m: re.compile(rf"[-+]?(\d+[{m}]?\d*|[{m}]\d+)([eE][-+]?\d\d?)?", re.ASCII) for m in MARKS}
_SPELT = {
    mark: re.compile(
        rf"(?:[$€£¥] ?(?=\())?(?P<open>\()?(?P<sign>[-+]?)[$€£¥]? ?(?P<late>-?)"
        rf"(?P<whole>[1-9]\d{{0,2}}(?P<by>[{other} '’])\d{{3}}(?:(?P=by)\d{{3}})*|\d*)"
        rf"(?:[{mark}](?P<part>\d*))?(?P<power>[eE][-+]?\d+)? ?(?P<unit>[%$€£¥]?)(?(open)\))",
        re.ASCII,
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_TIME = r"(?:[T :](\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?))?"
_DATES = {
    order: re.compile(f"({pattern}){_TIME}", re.IGNORECASE)
    for order, pattern in {
        "ymd": r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?",
        "dmy": r"\d\d?[- ]?[a-z]{3,9}[- ]?(?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}",
        "mdy": r"[a-z]{3,9} \d\d?,? \d{4}",
        "": r"\d\d?[-/]\d\d?[-/](?:\d\d){1,2}",
    }.items()
}


def is_missing(cell: str) -> bool:
    return cell in MISSING or cell.translate(PASTED).lower() in MISSING


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(cell))


def are_codes(cells: Sequence[str]) -> bool:
    """Beside 1.5 or -2, 007 is just a number."""
    return any(map(is_code, cells)) and all(c.isdigit() or is_missing(c) for c in cells)


def plain_number(cell: str, mark: str) -> float | None:
    """A number as programs write it."""
    return float(cell.replace(mark, ".")) if _PLAIN[mark].fullmatch(cell) else None


def number(cell: str, mark: str) -> float | None:
    """Also with thousands separated, a currency, a percent sign, or brackets for a minus."""
    if (plain := plain_number(cell, mark)) is not None:
        return plain
    if re.fullmatch("[$€£¥] *-", cell):  # The accountant's zero.
        return 0.0
    parts = _SPELT[mark].fullmatch(cell.translate(PASTED))
    if not parts or not (parts["whole"] or parts["part"]):
        return None
    whole = re.sub(r"\D", "", parts["whole"])
    value = float(f"0{whole}.{parts['part'] or ''}{parts['power'] or ''}")
    if parts["unit"] == "%":
        value = float(f"{value / 100:.15g}")
    is_negative = parts["open"] or "-" in (parts["sign"], parts["late"])
    return None if value - value else -value if is_negative else value


def is_number(cell: str) -> bool:
    return any(number(cell, mark) is not None for mark in MARKS)


def moment(cell: str, order: str) -> float | None:
    """Seconds since 1960. `order` settles a date such as 1/2/2024."""
    for fixed, pattern in _DATES.items():
        if parts := pattern.fullmatch(cell):
            try:
                time = dates.read_time(parts[2]) if parts[2] else 0.0
                return dates.read_date(parts[1], fixed or order) * dates.DAY + time
            except ValueError:
                return None
    return None
