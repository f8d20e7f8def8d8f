"""A delimited text file, as rows of cells or, when it is long, as blocks of bytes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import islice
from typing import Any

from pydiscrim.data import records
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.exchange import default_delimiter
from pydiscrim.procs.importing.header import HEAD_ROWS, Row
from pydiscrim.procs.importing.request import Request
from pydiscrim.procs.importing.spellings import is_number

BLOCK_SIZE = 2 << 20
# Commas come late, because a file with another separator may have decimal commas.
_SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    "，": "full-width commas",
}
_SENTINEL = "\uffff"


class Delimited:
    def __init__(self, request: Request, dbms: str | None, encoding: str) -> None:
        self._request, path = request, request.path
        files = request.session.files
        self.origin = records.from_file(path, files.data_encoding(path, encoding, request.at))
        opening, stated = self._opening(1), request.settings.datarow
        self.delimiter = self._delimiter(opening, default_delimiter(dbms, path))
        self.head = list(self._parsed(opening, 1))
        if opening and re.fullmatch("sep=.", opening[0].strip('"')):
            del self.head[0]
        if stated > len(opening):
            self.head += self._parsed(self._opening(stated), stated)
        self._lines = opening

    def _opening(self, first: int) -> list[str]:
        block = next(self.blocks(first), b"")
        lines = block.split(b"\n", HEAD_ROWS)[:-1]
        return records.decoded(b"\n".join([*lines, b""]), self.origin.name, first)

    def _delimiter(self, lines: Sequence[str], default: str) -> str:
        stated = self._request.settings.separator()
        shares = {mark: _agreement(lines, mark) for mark in (*_SEPARATORS, default, stated) if mark}
        best = max(_SEPARATORS, key=shares.__getitem__)
        if stated and (shares[stated] or not shares[best]):
            return stated
        if not shares[best]:
            words = [line.split() for line in lines[1:] if line.strip()]
            numeric = words and all(len(row) > 1 and any(map(is_number, row)) for row in words)
            best = " " if numeric and _agreement(lines, " ") > 0.8 else default
        if best != (stated or default):
            self._request.note(f"{_SEPARATORS.get(best, 'blanks')} separate the values")
        return best

    def blocks(self, first_line: int) -> Iterator[bytes]:
        """No block ends inside a quoted cell."""
        parts, quotes = [], 0
        for block in records.blocks(self.origin, BLOCK_SIZE, first_line, 2**62):
            parts.append(block)
            quotes += block.count(b'"') if b'"' in block else 0
            if quotes % 2 == 0 or len(parts) > 8:
                yield b"".join(parts)
                parts, quotes = [], 0
        if parts:
            yield b"".join(parts)

    def rows(self, block: bytes, first_line: int) -> list[Row]:
        lines = records.decoded(block, self.origin.name, first_line)
        *rows, last = self._parsed([*lines, _SENTINEL], first_line)
        if last.cells != [_SENTINEL]:
            raise self._unclosed(last.line)
        for row, following in zip(rows, [*rows[1:], last], strict=False):
            inside = (cell.count(self.delimiter) for cell in row.cells if "\n" in cell)
            if following.line > row.line + 1 and max(inside, default=0) >= len(row.cells) - 1 > 0:
                raise self._unclosed(row.line)
        return rows

    def quoted(self, line: int) -> set[int]:
        """The cells of one of the first lines that stand in quotes."""
        mark = re.escape(self.delimiter)
        text = "".join(self._lines[line - 1 : line]) + self.delimiter
        cells = re.findall(rf' *((?:"[^"]*")*[^{mark}]*){mark}', text)
        return {place for place, cell in enumerate(cells) if cell.startswith('"')}

    def _parsed(self, lines: Sequence[str], first_line: int) -> Iterator[Row]:
        reader, done = _reader(lines, self.delimiter), 0
        try:
            for cells in reader:
                yield Row(first_line + done, list(map(str.strip, cells)))
                done = reader.line_num
        except csv.Error:  # A cell of more than 128 KiB.
            raise self._unclosed(first_line + done) from None

    def _unclosed(self, line: int) -> ScriptError:
        return self._request.error(
            f"a quote on line {line} is never closed", "Close it, or remove it."
        )


def _reader(lines: Sequence[str], delimiter: str) -> Any:
    text = "\n".join(map(str.strip, lines) if delimiter == " " else lines)
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _agreement(lines: Sequence[str], delimiter: str) -> float:
    """The share of the rows that this separator cuts into the commonest number of cells."""
    try:
        counts = Counter(len(row) for row in islice(_reader(lines, delimiter), 50) if row)
    except csv.Error:
        return 0.0
    cells, rows = max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))
    return rows / counts.total() if cells > 1 else 0.0
