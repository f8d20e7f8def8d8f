"""Hand batches to the compiled step a row at a time, and collect the rows that it writes.

Columns that the step never mentions are not unpacked. The step notes only the number of the
row that each output came from, and those columns are copied when the batch is done.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from pydiscrim.data.dataset import Batch, Variable, size_of
from pydiscrim.data.store import Store
from pydiscrim.datastep.combine import fresh
from pydiscrim.datastep.pdv import Slot, tuple_of

ROW = "row"


class Feed:
    """`columns` maps each key of the batches to the slot that it fills."""

    def __init__(
        self, columns: Mapping[str, Slot], batches: Callable[[], Iterable[Batch]], *, gaps: bool
    ) -> None:
        self.columns = columns
        self.batches = batches
        self.gaps = gaps  # Whether a row may leave a variable as it was.
        self.current: Batch = {}

    def carried(self) -> list[Slot]:
        return [slot for slot in self.columns.values() if not slot.touched and not slot.automatic]

    def code(self, bind: Callable[[Any], str], flush: Callable[[], object] | None) -> str:
        """With `flush`, untouched columns are carried, and it is called as each batch ends."""
        wanted = {
            key: slot
            for key, slot in self.columns.items()
            if slot.touched or not (flush or slot.automatic)
        }
        keeps = {key for key, slot in wanted.items() if self.gaps and slot.may_change}
        rows = chain.from_iterable(self._rows(list(wanted), keeps, flush))
        targets = [
            f"new{i}" if key in keeps else s.source for i, (key, s) in enumerate(wanted.items())
        ]
        lines = [f"{', '.join([ROW if flush else '_', *targets])}, = {bind(rows.__next__)}()"]
        for key, target in zip(wanted, targets, strict=True):
            if key in keeps:
                lines.append(f"if {target} is not None: {wanted[key].source} = {target}")
        return "\n".join(lines)

    def _rows(
        self, keys: Sequence[str], keeps: set[str], flush: Callable[[], object] | None
    ) -> Iterator[Iterable[tuple[Any, ...]]]:
        unread: Any = None
        for batch in self.batches():
            self.current = batch
            columns = (
                np.where(batch[fresh(key)], batch[key], unread)
                if key in keeps and fresh(key) in batch
                else batch[key]
                for key in keys
            )
            yield zip(range(size_of(batch)), *(values.tolist() for values in columns), strict=True)
            if flush:
                flush()


class Sink:
    """The rows of one output data set."""

    def __init__(self) -> None:
        self.rows: list[tuple[Any, ...]] = []
        self.store = Store([])
        self._computed: list[Variable] = []
        self._carrier: Feed | None = None
        self._carried: list[str] = []
        self.row_code = "()"

    def open(self, slots: Sequence[Slot], carrier: Feed | None) -> None:
        carried = set(carrier.carried()) if carrier else set()
        computed = [slot for slot in slots if slot not in carried]
        self.store = Store(slot.variable for slot in slots)
        self._computed = [slot.variable for slot in computed]
        self._carrier = carrier
        self._carried = [slot.variable.key for slot in slots if slot in carried]
        self.row_code = tuple_of(computed, *[ROW] * bool(self._carried))

    def flush(self) -> None:
        if not self.rows:
            return
        columns = list(zip(*self.rows, strict=True))
        batch = {
            v.key: v.column(values) for v, values in zip(self._computed, columns, strict=False)
        }
        if self._carried and self._carrier:
            rows, source = np.array(columns[-1]), self._carrier.current
            whole = np.array_equal(rows, np.arange(size_of(source)))
            batch |= {key: source[key] if whole else source[key][rows] for key in self._carried}
        self.store.append(batch)
        self.rows.clear()
