"""One sheet of a workbook, as rows of text, so that it is read by the rules of a CSV."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO
from typing import Any

from pydiscrim.diagnostics import ScriptError, did_you_mean, listed
from pydiscrim.procs.common.exchange import guarded
from pydiscrim.procs.importing.header import Row
from pydiscrim.procs.importing.request import Request

_CELLS = re.compile(r"\$?([A-Z]{1,3})\$?(\d*)(?::\$?([A-Z]{0,3})\$?(\d*))?", re.IGNORECASE)


def read_sheet(request: Request) -> list[Row]:
    content = request.path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            rows = list((_new_rows if content.startswith(b"PK") else _old_rows)(request, content))
    except (ScriptError, MemoryError):
        raise
    except Exception as error:  # The libraries raise whatever a damaged file happens to cause.
        hint = "Save it again as .xlsx or .csv, with no password."
        raise request.error(f"no workbook could be read ({error})", hint) from None
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _new_rows(request: Request, content: bytes) -> Iterator[Row]:
    from openpyxl import load_workbook

    with closing(load_workbook(BytesIO(content), read_only=True, data_only=True)) as book:
        named = {name.casefold(): one.value for name, one in book.defined_names.items()}
        wanted = named.get(request.settings.range.casefold(), request.settings.range)
        titles = [
            s.title for s in sorted(book.worksheets, key=lambda s: s.sheet_state != "visible")
        ]
        title, rows, columns = _chosen(request, wanted, titles)
        sheet: Any = book[title]
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if line in rows:
                yield from _row(line, [_text(c.value, c.number_format) for c in cells[columns]])


def _old_rows(request: Request, content: bytes) -> Iterator[Row]:
    import pandas as pd

    with pd.ExcelFile(BytesIO(content), "xlrd") as book:
        title, rows, columns = _chosen(
            request, request.settings.range, list(map(str, book.sheet_names))
        )
        frame = pd.read_excel(book, title, header=None, dtype=object, na_filter=False)
    for line, values in enumerate(frame.to_numpy().tolist(), 1):
        if line in rows:
            yield from _row(line, [_text(value, "") for value in values[columns]])


def _row(line: int, cells: list[str]) -> list[Row]:
    while cells and not cells[-1]:
        cells.pop()
    return [Row(line, cells)] if cells else []


def _text(value: object, number_format: str | None) -> str:
    if isinstance(value, float):
        # The exponent keeps 1.234 from being read with a separator of thousands.
        text = repr(value).removesuffix(".0")
        return f"{text}e0" if text[-4:-3] == "." else text
    if type(value) is int and number_format and not number_format.strip("0"):
        return str(value).zfill(len(number_format))
    text = "" if value is None else str(value).strip()
    return guarded(text) if text.startswith("'") else text  # Here an apostrophe is no guard.


def _chosen(request: Request, wanted: str, titles: Sequence[str]) -> tuple[str, range, slice]:
    """The sheet, rows and columns that SHEET= and RANGE= ask for."""
    from openpyxl.utils import column_index_from_string as column

    sheet, cells = (
        re.split("[$!]", wanted, maxsplit=1) if re.match(r"[^$:]+[$!]", wanted) else ("", wanted)
    )
    if cells and ":" not in cells and not sheet:
        sheet, cells = cells, ""
    sheet = (sheet or request.settings.sheet or titles[0]).strip("'").removesuffix("$")
    title = next((t for t in titles if t.strip().casefold() == sheet.strip().casefold()), None)
    if title is None:
        hint = did_you_mean(sheet, titles) or f"Its sheets are {listed(titles)}."
        raise request.error(f"there is no sheet or range {sheet}", hint)
    if not cells:
        return title, range(2**31), slice(None)
    if not (corners := _CELLS.fullmatch(cells)):
        raise request.error(f"{cells} is not a range of cells", "Write range='Sheet1$A3:C15';")
    left, top, right, bottom = corners.groups("")
    rows = range(int(top or 1), (int(bottom or 0) or 2**31) + 1)
    return title, rows, slice(column(left) - 1, column(right) if right else None)
