"""Formats by name: SAS's own, and those that PROC FORMAT defines."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydiscrim.data import dates, numbers
from pydiscrim.data.dataset import FormatName, Value, Variable
from pydiscrim.data.missing import sort_key
from pydiscrim.data.numbers import Best, Format
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.text import cut, width

LONGEST_TEXT = 32767
_WIDEST_NUMBER = 64


class Characters(Format):
    aligns_left = True

    def text(self, value: Any) -> str:
        return cut(value, self.width)


class UpperCase(Characters):
    def text(self, value: Any) -> str:
        return super().text(value.upper())


class ValueRange(NamedTuple):
    """`None` stands for LOW or HIGH."""

    low: Value | None
    high: Value | None
    low_open: bool
    high_open: bool
    label: str | Format

    def holds(self, value: Any) -> bool:
        low, high = self.low, self.high
        if not isinstance(value, str):
            if low is None and value != value:
                return False
            value = sort_key(value)
            low, high = (sort_key(end) if isinstance(end, float) else end for end in (low, high))
        above = low is None or (value > low if self.low_open else value >= low)
        return bool(above and (high is None or (value < high if self.high_open else value <= high)))


class ValueLabels(NamedTuple):
    """The definition in a VALUE statement."""

    ranges: Sequence[ValueRange]
    other: str | Format | None
    default: int = 0
    upcase: bool = False

    @property
    def width(self) -> int:
        labels = [self.other or "", *(entry.label for entry in self.ranges)]
        widths = (one.width if isinstance(one, Format) else width(one) for one in labels)
        return self.default or max(1, *widths)


class Labelled(Format):
    aligns_left = True

    def __init__(self, width: int, labels: ValueLabels) -> None:
        super().__init__(width)
        self.labels = labels

    def text(self, value: Any) -> str:
        ranges, other, *_ = self.labels
        label = next((entry.label for entry in ranges if entry.holds(value)), other)
        if label is None:
            label = value if isinstance(value, str) else Best(self.width).text(value)
        elif isinstance(label, Format):
            label = label.text(value)
        return cut(label, self.width).rstrip(" ")


# Each format's class and default width.
BUILT_IN: dict[str, tuple[type[Format], int]] = {
    "": (numbers.Fixed, 12),
    "F": (numbers.Fixed, 12),
    "BEST": (Best, 12),
    "BESTD": (Best, 12),
    "COMMA": (numbers.Comma, 6),
    "D": (numbers.Banded, 12),
    "DOLLAR": (numbers.Dollar, 6),
    "E": (numbers.Scientific, 12),
    "NUMX": (numbers.DecimalComma, 12),
    "PERCENT": (numbers.Percent, 6),
    "PVALUE": (numbers.PValue, 6),
    "Z": (numbers.ZeroPadded, 1),
    "DATETIME": (dates.DateTime, 16),
    "HHMM": (dates.Time, 5),
    "TIME": (dates.Time, 8),
    "$": (Characters, 0),
    "$CHAR": (Characters, 0),
    "$F": (Characters, 0),
    "$UPCASE": (UpperCase, 0),
}


class Formats:
    def __init__(self) -> None:
        self.defined: dict[str, ValueLabels] = {}
        self.informats: dict[str, ValueLabels] = {}

    def find(self, name: FormatName, length: int = 0) -> Format | None:
        """`length` is that of the text to be written: the default width of a `$` format."""
        asked = min(name.width or 0, LONGEST_TEXT)
        if labels := self.defined.get(name.name):
            return Labelled(asked or labels.width, labels)
        if name.name in dates.DATE_STYLES:
            default, style = dates.DATE_STYLES[name.name]
            return dates.Date(asked or default, style)
        if name.name not in BUILT_IN:
            return None
        kind, default = BUILT_IN[name.name]
        if name.is_text:
            return kind(asked or length or 1)
        decimals = name.decimals or (4 if kind is numbers.PValue else 0)
        return kind(min(asked or default, _WIDEST_NUMBER), decimals)

    def require(self, name: FormatName, variable: Variable, at: Span) -> Format:
        """The format for a variable, whose type settles a forgotten `$`."""
        if name.is_text and not variable.is_text:
            raise ScriptError(f"{variable.name} is numeric, but {name} is a character format.", at)
        name = suited(name, variable)
        if found := self.find(name, variable.length):
            return found
        raise ScriptError(
            f"The format {name} was not found.", at, "Define it with PROC FORMAT before this step."
        )

    def of(self, variable: Variable) -> Format:
        found = self.find(variable.format, variable.length) if variable.format else None
        return found or (Characters(variable.length) if variable.is_text else Best(12))


def suited(name: FormatName, variable: Variable) -> FormatName:
    return name._replace(name=f"${name.name}") if variable.is_text and not name.is_text else name
