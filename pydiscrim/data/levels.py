"""The levels of a variable: its distinct formatted values, in SAS's order."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import Value, Values, Variable, factorize, map_distinct
from pydiscrim.data.formats import Labelled
from pydiscrim.data.missing import sort_key
from pydiscrim.data.numbers import Format


class Level(NamedTuple):
    label: str
    value: Value  # The smallest value that prints as the label.

    @property
    def is_missing(self) -> bool:
        return self.value == "" or self.value != self.value

    @property
    def rank(self) -> Value:
        return self.value if isinstance(self.value, str) else sort_key(self.value)


class Grouping(NamedTuple):
    """A variable whose formatted values group the rows."""

    variable: Variable
    format: Format

    def label(self, value: Value) -> str:
        return self.format.text(value).strip()

    def labels(self, values: Values) -> Values:
        return map_distinct(self.label, values)

    def merged(self, levels: Iterable[Level], *, by_label: bool = False) -> list[Level]:
        """One level for each label, in order of value; or of label, under a user's format."""
        ascending = sorted(levels, key=lambda level: level.rank)
        first = {(level.label, level.is_missing): level for level in reversed(ascending)}
        merged = [level for level in ascending if first[level.label, level.is_missing] is level]
        if by_label and isinstance(self.format, Labelled):
            merged.sort(key=lambda level: self.format.text(level.value))
        return merged

    def encode(self, values: Values, *, by_label: bool = False) -> tuple[Values, list[Level]]:
        """Each row's place among the levels, and the levels."""
        codes, distinct = factorize(values)
        found = [Level(self.label(value), value) for value in distinct.tolist()]
        levels = self.merged(found, by_label=by_label)
        place = {(level.label, level.is_missing): code for code, level in enumerate(levels)}
        recode = np.array([place[level.label, level.is_missing] for level in found], np.intp)
        return recode[codes], levels
