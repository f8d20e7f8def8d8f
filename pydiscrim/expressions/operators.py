"""The operators whose SAS meaning is not Python's. Compiled code calls them by name."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydiscrim.data.missing import MISSING, sort_key
from pydiscrim.text import left


def plain(value: float) -> float:
    """A computed value is never infinite, and never a special missing value."""
    return MISSING if value - value else value


def truth(value: float) -> bool:
    return value != 0 and value == value


def divide(a: float, b: float) -> float:
    return a / b if b else MISSING


def power(a: float, b: float) -> float:
    try:
        return math.pow(a, b) if a == a and b == b else MISSING
    except (ValueError, OverflowError):
        return MISSING


def larger(a: float, b: float) -> float:
    return max(a, b, key=sort_key)


def smaller(a: float, b: float) -> float:
    return min(a, b, key=sort_key)


def prefixed(compare: Callable[[str, str], bool], a: str, b: str) -> bool:
    """The colon modifier: only as many characters count as the shorter value has."""
    count = min(len(a), len(b))
    return compare(a[:count], b[:count])


def begins_with_any(text: str, prefixes: frozenset[str]) -> bool:
    return any(prefixed(str.__eq__, text, prefix) for prefix in prefixes)


def between(value: Any, a: Any, b: Any) -> bool:
    return bool(min(a, b) <= value <= max(a, b))


@lru_cache(64)
def _like_pattern(pattern: str) -> re.Pattern[str]:
    *fixed, last = (re.escape(part).replace("_", ".") for part in pattern.split("%"))
    # Atomic groups take each earliest match, so that many % signs cost no backtracking.
    middle = "".join(f"(?>.*?{part})" for part in fixed[1:])
    return re.compile(f"{fixed[0]}{middle}.*{last}" if fixed else last, re.DOTALL)


def like(text: str, pattern: str) -> bool:
    return bool(_like_pattern(pattern).fullmatch(text))


RUNTIME: dict[str, Any] = {
    "MISSING": MISSING,
    "pad": left,
    **{f.__name__: f for f in (plain, truth, divide, power, larger, smaller, sort_key)},
    **{f.__name__: f for f in (prefixed, begins_with_any, between, like)},
}
