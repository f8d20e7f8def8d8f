"""SAS's order of values: missing first, numbers by size, text by code point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import Batch, Values, Variable, factorize
from pydiscrim.data.missing import sort_keys
from pydiscrim.data.numbers import Best
from pydiscrim.diagnostics import ScriptError, Span


class SortKey(NamedTuple):
    variable: Variable
    descending: bool = False


class By(NamedTuple):
    keys: Sequence[SortKey] = ()
    notsorted: bool = False
    span: Span | None = None

    @property
    def variables(self) -> list[Variable]:
        return [key.variable for key in self.keys]

    def comparable(self, batch: Batch) -> list[Values]:
        """One numeric column for each key, ascending in the order that BY asks for."""
        columns = [comparable(batch[key.variable.key]) for key in self.keys]
        return [-c if key.descending else c for c, key in zip(columns, self.keys, strict=True)]

    def order(self, batch: Batch) -> Values:
        """The stable permutation that sorts the rows."""
        return np.lexsort(self.comparable(batch)[::-1])

    def check_sorted(self, batch: Batch, dataset_name: str) -> None:
        if self.notsorted:
            return
        columns = self.comparable(batch)
        changed = starts(columns)[:, 1:]
        first_change = changed & ~np.vstack([np.zeros_like(changed[:1]), changed[:-1]])
        falls = first_change & np.array([column[1:] < column[:-1] for column in columns])
        if not falls.any():
            return
        row = int(falls.any(axis=0).argmax())
        variable = self.keys[int(falls[:, row].argmax())].variable
        before, after = (
            value if variable.is_text else Best(12).text(value)
            for value in batch[variable.key][row : row + 2].tolist()
        )
        raise ScriptError(
            f"Data set {dataset_name} is not sorted by {variable.name}: "
            f"row {row + 1} has {before} and the next has {after}.",
            self.span,
            "Run PROC SORT with this BY statement first, or add NOTSORTED to it.",
        )


def comparable(values: Values) -> Values:
    if values.dtype != object:
        return sort_keys(values)
    codes, distinct = factorize(values)
    return np.argsort(np.argsort(distinct)).astype(np.float64)[codes]


def starts(columns: Sequence[Values]) -> Values:
    """For each key and row, whether that key or an earlier one takes a new value there."""
    changes = np.ones((len(columns), len(columns[0])), bool)
    for changed, column in zip(changes, columns, strict=True):
        changed[1:] = column[1:] != column[:-1]
    return np.logical_or.accumulate(changes)
