"""The listing: SAS's monospace output, written as it is made."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from pydiscrim.output.cells import plain_rows
from pydiscrim.output.drawing import heading_lines, row_groups, rule
from pydiscrim.output.formula import Formula
from pydiscrim.output.pages import Pager, PageSetup, Writable
from pydiscrim.output.panels import Panel, arrange
from pydiscrim.output.table import Lines, Page, Table, Text, widest
from pydiscrim.text import left, printable, width, wrap

_FOOTNOTE_PADDING = 4


class Listing:
    def __init__(self, file: Writable, setup: PageSetup) -> None:
        self._pager = Pager(file, setup)
        self._setup = setup
        self._space = 2  # Empty lines before the next table.

    def submit(self, item: object, page: Page) -> None:
        if not isinstance(item, Table | Text | Lines):
            return
        self._go_to(page)
        match item:
            case Table():
                self._table(item)
            case Text():
                self._place(self._text(item), 1)
            case Lines(lines):
                for number, part in enumerate("\n".join(lines).split("\f")):
                    if number and not self._pager.is_fresh:
                        self._pager.turn()
                    self._pager.flow(wrap(part, self._setup.line_size))

    def close(self) -> None:
        self._pager.finish()

    def _go_to(self, page: Page) -> None:
        pager, current = self._pager, self._pager.page
        if current and current.serial == page.serial and current.by_line != page.by_line:
            by_line = ["", "", *pager.by_line(page.by_line)]
            if pager.room > len(by_line) + 6:
                pager.write(by_line)
                pager.page, self._space = page, 1
        if pager.page is not page and (pager.page is None or pager.page[:-1] != page[:-1]):
            pager.turn(page)

    def _place(
        self,
        lines: Sequence[str],
        space: int,
        more: int = 0,
        least: int = 0,
        *,
        whole: bool = False,
    ) -> None:
        """Write lines; on a new page if that keeps them with the `more` that follow.

        What is too long for any page begins here, if the `least` of it fits. What must stay
        `whole` makes a very short page longer.
        """
        pager, needed = self._pager, len(lines) + more
        if not pager.is_fresh:
            begins_here = needed > pager.capacity and space + len(lines) + least <= pager.room
            if space + needed <= pager.room or begins_here:
                pager.write([""] * space)
            else:
                pager.turn()
        (pager.write if whole else pager.flow)(lines)
        self._space = 2

    def _block(self, lines: Sequence[str], cells: int) -> list[str]:
        return [" " * self._pager.indent(cells) + line for line in lines]

    def _text(self, text: Text) -> list[str]:
        size = self._setup.line_size
        lines = [part for line in text.lines for part in wrap(printable(line), size)]
        if text.width:
            cells = min(text.width, size)
            return self._block([line.center(cells) for line in lines], cells)
        lines = [text.title, "", *lines] if text.title else lines
        return self._block(lines, widest(lines))

    def _formula(self, formula: Formula) -> list[str]:
        art = formula.drawing()
        if len(art[0]) > self._setup.line_size:  # Tighten the widest gap that runs right through.
            art = _tightened(art, self._setup.line_size)
        heading = [*self._pager.centred(formula.heading), ""] if formula.heading else []
        return heading + self._block(art, len(art[0]))

    def _over(self, texts: Sequence[str], cells: int, *, round_up: bool = False) -> list[str]:
        """Centre lines on a table. SAS rounds towards the table's left edge."""
        size, indent, lines = self._setup.line_size, self._pager.indent(cells), []
        for line in (part for text in texts for part in wrap(printable(text), size)):
            spare = cells - width(line)
            offset = (spare + (round_up or spare < 0)) // 2
            lines.append(" " * max(min(indent + offset, size - width(line)), 0) + line)
        return lines

    def _table(self, table: Table) -> None:
        formulas = [line for one in table.formulas for line in ("", *self._formula(one))][1:]
        lead, space = ([*formulas, "", ""], 1) if formulas else ([], self._space)
        if table.style == "pairs":
            body, cells = self._pairs(table)
            titles = [line for title in table.titles for line in (*self._over([title], cells), "")]
            self._place(lead + titles + self._block(body, cells), space, whole=True)
            return

        panels = arrange(table, self._setup.line_size)
        for panel in panels:
            first = panel.tiers[0][0]
            numeric_stub = first.align == "right" and first.shown.column.name != "Obs"
            titles = []
            for title in table.titles:
                titles += self._over([title], panel.width, round_up=numeric_stub)
                titles.append("" if table.style == "boxed" else " ")
            if table.style == "boxed":  # Its last title names the variables, over their places.
                titles[-2] = self._block([printable(table.titles[-1])], panel.width)[0]
            self._panel(table, panel, lead, titles, space, titled=panel is panels[0])
            lead, space = [], 1
        if table.notes:
            self._place(self._over(table.notes, panels[-1].width), 1)
        if table.footnotes:
            cells = widest(table.footnotes) + _FOOTNOTE_PADDING
            self._place(self._block([left(note, cells) for note in table.footnotes], cells), 1)
        if table.ruled_off and self._pager.room > 1:
            self._pager.write(["", "-" * self._setup.line_size])
        self._space = table.space_after

    def _panel(
        self,
        table: Table,
        panel: Panel,
        lead: list[str],
        titles: list[str],
        space: int,
        *,
        titled: bool,
    ) -> None:
        pager, indent = self._pager, self._pager.indent(panel.width)
        headings = [
            " " * indent + line if line.strip() else line for line in heading_lines(table, panel)
        ]
        batches = row_groups(table, panel)
        opening = list(islice(batches, 1))
        sizes = [1 if isinstance(group, str) else len(group) for group in chain(*opening)]
        top = titles * titled + headings
        if lead and len(lead + top) + sum(sizes[:1]) > pager.capacity:
            self._place(lead[:-2], space)
            lead, space = [], 2
        more = sum(sizes) + (table.style == "ruled")
        self._place(lead + top, space, more, sum(sizes[:3]), whole=True)
        started = False
        for lines in self._pagefuls(chain(opening, batches)):
            if started and len(lines) > pager.room:
                pager.turn()
                pager.write(titles + headings)
            if lines[-1]:
                pager.write(lines, indent)
            else:
                pager.write(lines[:-1], indent)
                pager.write([""] * (pager.room > 0))
            started = True
        if table.style == "ruled" and pager.room > 0:
            pager.write([rule(table, panel)], indent)

    def _pagefuls(self, batches: Iterator[Any]) -> Iterator[list[str]]:
        """Runs of lines that must not be broken: a group of lines, or as many rows as fit."""
        for batch in batches:
            if not isinstance(batch[0], str):
                yield from batch
                continue
            start = 0
            while start < len(batch):
                count = max(self._pager.room, 1)
                yield batch[start : start + count]
                start += count

    def _pairs(self, table: Table) -> tuple[list[str], int]:
        """Labels and values in one or two halves, each half as wide as its two columns ask."""
        rows, size = list(plain_rows(table)), self._setup.line_size
        halves = [[(row[i], row[i + 1]) for row in rows] for i in range(0, len(rows[0]), 2)]
        least = [max(len(label) + len(value) + 1 for label, value in half) for half in halves]
        asked = [max(table.columns[2 * i].width, cells) for i, cells in enumerate(least)]
        gap = table.gap
        if sum(asked) + gap * (len(halves) - 1) > size:
            asked = [cells + 1 for cells in least]
            gap = min(gap, size - sum(asked))
        blocks = [
            [label + value.rjust(cells - len(label)) for label, value in half]
            for half, cells in zip(halves, asked, strict=True)
        ]
        lines = [(" " * gap).join(parts) for parts in zip(*blocks, strict=True)]
        return lines, len(lines[0])


def _tightened(art: list[str], size: int) -> list[str]:
    while len(art[0]) > size:
        blank = "".join(" " if set(cells) == {" "} else "x" for cells in zip(*art, strict=True))
        place = blank.find("  ") if "  " in blank else blank.rfind(" ")
        art = [line[:place] + line[place + 1 :] if place >= 0 else line[:size] for line in art]
    return art
