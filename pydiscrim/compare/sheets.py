"""One of this run's tables, checked against the parts of the golden listing that show it."""

import re
from collections.abc import Sequence
from functools import cached_property

from pydiscrim.compare.blocks import Block, Context, squeezed, tidy
from pydiscrim.compare.figures import FIGURE, agrees
from pydiscrim.compare.verdict import Difference
from pydiscrim.output.cells import plain_cells, shown_columns
from pydiscrim.output.table import Page, Table

_PAIR = re.compile(rf"\s*(\S.*?)\s+({FIGURE})(?=\s|$)")
_OLD_LABELS = {"observations": "totalsamplesize"}
_LONGEST_SHOWN = 60


def fits(page: Page, context: Context) -> bool:
    """Whether something shown on our page could stand under the golden page's headings."""
    return (
        context.procedure in ("", page.procedure)
        and squeezed("".join(page.subtitles)) in ("", squeezed(context.subtitles))
        and squeezed(page.by_line) == squeezed(context.by_line)
    )


def describe(title: str, subtitles: str, by_line: str) -> str:
    where = "; ".join(filter(None, [by_line, subtitles]))
    return tidy(f"{title} ({where})" if where else title)


class Sheet:
    def __init__(self, table: Table, page: Page) -> None:
        self.table, self.page = table, page
        self.columns = shown_columns(table)
        self.started = False
        self.numbers = 0
        self._found: list[Difference] = []
        # A crosstabulation's last title names the variables, in a way that releases differ on.
        self.titles = table.titles[:-1] if table.style == "boxed" else table.titles

    @cached_property
    def name(self) -> str:
        title = ", ".join(self.titles) or f"{self.page.procedure} table {self.table.name}"
        return describe(title, ", ".join(self.page.subtitles), self.page.by_line)

    @cached_property
    def cells(self) -> list[list[str]]:
        """For each column, what we print."""
        whole = self.table.rows.whole()
        return [
            plain_cells(self.table, shown, whole) if self.table.rows.size else []
            for shown in self.columns
        ]

    @cached_property
    def values(self) -> list[Sequence[float]]:
        whole = self.table.rows.whole()
        return [list(whole[shown.variable.key]) for shown in self.columns]

    @property
    def is_complete(self) -> bool:
        return True

    def read(self, blocks: Sequence[Block], place: int) -> int | None:
        """Check the panel that begins at this block, if one does, and say where it ends."""
        raise NotImplementedError

    def differences(self) -> list[Difference]:
        return self._found

    def differ(self, problem: str, line: int = 0) -> None:
        self._found.append(Difference(self.name, problem, line))

    def check(self, golden: str, ours: str, row: int, column: int, line: int) -> None:
        if squeezed(golden) == squeezed(ours):
            return
        if ours and not self.columns[column].is_text and agrees(golden, self.values[column][row]):
            return
        shown = [tidy(text)[:_LONGEST_SHOWN] or "nothing" for text in (golden, ours)]
        self.differ(
            f"{self.place(row, column)}: golden has {shown[0]}, this run has {shown[1]}", line
        )

    def place(self, row: int, column: int) -> str:
        raise NotImplementedError


class PairsSheet(Sheet):
    """Labels, each with its figure."""

    @cached_property
    def _unread(self) -> dict[str, tuple[int, int]]:
        return {
            _label_key(label): (row, column + 1)
            for column in range(0, len(self.columns), 2)
            for row, label in enumerate(self.cells[column])
            if label
        }

    def read(self, blocks: Sequence[Block], place: int) -> int | None:
        start = place
        while place < len(blocks) and (pairs := self._pairs(blocks[place])):
            for line, label, figure in pairs:
                self.numbers += 1
                if cell := self._unread.pop(_label_key(label), None):
                    self.check(figure, self.cells[cell[1]][cell[0]], *cell, line)
                else:
                    self.differ(f"row {tidy(label)} is only in the golden listing", line)
            place += 1
        return place if place > start else None

    def _pairs(self, block: Block) -> list[tuple[int, str, str]]:
        lines = enumerate(block.lines[:20], block.number)
        pairs = [(number, m[1], m[2]) for number, line in lines for m in _PAIR.finditer(line)]
        return pairs if any(_label_key(label) in self._unread for _, label, _ in pairs) else []

    def place(self, row: int, column: int) -> str:
        return f"row {self.cells[column - 1][row]}"

    def differences(self) -> list[Difference]:
        lacking = (f"{self.place(*cell)} is only in this run" for cell in self._unread.values())
        return [*self._found, *(Difference(self.name, problem) for problem in lacking)]


def _label_key(label: str) -> str:
    key = squeezed(label).lower()
    return _OLD_LABELS.get(key, key)
