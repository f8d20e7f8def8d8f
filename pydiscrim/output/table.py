"""What a procedure hands to the destinations: tables of unrounded values, and a little text.

A table is flat, with one row for each printed line, so that the same object is a page of the
listing, an HTML table, a JSON record and a data set.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from pydiscrim.data.dataset import Dataset, Value, Variable, text_variable, unique_names
from pydiscrim.data.formats import LONGEST_TEXT, Characters
from pydiscrim.data.numbers import Best, Fixed, Format, PValue
from pydiscrim.output.formula import Formula
from pydiscrim.text import width

Align = Literal["left", "right", "centre"]

TEXT = Characters(LONGEST_TEXT)
DF = Best(6)
F_VALUE = Fixed(7, 2)
P_VALUE = PValue(6, 4)


class Spanner(NamedTuple):
    """A heading over a run of columns, which then stay together in one panel."""

    lines: Sequence[str] = ()
    off_centre: bool = False  # SAS centres one heading on a further column that it hides.


class Column(NamedTuple):
    name: str
    heading: str
    format: Format = TEXT
    width: int = 0  # The least. A column widens to its text, or to its heading's longest word.
    align: Align | None = None  # By default text goes left and numbers right.
    role: Literal["value", "stub", "mark", "hidden"] = "value"
    preferred: int = 0  # The width if there is room, such as would keep the heading on one line.
    fitted: bool = False  # As wide as its longest number, not as its format.
    spanner: Spanner | None = None

    def of(self, values: Iterable[Any]) -> "Filled":
        if isinstance(self.format, Characters):
            texts = list(values)
            return self, text_variable(self.name, texts), np.array(texts, object)
        numbers = np.array(values if isinstance(values, np.ndarray) else list(values), np.float64)
        numbers[np.isinf(numbers)] = np.nan
        return self, Variable(self.name), numbers


Filled = tuple[Column, Variable, Any]


@dataclass
class Table:
    """A stub column is repeated in every panel; a mark goes at the end of the cell before it."""

    name: str
    titles: Sequence[str]
    columns: Sequence[Column]
    rows: Dataset
    gap: int = 4  # The most blanks between columns.
    style: Literal["plain", "pairs", "listed", "data", "ruled", "boxed"] = "plain"
    formulas: Sequence[Formula] = ()
    notes: Sequence[str] = ()
    footnotes: Sequence[str] = ()  # As notes, but centred on the page.
    row_formats: Sequence[Format] = ()  # If given, one for each row's numbers.
    breaks: Collection[int] = ()  # Rows that end a group.
    space_after: int = 2  # Empty lines before the next table.
    ruled_off: bool = False  # A line across the page follows.

    @classmethod
    def of(
        cls, name: str, titles: Sequence[str], filled: Iterable[Filled], **style: Any
    ) -> "Table":
        columns, variables, values = zip(*filled, strict=True)
        names = unique_names(variable.name for variable in variables)
        named = [v._replace(name=name) for v, name in zip(variables, names, strict=True)]
        return cls(name, titles, columns, Dataset.of(zip(named, values, strict=True)), **style)

    @property
    def variables(self) -> list[Variable]:
        """One for each column."""
        return list(self.rows.variables.values())


class Text(NamedTuple):
    """A sentence or a list, wrapped to the page and centred as a block of at least `width`."""

    name: str
    lines: Sequence[str]
    title: str = ""
    width: int = 0


class Lines(NamedTuple):
    """What a DATA step wrote with FILE PRINT. A form feed starts a page."""

    lines: Sequence[str]
    name: str = "FilePrint"


class Page(NamedTuple):
    """The headings of the page that an item is on. Each page has its own `serial`."""

    serial: int
    step: int  # The serial of its step's first page.
    procedure: str
    announced: bool  # Whether the page says "The DISCRIM Procedure".
    titles: Sequence[str]
    footnotes: Sequence[str]
    subtitles: Sequence[str]
    by_line: str
    by_values: Sequence[tuple[Variable, Value]] = ()


def widest(texts: Iterable[str]) -> int:
    return max(map(width, texts), default=0)
