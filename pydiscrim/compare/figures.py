"""Whether a value is the figure that a listing shows."""

import re

FIGURE = r"<?-?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?|\.|-?Infty"
_PARTS = re.compile(r"(<?)(-?(?=\.?\d)\d*(?:\.(\d*))?(?:E([-+]?\d{1,3}))?)")
_ROUNDED_WHOLE = 1000  # From here on SAS's formats drop the decimals.


def agrees(printed: str, value: float) -> bool:
    """To the digits shown. A small whole number is a count or an exact zero, and is exact."""
    if value != value:
        return printed in (".", "Infty", "-Infty")
    if not (parts := _PARTS.fullmatch(printed)):
        return False
    below, figure, decimals, exponent = parts.groups()
    if below:
        return value < float(figure)
    unit = float(f"1e{int(exponent or 0) - len(decimals or '')}")
    if decimals is None and exponent is None and abs(float(figure)) < _ROUNDED_WHOLE:
        unit = 1e-9
    return abs(value - float(figure)) <= unit / 2 + 1e-13 * abs(value)
