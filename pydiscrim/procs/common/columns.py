"""Columns that many tables of the three analyses have."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import Variable
from pydiscrim.data.numbers import Banded, Fixed, Format
from pydiscrim.output.table import Align, Column, Filled, widest
from pydiscrim.session import Session
from pydiscrim.stats.moments import Array
from pydiscrim.text import width

D10, D9 = Banded(10), Banded(9)


def matrix_format(matrix: Array) -> Format:
    """One number of decimals for a whole matrix, from its largest value."""
    largest = float(np.abs(matrix[np.isfinite(matrix)]).max(initial=0))
    if 0 < largest < 1e-6:
        return Banded(12)
    return Fixed(
        12, max(10 - (len(f"{largest * (1 + 1e-12) // 1:.0f}") if largest >= 1 - 1e-12 else 0), 0)
    )


def variable_stubs(
    variables: Sequence[Variable], *, first: str = "", repeat: bool = False
) -> list[Filled]:
    """Names and, if there are any, labels. `repeat` leaves an empty line under each."""

    def spaced(texts: Iterable[str]) -> list[str]:
        return [line for text in texts for line in ((text, "") if repeat else (text,))]

    above = [first] if first else []
    stubs = [
        Column("Variable", "Variable", role="stub").of(spaced(above + [v.name for v in variables]))
    ]
    if any(variable.label for variable in variables):
        labels = spaced(above + [variable.label for variable in variables])
        stubs.append(Column("Label", "Label", role="stub").of(labels))
    return stubs


class Classes(NamedTuple):
    """The CLASS variable and its levels, as tables show them."""

    variable: Variable
    labels: Sequence[str]
    names: Sequence[str]  # The labels as names of variables.

    @classmethod
    def of(cls, session: Session, variable: Variable, labels: Sequence[str]) -> "Classes":
        return cls(variable, labels, [session.made_name(label) for label in labels])

    @property
    def name(self) -> str:
        return self.variable.name

    def stub_column(self, prefix: str = "", least: int = 0) -> Column:
        is_number = not self.variable.is_text and self.variable.format is None
        cells = max(least, widest(self.labels), 6 * is_number)
        align: Align = "right" if is_number else "left"
        return Column(
            prefix + self.name,
            f"{prefix} {self.name}".strip(),
            width=cells,
            align=align,
            role="stub",
        )

    def columns(self, rows: Array, format: Format, least: int = 0) -> list[Filled]:
        named = zip(self.names, self.labels, np.asarray(rows).T, strict=True)
        return [
            Column(name, label, format, least, preferred=width(label)).of(values)
            for name, label, values in named
        ]
