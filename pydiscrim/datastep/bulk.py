"""Read long input a block at a time with Arrow's CSV reader.

A block is converted only if it is plain enough that the row reader would certainly give the
same rows. Any other block is declined, and the row reader takes it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pydiscrim.data.arrow import TEXT, coded_texts_from, numbers_from
from pydiscrim.data.dataset import Batch, Values, batch_rows, text_column
from pydiscrim.datastep.infile import BLANKS, InfileOptions
from pydiscrim.datastep.pdv import Slot
from pydiscrim.datastep.reader import Item, RowReader
from pydiscrim.parallel import ordered_map

BLOCK_SIZE = 2 << 20
_LINE_FEED, _BLANK, _TAB, _SEPARATOR = 10, 32, 9, 31


class Converted(NamedTuple):
    columns: list[Values | tuple[Values, list[Any]]]  # Numbers; or codes and distinct values.
    rows: int
    lines: int
    fields: int


def batches(
    reader: RowReader,
    items: Sequence[Item],
    slots: Sequence[Slot],
    hold: str,
    report: Callable[[str, float], None],
) -> Iterator[Batch]:
    """The rows of one INPUT statement that runs until the data end."""
    size = BLOCK_SIZE * (1 + len(items) // 160)
    attempts = ordered_map(
        lambda block: (block, convert(block, items, reader, hold)), reader.open(size)
    )
    reader.blocks = (block for block, _ in attempts)  # For a row that runs on past its block.
    done = 0
    for block, converted in attempts:
        if converted:
            reader.next_number += converted.lines
            reader.audit.count_lines(converted.rows, converted.fields / len(items))
            yield {
                s.variable.key: _column(s, c) for s, c in zip(slots, converted.columns, strict=True)
            }
        else:
            reader.load(block)
            yield from _row_by_row(reader, items, slots, hold)
        done += len(block)
        report("Reading", min(done / reader.origin.size, 1))


def _column(slot: Slot, column: Values | tuple[Values, list[Any]]) -> Values:
    if not isinstance(column, tuple):
        return column
    codes, distinct = column
    return (text_column(map(slot.fit, distinct)) if slot.is_text else np.array(distinct))[codes]


def _row_by_row(
    reader: RowReader, items: Sequence[Item], slots: Sequence[Slot], hold: str
) -> Iterator[Batch]:
    finished = False
    while not finished:
        rows: list[list[Any]] = []
        try:
            while not (finished := reader.is_between_lines) and len(rows) < batch_rows(len(slots)):
                reader.begin()
                values = reader.read_all(items)
                reader.end(hold, 0)
                rows.append(values)
        except StopIteration:
            finished = True
        if rows:
            yield {
                s.variable.key: s.variable.column(list(map(s.fit, column)) if s.is_text else column)
                for s, column in zip(slots, zip(*rows, strict=True), strict=True)
            }


def convert(block: bytes, items: Sequence[Item], reader: RowReader, hold: str) -> Converted | None:
    data, options = np.frombuffer(block, np.uint8), reader.options
    lines = int(np.count_nonzero(data == _LINE_FEED))
    by_blanks = set(options.delimiters) == set(BLANKS)
    delimiter, fixed = options.delimiters, items[0].width > 0
    if fixed:
        prepared, delimiter = _fixed_fields(block, items, reader.padding), chr(_SEPARATOR)
    elif by_blanks:
        prepared, delimiter = _squeezed(data, len(items) if hold else 0), " "
    else:
        plain = len(delimiter) == 1 and delimiter.isascii() and not (hold or options.expandtabs)
        prepared = data if plain and (delimiter == "\t" or b"\t" not in block) else None
    if prepared is None or not len(prepared) or options.dlmstr or block.startswith(b"\xef\xbb\xbf"):
        return None

    names = [f"f{place}" for place in range(len(items))]
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(prepared)),
            csv.ReadOptions(
                use_threads=False, block_size=len(prepared) + 1, autogenerate_column_names=True
            ),
            csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if options.dsd and not fixed else False,
                ignore_empty_lines=not (options.ends_short or options.stopover or fixed),
            ),
            csv.ConvertOptions(
                column_types={
                    n: pa.float64() if i.plain else TEXT for n, i in zip(names, items, strict=True)
                },
                null_values=_missing_fields(items) + [""] * options.dsd,
            ),
        )
        if table.num_columns < len(items) or any(table.column(n).num_chunks != 1 for n in names):
            return None
        columns = [
            _checked(table.column(name).chunk(0), item, options)
            for name, item in zip(names, items, strict=True)
        ]
    except (pa.ArrowException, ValueError):
        return None
    return Converted(columns, table.num_rows, lines, table.num_columns)


def _checked(array: Any, item: Item, options: InfileOptions) -> Values | tuple[Values, list[Any]]:
    """Raises ValueError for whatever the row reader would treat in a way of its own."""
    if item.plain:
        values = numbers_from(array)
        if np.count_nonzero(np.isfinite(values)) + array.null_count < len(values):
            raise ValueError("nan or inf")
        return values
    codes, distinct = coded_texts_from(array)
    joined = "".join(distinct)
    doubtful = BLANKS[2:] + ("\n'\"" if options.dsd else "")
    blank = not (options.dsd or item.width) and not all(text.strip(" ") for text in distinct)
    if blank or any(character in joined for character in doubtful):
        raise ValueError("quotes or blanks")
    return codes, [
        item.read(text.strip(" ") if options.dsd and not item.width else text) for text in distinct
    ]


def _squeezed(data: Values, per_row: int) -> Values | None:
    """One blank between values, and none at the ends of lines; or so many values to a line."""
    ends = data == _LINE_FEED
    blank = (data == _BLANK) | (data == _TAB)
    gap = blank | ends
    # A run of blanks is kept as its first, unless it starts the line.
    keep = ~gap
    keep[1:] |= gap[1:] & ~gap[:-1]
    if not per_row:
        keep |= ends
    squeezed = data[keep] if not keep.all() else data.copy()
    squeezed[squeezed == _TAB] = _BLANK
    if per_row:
        gaps = np.flatnonzero((squeezed == _BLANK) | (squeezed == _LINE_FEED))
        squeezed[gaps] = _BLANK
        squeezed[gaps[per_row - 1 :: per_row]] = _LINE_FEED
        return None if len(gaps) % per_row else squeezed
    trailing = np.flatnonzero((squeezed[:-1] == _BLANK) & (squeezed[1:] == _LINE_FEED))
    return np.delete(squeezed, trailing) if len(trailing) else squeezed


def _missing_fields(items: Sequence[Item]) -> list[str]:
    """A period or, in fixed columns, one anywhere among blanks, or none."""
    widths = {item.width for item in items if item.plain and 0 < item.width <= 32}
    return [".", *((" " * n + ".").ljust(w)[:w] for w in widths for n in range(w + 1))]


def _fixed_fields(block: bytes, items: Sequence[Item], padding: int) -> Values | None:
    """Each field's columns, with a separator after them."""
    places: list[int] = []
    pointer = 0
    for item in items:
        start = pointer if item.column is None else item.column
        pointer = start + item.width
        places += [*range(start, pointer), -1]
    if not block.isascii() or any(mark in block for mark in (_TAB, _SEPARATOR, 0)):
        return None
    lines, needed = block.split(b"\n")[:-1], max(places) + 1
    is_sparse = needed * len(lines) > 16 * len(block)
    if is_sparse or needed > max(min(map(len, lines)), padding):
        return None
    grid = np.array(lines, f"S{needed}").view(np.uint8).reshape(-1, needed).take(places, axis=1)
    grid[grid == 0] = _BLANK
    grid[:, np.array(places) < 0] = _SEPARATOR
    grid[:, -1] = _LINE_FEED
    return np.asarray(grid.ravel())
