"""Find the table among a file's first and last rows: under titles, and above totals and notes."""

import re
from collections.abc import Sequence
from itertools import dropwhile, zip_longest
from statistics import multimode
from typing import NamedTuple

from pydiscrim.procs.importing.request import Request
from pydiscrim.procs.importing.spellings import is_missing, is_number

HEAD_ROWS = 200
_TOTAL = re.compile(
    r"((grand )?totals?|sum|mean|average|合计|总计|平均值?|均值)[:：]?", re.IGNORECASE
)


_SPREAD = re.compile(
    r"(s\.?d\.?|std?\.? ?dev\w*|std|variance|median|min(imum)?|max(imum)?|count|n"
    r"|标准差|方差|中位数|最[大小]值)[:：]?",
    re.IGNORECASE,
)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def label(self) -> str:
        return next(filter(None, self.cells), "")


class Layout(NamedTuple):
    header: list[str]  # One for each column; blank where there is no name.
    first_line: int
    numeric: list[int]  # The columns that mostly hold numbers.


def find_layout(request: Request, head: Sequence[Row]) -> Layout:
    rows, stated = [row for row in head if row.filled], request.settings.datarow
    has_header = request.settings.getnames == "YES"
    body = [row for row in rows if row.line >= stated]
    if not body:
        raise request.error(
            f"there are no data from line {stated} on" if stated else "there are no data"
        )
    later = body[len(body) // 2 :] if len(body) > 8 else body
    width = max(multimode(row.filled for row in later))
    numeric = [
        place
        for place, cells in enumerate(zip_longest(*(row.cells for row in later), fillvalue=""))
        if 2 * sum(map(is_number, cells)) >= max(sum(not is_missing(cell) for cell in cells), 1)
    ]
    full = [row for row in body if 2 * row.filled > width]
    if stated > has_header:
        start = body[0]
    elif has_header and numeric:
        start = next((row for row in full if _is_data(row, numeric)), full[0])
    else:
        start = full[0] if has_header else next(row for row in body if row.filled > (width > 2))
    if not has_header:
        if start is not body[0]:
            request.note(f"what stands above line {start.line} was taken for a title")
        return Layout([""] * max(len(row.cells) for row in body), start.line, numeric)
    header = _header(request, [row for row in rows if row.line < start.line], start, width, numeric)
    if stated > 1:
        return Layout(header.cells, max(stated, header.line + 1), numeric)
    if header is not rows[0]:
        request.note(f"the header is on line {header.line}. What stands above it was skipped")
    below = [row for row in rows if row.line > header.line]
    if len(below) > 1 and _gives_units(below, numeric):
        request.note(f"line {below[0].line} has words above the numbers, and was skipped")
        below.pop(0)
    return Layout(header.cells, below[0].line if below else header.line + 1, numeric)


def _words(row: Row, numeric: Sequence[int]) -> int:
    cells = (row.cells[place] for place in numeric if place < len(row.cells))
    return sum(not (is_missing(cell) or is_number(cell)) for cell in cells)


def _gives_units(rows: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Whether the first row has words over the numbers, and is not like the rest."""
    first, *others = rows
    labels = {(i, cell) for i, cell in enumerate(first.cells) if cell and i not in numeric}
    recurs = any(pair in labels for row in others for pair in enumerate(row.cells))
    is_censored = any(re.match(r"[<>≤≥]=? ?[\d.]", cell) for cell in first.cells)
    has_words = _words(first, numeric) > 0 and not any(map(is_number, first.cells))
    return has_words and _is_data(others[0], numeric) and not (recurs or is_censored)


def _is_data(row: Row, numeric: Sequence[int]) -> bool:
    return 2 * _words(row, numeric) < len(numeric) and any(map(is_number, row.cells))


def _header(
    request: Request, above: Sequence[Row], start: Row, width: int, numeric: Sequence[int]
) -> Row:
    """The fullest row above the data; of several, the first after the last empty row."""
    most = max((row.filled for row in above), default=0)
    if 2 * most > width or (most and most + 1 == width and not above[0].cells[0]):
        fullest = [row for row in above if row.filled == most]
        header = fullest.pop()
        while fullest and fullest[-1].line == header.line - 1 and fullest[-1].label[:2] != "# ":
            header = fullest.pop()
        return header
    if numeric and not _words(start, numeric):
        finding = f"line {start.line} holds numbers where a header should be"
        cure = "If the file has no header, add getnames=no;"
        if above and not request.settings.datarow:
            raise request.error(
                finding, f"{cure} If that is the header, add datarow={start.line + 1};"
            )
        request.warn(f"{finding}. They were taken for names", cure)
    return above[-1] if above and request.settings.datarow else start


def without_footer(request: Request, rows: list[Row], layout: Layout) -> list[Row]:
    """Totals, and remarks that stand apart from the table or where numbers belong."""
    rows = [row for row in rows if row.filled]
    while len(rows) > 1:
        last, label = rows[-1], rows[-1].label
        # Alone, SD or N may be a class; under a total it is a statistic.
        above = dropwhile(lambda row: _SPREAD.fullmatch(row.label), reversed(rows))
        is_summary = _TOTAL.fullmatch(next(above, last).label)
        if is_summary and sum(label in row.cells for row in rows) == 1:
            request.warn(
                f"line {last.line} is headed {label}, so it is not a row of data and was left out"
            )
        elif _is_remark(rows, layout):
            request.note(f"line {last.line} was taken for a remark under the table")
        else:
            break
        rows.pop()
    return rows


def _is_remark(rows: Sequence[Row], layout: Layout) -> bool:
    last = rows[-1]
    if len(layout.header) < 2 or last.filled > 1 or any(map(is_number, last.cells)):
        return False
    table_end = next(
        (place for place in reversed(range(len(rows))) if rows[place].filled > 1), None
    )
    if table_end is None:
        return False
    stands_apart = rows[table_end + 1].line > rows[table_end].line + 1
    return stands_apart or _words(last, layout.numeric) > 0 or ":" in "".join(last.cells)
