"""One sheet of a workbook, as rows of text, so that it is read by the rules of a CSV."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from io import BytesIO
from typing import Any

from pydiscrim.diagnostics import ScriptError, did_you_mean, listed
from pydiscrim.procs.common.exchange import guarded
from pydiscrim.procs.importing.header import Row
from pydiscrim.procs.importing.request import Request

_CELLS = re.compile(r"\$?([A-Z]{1,3})\$?(\d*)(?::\$?([A-Z]{0,3})\$?(\d*))?", re.IGNORECASE)


_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read_sheet(request: Request) -> list[Row]:
    content = request.path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            titles, rows = (_new_rows if content.startswith(b"PK") else _old_rows)(request, content)
    except (ScriptError, MemoryError):
        raise
    except Exception as error:  # The libraries raise whatever a damaged file happens to cause.
        hint = "Save it again as .xlsx or .csv, with no password."
        raise request.error(f"no workbook could be read ({error})", hint) from None
    width = max((len(row.cells) for row in rows), default=0)
    is_named = request.settings.sheet or request.settings.range
    if len(titles) > 1 and not is_named and all(row.filled == 1 for row in rows):
        cure = f"If it is a cover, add sheet='{titles[1]}';"
        request.warn(f"the first sheet, {titles[0]}, has just one column", cure)
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _new_rows(request: Request, content: bytes) -> tuple[list[str], list[Row]]:
    """The sheets that hold anything, and the rows of the chosen one."""
    from openpyxl import load_workbook
    from openpyxl.worksheet.cell_range import CellRange

    with closing(load_workbook(BytesIO(content), read_only=True, data_only=True)) as book:
        named = {name.casefold(): one.value for name, one in book.defined_names.items()}
        wanted = named.get(request.settings.range.casefold(), request.settings.range)
        sheets: list[Any] = sorted(book.worksheets, key=lambda s: s.sheet_state != "visible")
        for sheet in sheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
        filled = [s.title for s in sheets if any(map(any, s.iter_rows(values_only=True)))]
        title, rows, columns = _chosen(request, wanted, filled or [sheets[0].title])
        sheet = next(one for one in sheets if one.title == title)
        with sheet._get_source() as source:  # A sheet that is streamed tells of neither of these.
            xml = source.read()
        if formula := _UNCOMPUTED.search(xml):
            cure = "Open the workbook in a spreadsheet program, and save it."
            raise request.error(f"the formula in {formula[1].decode()} has no value yet", cure)
        merged = (CellRange(name.decode()) for name in _MERGED.findall(xml))
        texts = ([_text(c.value, c.number_format) for c in cells] for cells in sheet.iter_rows())
        spans = [(one.min_col - 1, one.min_row, one.max_row) for one in merged]
        return filled, list(_rows(texts, spans, rows, columns))


def _old_rows(request: Request, content: bytes) -> tuple[list[str], list[Row]]:
    import pandas as pd

    with pd.ExcelFile(BytesIO(content), "xlrd", engine_kwargs={"formatting_info": True}) as file:
        book: Any = file.book
        filled = [sheet.name for sheet in book.sheets() if sheet.nrows]
        title, rows, columns = _chosen(
            request, request.settings.range, filled or book.sheet_names()
        )
        frame = pd.read_excel(file, title, header=None, dtype=object, na_filter=False)
        merged = book.sheet_by_name(title).merged_cells
    texts = ([_text(value, "") for value in values] for values in frame.to_numpy().tolist())
    spans = [(left, top + 1, end) for top, end, left, _ in merged]
    return filled, list(_rows(texts, spans, rows, columns))


def _rows(
    texts: Iterable[list[str]], merged: Sequence[tuple[int, int, int]], rows: range, columns: slice
) -> Iterator[Row]:
    """A cell merged over several rows, given by column and first and last line, counts in each."""
    starting = defaultdict(list)
    for column, first, last in merged:
        starting[first].append((column, last))
    spread: dict[int, tuple[str, int]] = {}
    for line, cells in enumerate(texts, 1):
        for column, (text, last) in spread.items():
            if line <= last and any(cells):
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        spread |= {c: ("".join(cells[c : c + 1]), last) for c, last in starting.get(line, ())}
        cells = cells[columns]
        while cells and not cells[-1]:
            cells.pop()
        if cells and line in rows:
            yield Row(line, cells)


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
        raise request.error(f"no sheet or range {sheet} holds data", hint)
    if not cells:
        return title, range(2**31), slice(None)
    if not (corners := _CELLS.fullmatch(cells)):
        raise request.error(f"{cells} is not a range of cells", "Write range='Sheet1$A3:C15';")
    left, top, right, bottom = corners.groups("")
    rows = range(int(top or 1), (int(bottom or 0) or 2**31) + 1)
    return title, rows, slice(column(left) - 1, column(right) if right else None)
