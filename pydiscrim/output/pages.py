"""Pages of the listing: their headings, their length and where they break."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from pydiscrim.data.dates import week_date
from pydiscrim.output.table import Page
from pydiscrim.text import printable, width, wrap

_LONGEST_PADDED_PAGE = 200  # A footnote goes to the foot of any page of a size that is printed.


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


@dataclass
class PageSetup:
    started: datetime
    line_size: int = 132
    page_size: int = 60
    date: bool = True
    number: bool = True
    center: bool = True
    form_feeds: bool = True
    next_number: int = 1


class Pager:
    def __init__(self, file: Writable, setup: PageSetup) -> None:
        self.setup = setup
        self.page: Page | None = None
        self._file = file
        self._used = 0
        self._header = 0
        self._size = 0
        self._footer: list[str] = []

    @property
    def room(self) -> int:
        return self._size - self._used - len(self._footer)

    @property
    def capacity(self) -> int:
        """The room on a fresh page."""
        return self._size - self._header - len(self._footer)

    @property
    def is_fresh(self) -> bool:
        return self._used == self._header

    def indent(self, cells: int) -> int:
        return max((self.setup.line_size - cells) // 2, 0) if self.setup.center else 0

    def centred(self, text: str) -> list[str]:
        lines = wrap(printable(text), self.setup.line_size)
        return [" " * self.indent(width(line)) + line if line else "" for line in lines]

    def by_line(self, text: str) -> list[str]:
        spare = self.setup.line_size - width(text) - 2
        if not self.setup.center or spare < 6:
            return self.centred(text)
        return [f"{'-' * (spare // 2)} {printable(text)} {'-' * (spare - spare // 2)}"]

    def write(self, lines: Sequence[str], indent: int = 0) -> None:
        if lines:
            margin = " " * indent
            self._file.write(margin + f"\n{margin}".join(lines) + "\n")
            self._used += len(lines)

    def flow(self, lines: Sequence[str]) -> None:
        """Write lines, going on to new pages as need be."""
        while len(lines) > (room := max(self.room, self.is_fresh)):
            self.write(lines[:room])
            lines = lines[room:]
            if not any(lines):
                return
            self.turn()
        self.write(lines)

    def turn(self, page: Page | None = None) -> None:
        """Start a page; by default one with the same headings."""
        first = self.page is None
        self.finish()
        self.page = page = page or self.page
        assert page
        lines = [*self._title_lines(page), ""]
        if page.by_line:
            lines += [*self.by_line(page.by_line), ""]
        headings = [f"The {page.procedure} Procedure"] * page.announced + list(page.subtitles)
        lines += [line for heading in headings for line in self.centred(heading)] + [""] * bool(
            headings
        )
        if not first:
            lines[0] = ("\f" if self.setup.form_feeds else "\n") + lines[0]
        self._footer = [line for text in page.footnotes for line in self.centred(text)]
        self._footer = ["", *self._footer] if self._footer else []
        self._used, self._header, self._size = 0, len(lines), self.setup.page_size
        self.write(lines)
        self.setup.next_number += 1

    def finish(self) -> None:
        if self._footer:
            padded = self._size <= _LONGEST_PADDED_PAGE and self.setup.form_feeds
            self.write([""] * (self.room if padded else 0) + self._footer)
            self._footer = []

    def _title_lines(self, page: Page) -> list[str]:
        setup = self.setup
        lines = [line for title in page.titles or [""] for line in self.centred(title)]
        number = f"{setup.next_number:4}" if setup.number else ""
        date = f"{setup.started:%H:%M} {week_date(setup.started)}" if setup.date else ""
        # The date keeps clear of a centred title, and of the centre if there is no title.
        taken = width(lines[0]) or self.indent(0)
        if date and taken + 3 + len(date + number) > setup.line_size:
            lines.insert(1, date.rjust(setup.line_size))
            date = ""
        if taken + len(number) >= setup.line_size and number:
            lines.insert(0, "")
        if stamp := date + number:
            lines[0] += stamp.rjust(setup.line_size - width(lines[0]))
        return lines
