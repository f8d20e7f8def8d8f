"""The rows of SET and MERGE, worked out for whole batches.

SAS reads a variable only from the data sets that have it, and otherwise leaves its value alone.
So beside a variable's values a batch may say, under `fresh(key)`, on which rows it was read.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, Values, Variable, size_of, split
from pydiscrim.data.order import By, starts

END = "end"


def fresh(key: str) -> str:
    return f"fresh {key}"


def contributes(place: int) -> str:
    """The key of a data set's IN= flag."""
    return f"in {place}"


class Combination(NamedTuple):
    datasets: Sequence[Dataset]
    variables: Sequence[Variable]
    by: By
    merges: bool

    def batches(self) -> Iterator[Batch]:
        """Each with an END column, which needs a look at the next."""
        batches = split(self._matched()) if self.merges or self.by.keys else self._stacked()
        batch = next(batches, None)
        while batch is not None:
            following, end = next(batches, None), np.zeros(size_of(batch))
            end[-1] = following is None
            yield batch | {END: end}
            batch = following

    def _stacked(self) -> Iterator[Batch]:
        for place, dataset in enumerate(self.datasets):
            absent = [v for v in self.variables if v.key not in dataset.variables]
            for number, batch in enumerate(dataset.batches()):
                size = size_of(batch)
                flags = range(len(self.datasets))
                yield (
                    {key: batch[key] for key in dataset.variables}
                    | {v.key: v.repeated(v.missing, size) for v in absent}
                    | {fresh(v.key): np.arange(size) + number == 0 for v in absent}
                    | {contributes(i): np.broadcast_to(float(i == place), size) for i in flags}
                )

    def _matched(self) -> Batch:
        wholes = [dataset.whole() for dataset in self.datasets]
        if not any(map(size_of, wholes)):
            return {}
        groups = self._groups(wholes)
        # For each data set and output row: the row that is read from it, or -1.
        reads, present, resets = _merged(groups) if self.merges else _interleaved(groups)
        batch = {contributes(place): flags * 1.0 for place, flags in enumerate(present)}
        for variable in self.variables:
            parts, places, start = [variable.column([variable.missing])], np.where(resets, 0, -1), 1
            for dataset, whole, rows in zip(self.datasets, wholes, reads, strict=True):
                if variable.key in dataset.variables:
                    parts.append(whole[variable.key])
                    places = np.where(rows >= 0, start + rows, places)
                    start += len(parts[-1])
            batch[fresh(variable.key)] = is_read = places >= 0
            if not is_read.all():
                places = places[np.maximum.accumulate(np.where(is_read, np.arange(len(places)), 0))]
            batch[variable.key] = np.concatenate(parts)[places]
        if self.by.keys:
            for variable, firsts in zip(
                self.by.variables, starts(self.by.comparable(batch)), strict=True
            ):
                batch[f"FIRST.{variable.key}"] = firsts * 1.0
                batch[f"LAST.{variable.key}"] = np.append(firsts[1:], True) * 1.0
        return batch

    def _groups(self, wholes: Sequence[Batch]) -> list[Values]:
        """For each data set, its rows' BY groups, numbered alike in all."""
        sizes = [size_of(whole) for whole in wholes]
        if not self.by.keys or len(wholes) == 1:
            groups = [np.arange(size) for size in sizes]
        else:
            keys = {
                v.key: np.concatenate([whole[v.key] for whole in wholes]) for v in self.by.variables
            }
            order, numbers = self.by.order(keys), np.empty(sum(sizes), np.intp)
            numbers[order] = np.cumsum(starts([c[order] for c in self.by.comparable(keys)])[-1]) - 1
            groups = list(np.split(numbers, np.cumsum(sizes)[:-1]))
        for dataset, whole in zip(self.datasets, wholes, strict=True):
            if self.by.keys:
                self.by._replace(notsorted=self.by.notsorted and len(wholes) == 1).check_sorted(
                    whole, dataset.name
                )
        return groups


def _merged(groups: Sequence[Values]) -> tuple[Values, Values, Values]:
    count = max(int(numbers.max(initial=-1)) for numbers in groups) + 1
    sizes = np.array([np.bincount(numbers, minlength=count) for numbers in groups])
    longest = sizes.max(axis=0)
    group = np.repeat(np.arange(count), longest)
    within = np.arange(len(group)) - (np.cumsum(longest) - longest)[group]
    firsts = (np.cumsum(sizes, axis=1) - sizes)[:, group]
    return np.where(within < sizes[:, group], firsts + within, -1), sizes[:, group] > 0, within == 0


def _interleaved(groups: Sequence[Values]) -> tuple[Values, Values, Values]:
    numbers = np.concatenate(groups)
    order = np.argsort(numbers, kind="stable")
    source = np.repeat(np.arange(len(groups)), [len(rows) for rows in groups])[order]
    rows = np.concatenate([np.arange(len(rows)) for rows in groups])[order]
    present = source == np.arange(len(groups))[:, None]
    return np.where(present, rows, -1), present, starts([numbers[order], source])[-1]
