"""SAS's 28 missing values, each a NaN whose lowest byte holds its letter."""

import struct
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

MISSING = float("nan")
_QUIET_NAN = 0x7FF8 << 48
_ORDER = "_\0" + ascii_uppercase  # The plain period has no letter.

# Stand-ins that sort below every number, in SAS's order.
_SORT_KEYS = np.full(256, -1.79e308 + 1e300)
_SORT_KEYS[[ord(letter) for letter in _ORDER]] = -1.79e308 + 1e300 * np.arange(len(_ORDER))


def special(letter: str) -> float:
    value: float = struct.unpack("<d", struct.pack("<Q", _QUIET_NAN | ord(letter.upper())))[0]
    return value


BLANK = special("_")  # An empty cell of a table, as in SAS.


def letter_of(value: float) -> str:
    """How a missing value prints."""
    letter = chr(struct.pack("<d", value)[0])
    return letter if letter.isupper() or letter == "_" else "."


def sort_key(value: float) -> float:
    return value if value == value else float(_SORT_KEYS[struct.pack("<d", value)[0]])


def sort_keys(values: NDArray[np.float64]) -> NDArray[np.float64]:
    absent = np.isnan(values)
    if not absent.any():
        return values
    return np.where(absent, _SORT_KEYS[values.view(np.uint64) & np.uint64(0xFF)], values)
