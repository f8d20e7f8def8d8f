"""How SAS prints a number: halves away from zero, and never wider than the format."""

import math
from typing import Any

import numpy as np

from pydiscrim.data.dataset import Values, map_distinct
from pydiscrim.data.missing import letter_of
from pydiscrim.text import right

# 2.675 is stored a little below the half that was typed; this much puts it back.
_FUZZ = 1 + 1e-15
_FUZZ_LIMIT = 1e13  # Beyond this many units, the fuzz would reach digits that are printed.
_LONG_COLUMN = 64


class Format:
    """Turns a value into at most `width` cells of text, with no padding."""

    aligns_left = False

    def __init__(self, width: int, decimals: int = 0) -> None:
        self.width = width
        self.decimals = decimals

    def text(self, value: Any) -> str:
        return self.number(value) if value == value else letter_of(value)

    def number(self, value: float) -> str:
        raise NotImplementedError

    def cells(self, values: Values, width: int) -> list[str]:
        """A column of values, aligned on the right."""
        cells: list[str]
        if len(values) < _LONG_COLUMN:
            cells = [right(self.text(value), width) for value in values.tolist()]
        else:
            cells = map_distinct(lambda value: right(self.text(value), width), values).tolist()
        return cells


def rounded(value: float, decimals: int) -> str:
    units = abs(value) * 10.0**decimals
    if not units < _FUZZ_LIMIT:
        return f"{value:.{decimals}f}"
    whole = math.floor(units * _FUZZ + 0.5)
    digits = str(whole).zfill(decimals + 1)
    sign = "-" if value < 0 and whole else ""
    return f"{sign}{digits[:-decimals]}.{digits[-decimals:]}" if decimals else sign + digits


class Fixed(Format):
    """`w.d`. To fit, it gives up the leading zero, then decimals, then fixed notation."""

    def number(self, value: float) -> str:
        for decimals in range(self.decimals, -1, -1):
            text = rounded(value, decimals)
            if len(text) > self.width and text.startswith(("0.", "-0.")):
                text = text.replace("0.", ".", 1)
            if len(text) <= self.width:
                return text
        return Best(self.width).number(value)

    def cells(self, values: Values, width: int) -> list[str]:
        """The same text as `number`, made for the whole column one digit at a time."""
        decimals, point = self.decimals, int(self.decimals > 0)
        digits = min(self.width, width) - point
        if len(values) < _LONG_COLUMN or digits <= decimals:
            return super().cells(values, width)
        units = np.floor(np.abs(values) * 10.0**decimals * _FUZZ + 0.5)
        negative = (values < 0) & (units > 0)
        room = min(10.0**digits, _FUZZ_LIMIT)
        plain = units < np.where(negative, room / 10 if digits > decimals + 1 else 0, room)
        rest = np.where(plain, units, 0).astype(np.int64)
        grid = np.full((width, len(values)), ord(" "), np.uint8)
        for place in range(digits):
            row = grid[width - 1 - place - point * (place >= decimals)]
            shown = (rest > 0) | (place <= decimals)
            higher = rest // 10
            row[:] = np.where(shown, rest - 10 * higher + ord("0"), row)
            row[negative & ~shown] = ord("-")
            if not shown.any():
                break
            negative &= shown
            rest = higher
        if point:
            grid[width - 1 - decimals] = ord(".")
        cells: list[str] = grid.T.astype(np.uint32, order="C").view(f"U{width}").ravel().tolist()
        others = np.flatnonzero(~plain)
        for index, cell in zip(others.tolist(), super().cells(values[others], width), strict=True):
            cells[index] = cell
        return cells


class PointAligned(Fixed):
    """A missing value's period stands where the decimal point would."""

    def text(self, value: float) -> str:
        return super().text(value) + " " * self.decimals * (value != value)


class Best(Format):
    """`BESTw.`: as much precision as fits, in E notation where that shows more."""

    def number(self, value: float) -> str:
        if value % 1 == 0 and len(whole := f"{value + 0.0:.0f}") <= self.width:
            return whole
        if math.isinf(value):
            return "."
        exponent = math.floor(math.log10(abs(value)))
        room = self.width - (value < 0) - max(exponent, 0) - 2
        decimals = max(min(room, 14 - exponent), 0)
        text = rounded(value, decimals)
        text = text.rstrip("0").rstrip(".") if decimals else text
        if len(text) > self.width:
            return self._scientific(value)
        if exponent < -4 and abs(float(text) - value) > 1e-14 * abs(value):
            scientific = self._scientific(value)
            return text if "*" in scientific else scientific
        return text

    def cells(self, values: Values, width: int) -> list[str]:
        """The same text as `number`: the values that get as many decimals are written together."""
        if len(values) < _LONG_COLUMN or self.width > 12:
            return super().cells(values, width)
        sizes = np.abs(values)
        exponents = np.floor(np.log10(np.where(sizes > 0, sizes, 1)))
        rooms = self.width - (values < 0) - np.maximum(exponents, 0) - 2
        rooms[~(sizes >= 1e-4) | (rooms < 2)] = 0
        cells = np.empty(len(values), object)
        for decimals in np.unique(rooms).astype(int).tolist():
            rows = np.flatnonzero(rooms == decimals)
            if decimals:
                fixed = Fixed(self.width + 1, decimals).cells(values[rows], self.width + 1)
                cells[rows] = [text.lstrip().rstrip("0").rstrip(".").rjust(width) for text in fixed]
            else:
                cells[rows] = super().cells(values[rows], width)
        return list(cells)

    def _scientific(self, value: float) -> str:
        for decimals in range(min(self.width - 3, 14), -1, -1):
            mantissa, exponent = f"{value:.{decimals}E}".split("E")
            mantissa = mantissa.rstrip("0").rstrip(".") if decimals else mantissa
            if len(text := f"{mantissa}E{int(exponent)}") <= self.width:
                return text
        return "*" * self.width


class Banded(Format):
    """`Dw.3`: one number of decimals across a band of sizes, so that points line up."""

    def number(self, value: float) -> str:
        size, usual = abs(value), max(self.width - 5, 0)
        if size < 10.0**-usual:
            return Best(self.width).number(value)
        decimals = 0 if size >= 1000 else usual if size >= 10.0 ** (2 - usual) else usual + 2
        return Fixed(self.width, decimals).number(value)


class PValue(Fixed):
    def number(self, value: float) -> str:
        smallest = 10.0**-self.decimals
        if value < smallest:
            return "<" + rounded(smallest, self.decimals)[1:]
        return super().number(value)

    cells = Format.cells


class Scientific(Format):
    def number(self, value: float) -> str:
        return f"{value:.{max(self.width - 7, 0)}E}"


class ZeroPadded(Format):
    def number(self, value: float) -> str:
        return Fixed(self.width, self.decimals).number(value).zfill(self.width)


class Comma(Format):
    prefix = ""

    def number(self, value: float) -> str:
        text = f"{float(rounded(abs(value), self.decimals)):,.{self.decimals}f}"
        text = "-" * (value < 0) + self.prefix + text
        return text if len(text) <= self.width else Fixed(self.width, self.decimals).number(value)


class Dollar(Comma):
    prefix = "$"


class DecimalComma(Format):
    def number(self, value: float) -> str:
        return Fixed(self.width, self.decimals).number(value).replace(".", ",")


class Percent(Format):
    def number(self, value: float) -> str:
        text = Fixed(max(self.width - 3, 1), self.decimals).number(abs(value) * 100) + "%"
        return f"({text})" if value < 0 else f"{text} "
