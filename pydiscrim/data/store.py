"""Collect batches into a data set: in memory up to a budget, then in a temporary file."""

import json
import weakref
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from pydiscrim.data.dataset import (
    Batch,
    Dataset,
    Values,
    Variable,
    factorize,
    size_of,
    text_column,
)
from pydiscrim.diagnostics import ScriptError

MEMORY_BUDGET = 128 << 20


class Store:
    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = list(variables)
        self._keys = [variable.key for variable in self.variables]
        self._batches: list[Batch] = []
        self._spool: _Spool | None = None
        self._rows = 0

    def append(self, batch: Batch) -> None:
        kept = {key: batch[key] for key in self._keys}
        if not size_of(kept):
            return
        self._rows += size_of(kept)
        if 8 * self._rows * len(kept) <= MEMORY_BUDGET:
            self._batches.append(kept)
            return
        try:
            self._spool = self._spool or _Spool(self.variables)
            self._spool.append(kept)
        except OSError as error:
            message = f"A temporary file could not be written: {error.strerror}."
            raise ScriptError(message, None, "Set TMPDIR to a folder with more room.") from None

    def dataset(self) -> Dataset:
        batches, spool = self._batches, self._spool or ()
        return Dataset(self.variables, lambda: chain(batches, spool), size=self._rows)


def stored(dataset: Dataset) -> Dataset:
    """Evaluate a view once, and keep its rows."""
    store = Store(dataset.variables.values())
    for batch in dataset.batches():
        store.append(batch)
    return store.dataset().described(name=dataset.name, type=dataset.type)


class _Spool:
    """Batches in a nameless file, which the system removes however the process ends."""

    def __init__(self, variables: list[Variable]) -> None:
        from tempfile import TemporaryFile

        self._variables = variables
        self._file = TemporaryFile()  # noqa: SIM115  It lives as long as the data set.
        weakref.finalize(self, self._file.close)
        self._places: list[tuple[int, int]] = []

    def append(self, batch: Batch) -> None:
        self._places.append((self._file.seek(0, 2), size_of(batch)))
        for variable in self._variables:
            values = batch[variable.key]
            if variable.is_text:
                values, distinct = factorize(values)
                self._file.write(json.dumps(distinct.tolist()).encode() + b"\n")
            self._file.write(np.ascontiguousarray(values).data)

    def __iter__(self) -> Iterator[Batch]:
        for offset, rows in self._places:
            self._file.seek(offset)
            yield {variable.key: self._read(variable, rows) for variable in self._variables}

    def _read(self, variable: Variable, rows: int) -> Values:
        if not variable.is_text:
            return np.frombuffer(self._file.read(8 * rows))
        distinct = text_column(json.loads(self._file.readline()))
        return distinct[np.frombuffer(self._file.read(np.intp(0).itemsize * rows), np.intp)]
