"""A table's values as the text that is shown, for every destination that shows text."""

from collections.abc import Iterator
from typing import NamedTuple

from pydiscrim.data.dataset import Batch, Values, Variable, map_distinct
from pydiscrim.output.table import Column, Table
from pydiscrim.text import printable

EMPTY = "_"  # How `missing.BLANK` prints.


class Shown(NamedTuple):
    """A visible column, with the variable that holds its values and any that holds its marks."""

    column: Column
    variable: Variable
    mark: Variable | None = None

    @property
    def is_text(self) -> bool:
        return self.variable.is_text or self.column.format.aligns_left


def shown_columns(table: Table) -> list[Shown]:
    shown: list[Shown] = []
    for column, variable in zip(table.columns, table.variables, strict=True):
        if column.role == "mark":
            shown[-1] = shown[-1]._replace(mark=variable)
        elif column.role != "hidden":
            shown.append(Shown(column, variable))
    return shown


def texts(shown: Shown, values: Values) -> Values:
    """The cells of a text column."""
    return map_distinct(lambda value: printable(shown.column.format.text(value)), values)


def figures(table: Table, shown: Shown, values: Values, width: int = 0) -> list[str]:
    """The cells of a numeric column, aligned on the right."""
    if table.row_formats and shown.column.role != "stub":
        pairs = zip(table.row_formats, values.tolist(), strict=True)
        cells = [format.text(value).rjust(width) for format, value in pairs]
    else:
        cells = shown.column.format.cells(values, width or shown.column.format.width)
    if table.style != "data":
        for row in (values != values).nonzero()[0].tolist():
            cells[row] = cells[row].replace(EMPTY, " ")
    return cells


def batches(table: Table) -> Iterator[Batch]:
    """A table with a format for each row is small, and is taken whole."""
    return iter([table.rows.whole()] if table.row_formats else table.rows.batches())


def plain_rows(table: Table) -> Iterator[tuple[str, ...]]:
    """Each row's cells, with no padding."""
    columns = shown_columns(table)
    for batch in batches(table):
        yield from zip(*(plain_cells(table, shown, batch) for shown in columns), strict=True)


def plain_cells(table: Table, shown: Shown, batch: Batch) -> list[str]:
    values = batch[shown.variable.key]
    if not shown.is_text:
        return list(map(str.strip, figures(table, shown, values)))
    cells = texts(shown, values)
    return list(map(str.strip, cells + " " + batch[shown.mark.key] if shown.mark else cells))
