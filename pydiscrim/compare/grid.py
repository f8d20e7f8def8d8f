"""A table of rows under headings, checked panel by panel and page by page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress
from typing import NamedTuple

from pydiscrim.compare.blocks import Block, squeezed, tidy
from pydiscrim.compare.cutting import Cutter, Strip, without_walls
from pydiscrim.compare.figures import FIGURE
from pydiscrim.compare.sheets import Sheet
from pydiscrim.compare.verdict import Difference
from pydiscrim.output.table import Page, Table

_FIGURE = re.compile(rf"\s*(?:{FIGURE})?\s*")
_MARKED = re.compile(r"(.*?)(\s[*T@])?")
_MOST_HEADING_BLOCKS = 8  # A blank in a label breaks an upright heading.


class _Row(NamedTuple):
    """A line with figures, and the lines without any that follow it."""

    place: int  # Its line in the golden listing, or its row in ours.
    cells: list[str]


class GridSheet(Sheet):
    def __init__(self, table: Table, page: Page) -> None:
        super().__init__(table, page)
        self._cutter = Cutter(self.columns, table.style)
        self._checked: dict[int, int] = {}  # For each column that was met, the rows that were.

    @property
    def is_complete(self) -> bool:
        return next(self._unchecked(), None) is None

    def read(self, blocks: Sequence[Block], place: int) -> int | None:
        opening = self._opening(blocks, place)
        if opening is None:
            return None
        strips, place = opening
        body = [blocks[place]]
        while self.table.breaks and self._goes_on(blocks, place + len(body), strips):
            body.append(blocks[place + len(body)])
        self._check_panel(strips, body)
        return place + len(body)

    def _opening(self, blocks: Sequence[Block], place: int) -> tuple[list[Strip], int] | None:
        """If headings begin at this block: their strips, and the first block of rows."""
        most = _MOST_HEADING_BLOCKS if self.table.style == "data" else 1
        heading: list[str] = []
        for body in range(place + 1, min(place + most + 1, len(blocks))):
            heading += blocks[body - 1].lines
            if blocks[body].page != blocks[place].page or len(heading) > 256:
                break
            if strips := self._cutter.strips(heading, blocks[body].lines):
                return strips, body
        return None

    def _goes_on(self, blocks: Sequence[Block], place: int, strips: Sequence[Strip]) -> bool:
        if place == len(blocks) or blocks[place][2:4] != blocks[place - 1][2:4]:
            return False
        numeric = [strip for strip in strips if not self.columns[strip.columns[0]].is_text]
        cells = [line[a:b] for line in self._lines(blocks[place]) for a, b, _ in numeric]
        is_priors = blocks[place].text == "Priors"  # It has no figure under Total.
        return (
            (is_priors or any(map(str.strip, cells)))
            and all(map(_FIGURE.fullmatch, cells))
            and not self._opening(blocks, place)
        )

    def _lines(self, block: Block) -> list[str]:
        return without_walls(block.lines) if self.table.style == "boxed" else block.lines

    def _check_panel(self, strips: Sequence[Strip], body: Sequence[Block]) -> None:
        columns = [column for strip in strips for column in strip.columns]
        numeric = [not self.columns[column].is_text for column in columns]
        golden = self._golden_rows(strips, body, numeric)
        start = self._checked.get(columns[-1], 0)
        row = self._check_rows(golden, start, columns, numeric)
        self._checked |= dict.fromkeys(columns, row)

    def _golden_rows(
        self, strips: Sequence[Strip], body: Sequence[Block], numeric: Sequence[bool]
    ) -> list[_Row]:
        lines = list(chain.from_iterable(map(self._lines, body)))
        numbers = [block.number + i for block in body for i in range(len(block.lines))]
        tiers = max(len(strip.columns) for strip in strips)
        printed: list[list[str]] = []
        for start, stop, stacked in strips:
            cells = [line[start:stop].strip() for line in lines]
            printed += [cells] * len(stacked)
        depths = [depth for strip in strips for depth in range(len(strip.columns))]
        marked = [bool(self.columns[c].mark) for strip in strips for c in strip.columns]
        figures = [cells for cells, is_figure in zip(printed, numeric, strict=True) if is_figure]
        with_figures = [i for i, some in enumerate(map(any, zip(*figures, strict=True))) if some]
        starts = accumulate((len(block.lines) for block in body[:-1]), initial=0)
        firsts = sorted({*starts, *with_figures[tiers::tiers]})
        if len(firsts) == len(lines) and tiers == 1:
            return list(map(_Row, numbers, map(list, zip(*printed, strict=True))))
        return [
            _Row(
                numbers[first],
                [
                    _stacked(cells[first:last], depth, tiers)
                    if is_figure
                    else _joined(cells[first:last], has_mark)
                    for cells, is_figure, depth, has_mark in zip(
                        printed, numeric, depths, marked, strict=True
                    )
                ],
            )
            for first, last in zip(firsts, [*firsts[1:], len(lines)], strict=True)
        ]

    def _our_rows(
        self, row: int, columns: Sequence[int], numeric: Sequence[bool]
    ) -> Iterator[tuple[_Row, int]]:
        """From this row on: each row, and the place of the next."""
        cells, size = [self.cells[column] for column in columns], len(self.cells[0])
        figures = [own for own, is_figure in zip(cells, numeric, strict=True) if is_figure]
        while row < size:
            after = row + 1
            while after < size and not (
                any(own[after] for own in figures) or after - 1 in self.table.breaks
            ):
                after += 1
            if after == row + 1:
                yield _Row(row, [own[row] for own in cells]), after
            else:
                yield _Row(row, [" ".join(own[row:after]).strip() for own in cells]), after
            row = after

    def _check_rows(
        self, golden: list[_Row], row: int, columns: Sequence[int], numeric: Sequence[bool]
    ) -> int:
        """Check from this row of ours on, and say where the next panel of these columns begins."""
        ours = self._our_rows(row, columns, numeric)
        if self.table.breaks:
            _rejoin_labels(
                golden, (own for own, _ in self._our_rows(row, columns, numeric)), numeric
            )
        for line, cells in golden:
            wanted = self._row_named(cells[0], row) if columns[0] == 0 and any(numeric) else row
            if wanted is None or wanted >= len(self.cells[0]):
                self.differ(
                    f"row {tidy(cells[0]) or '(unnamed)'} is only in the golden listing", line
                )
                continue
            if wanted > row:
                self.differ(self._lacking(row, wanted), line)
                ours = self._our_rows(wanted, columns, numeric)
            own, row = next(ours)
            self.numbers += sum(map(bool, compress(cells, numeric)))
            if cells != own.cells:
                for column, theirs, mine in zip(columns, cells, own.cells, strict=True):
                    self.check(theirs, mine, own.place, column, line)
        return row

    def _row_named(self, label: str, expected: int) -> int | None:
        """Where labels tell rows apart, one that is missing does not put the rest out of step."""
        labels = self.cells[0]
        if expected < len(labels) and label in (
            labels[expected],
            " ".join(labels[expected : expected + 2]),
        ):
            return expected
        has_labels = self.columns[0].column.role == "stub" and len(self._rows) == len(labels)
        if not has_labels or self.table.breaks or not (self.columns[0].is_text or label.isdigit()):
            return expected
        found = self._rows.get(squeezed(label), -1)
        return found if found >= expected else None

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {squeezed(label): row for row, label in enumerate(self.cells[0])}

    def _lacking(self, start: int, stop: int) -> str:
        first = self._row_name(start)
        rows = (
            f"row {first} is"
            if stop == start + 1
            else f"rows {first} to {self._row_name(stop - 1)} are"
        )
        return f"{rows} only in this run"

    def _row_name(self, row: int) -> str:
        """A line with no label of its own goes by the one above it."""
        stubs = [
            own
            for own, shown in zip(self.cells, self.columns, strict=True)
            if shown.column.role == "stub"
        ]
        if not stubs:
            return str(row + 1)
        above = next((i for i in range(row, max(row - 99, -1), -1) if stubs[0][i]), row)
        return (stubs[0][above] or str(row + 1)) + f" (line {row - above + 1})" * (above < row)

    def place(self, row: int, column: int) -> str:
        described = self.columns[column].column
        return f"row {self._row_name(row)}, column {tidy(described.heading) or described.name}"

    def _unchecked(self) -> Iterator[str]:
        for column, cells in enumerate(self.cells):
            if column not in self._checked and any(cells):
                yield f"column {tidy(self.columns[column].column.heading)} is only in this run"
        size = len(self.cells[0])
        for column, row in self._checked.items():
            if any(self.cells[column][i] for i in range(row, size)):
                yield self._lacking(row, size)
                return

    def differences(self) -> list[Difference]:
        return [*self._found, *(Difference(self.name, problem) for problem in self._unchecked())]


def _stacked(cells: Sequence[str], depth: int, tiers: int) -> str:
    return "".join(list(filter(None, cells))[depth : depth + 1] if tiers > 1 else cells)


def _joined(cells: Sequence[str], has_mark: bool) -> str:
    """A mark stands on the first line of a cell that wraps, but belongs at its end."""
    first, mark = cells[0], ""
    if has_mark and (parts := _MARKED.fullmatch(first)):
        first, mark = parts[1], parts[2] or ""
    return " ".join([first, *cells[1:]]).strip() + mark


def _rejoin_labels(golden: Sequence[_Row], ours: Iterator[_Row], numeric: Sequence[bool]) -> None:
    """A label may wrap beside the next line of figures, where we have no label."""
    owners: dict[int, _Row] = {}
    for theirs, mine in zip(golden, ours, strict=False):
        for column, is_figure in enumerate(numeric):
            if mine.cells[column] and not is_figure:
                owners[column] = theirs
            elif column in owners and theirs.cells[column]:
                owners[column].cells[column] += f" {theirs.cells[column]}"
                theirs.cells[column] = ""
