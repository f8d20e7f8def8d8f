"""Decide what a column holds, from all of its distinct cells."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from pydiscrim.data.dataset import Values, Variable, text_column, text_variable
from pydiscrim.data.dates import dated_variable
from pydiscrim.diagnostics import listed
from pydiscrim.procs.common.exchange import unguarded
from pydiscrim.procs.importing import spellings
from pydiscrim.procs.importing.request import Request

Readings = dict[str, Values]


class Cells:
    def __init__(self, name: str, distinct: Sequence[str]) -> None:
        self.name, self.distinct = name, distinct
        self.absent = list(map(spellings.is_missing, distinct))
        self.present = [
            cell for cell, absent in zip(distinct, self.absent, strict=True) if not absent
        ]

    @cached_property
    def numbers(self) -> Readings:
        """The values under each decimal mark that reads every cell."""
        if spellings.are_codes(self.present):
            return {}
        return self._readings(spellings.number, spellings.MARKS)

    @cached_property
    def moments(self) -> Readings:
        return self._readings(spellings.moment, ("dmy", "mdy"))

    def _readings(self, read: Callable[[str, str], float | None], ways: Sequence[str]) -> Readings:
        found = {way: self._read(read, way) for way in ways if self.present}
        return {way: values for way, values in found.items() if values is not None}

    def _read(self, read: Callable[[str, str], float | None], way: str) -> Values | None:
        values = []
        for cell, absent in zip(self.distinct, self.absent, strict=True):
            if (value := np.nan if absent else read(cell, way)) is None:
                return None
            values.append(value)
        return np.array(values)


def evidence(readings: Collection[Readings]) -> set[str]:
    """The ways of reading that some column cannot do without."""
    return {next(iter(found)) for found in readings if len(found) == 1}


def is_ambiguous(readings: Readings) -> bool:
    return any(not np.array_equal(a, b, equal_nan=True) for a, b in pairwise(readings.values()))


def _settled(readings: Readings, ways: Collection[str]) -> Values | None:
    """The values, if every reading agrees or the rest of the file shows which is meant."""
    if not is_ambiguous(readings):
        return next(iter(readings.values()))
    return readings[next(iter(ways))] if len(ways) == 1 else None


class ColumnReader:
    """The columns of one file share their decimal mark and their order of dates."""

    def __init__(
        self, request: Request, columns: Collection[Cells], marks: set[str], delimiter: str
    ) -> None:
        self._delimiter = delimiter
        self._request, settings = request, request.settings
        marks = marks | evidence([cells.numbers for cells in columns])
        self._marks = {settings.decimal} if settings.decimal else marks
        orders = evidence([cells.moments for cells in columns if not cells.numbers])
        self._orders = {settings.dateorder.lower()} if settings.dateorder else orders
        if "," in marks and not settings.decimal:
            request.note("the numbers have decimal commas")

    def column(self, cells: Cells, *, is_text: bool) -> tuple[Variable, Values]:
        """The variable, and its value for each distinct cell."""
        if cells.numbers and not is_text:
            self.note_missing(
                [c for c, absent in zip(cells.distinct, cells.absent, strict=True) if absent]
            )
            return Variable(cells.name), self._numbers(cells)
        if cells.moments:
            return dated_variable(cells.name, self._moments(cells))
        texts = self._texts(cells)
        return text_variable(cells.name, texts), text_column(texts)

    def note_missing(self, cells: Collection[str]) -> None:
        for cell in sorted(set(cells) - set(spellings.ABSENT)):
            self._request.note(f"{cell} was read as a missing value")

    def _numbers(self, cells: Cells) -> Values:
        readings = cells.numbers
        if (values := _settled(readings, self._marks)) is not None:
            return values
        # Where semicolons separate the values, a period often separates thousands.
        doubtful = ",." if self._delimiter == ";" else ","
        example = next((cell for cell in cells.present if set(cell) & set(doubtful)), None)
        if example and self._request.session.depart_from_sas():
            raise self._request.error(
                f"{cells.name} has {example}, which may have decimals or thousands",
                "Name the file's decimal mark: add decimal=','; or decimal='.';",
            )
        return readings["."]

    def _moments(self, cells: Cells) -> Values:
        readings = cells.moments
        if (values := _settled(readings, self._orders)) is not None:
            return values
        if self._request.session.depart_from_sas():
            example = cells.distinct[int(np.nanargmax(np.abs(readings["dmy"] - readings["mdy"])))]
            raise self._request.error(
                f"{cells.name} has {example}, which may begin with the day or the month",
                "Add dateorder=dmy; or dateorder=mdy;",
            )
        return readings["mdy"]

    def _texts(self, cells: Cells) -> list[str]:
        numbers = sum(map(spellings.is_number, cells.present))
        strays = [cell for cell in cells.present if not spellings.is_number(cell)]
        if numbers > max(len(strays), 1) and not any(map(spellings.is_code, cells.present)):
            cause = (
                f"also {listed([cell[:30] for cell in strays], 3)}"
                if strays
                else "both decimal marks"
            )
            if strays or not cells.numbers:
                hint = "To analyse it, correct those cells or leave them empty."
                self._request.warn(
                    f"{cells.name} holds numbers, but {cause}, so it was read as text", hint
                )
        # Beside EU and AS, NA is North America.
        has_codes = any(re.fullmatch("[A-Z]{2}|EMEA|APAC|LATAM", cell) for cell in cells.present)
        absent = set(spellings.NOT_AVAILABLE).intersection(cells.distinct) - (
            {"NA"} if has_codes else set()
        )
        absent = absent if absent and self._request.session.depart_from_sas() else set()
        self.note_missing(absent)
        return ["" if cell in absent or cell == "." else _as_typed(cell) for cell in cells.distinct]


def _as_typed(cell: str) -> str:
    """Without what kept it from being misread: a guard, Excel's `="007"`, or a workbook's `e0`."""
    wrapped = re.fullmatch(r'="([^"]*)"|(-?\d+\.\d{3})e0', cell)
    return wrapped[1] or wrapped[2] or "" if wrapped else unguarded(cell)
