"""Cut a listing into blocks of lines, without its page furniture, rules and formula art."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pydiscrim.output.ods import DEFAULT_TITLE, Placed
from pydiscrim.output.table import Table
from pydiscrim.text import FILLER, spread

_HEAD_LINES = 30  # Ten titles that wrap, a date and a BY line.
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_PROCEDURE = re.compile(r"\s*The (\w+) Procedure\s*")
_STAMP = re.compile(r"\s+(\d\d?:\d\d \w+, \w+ +\d\d?, \d{4}\s*\d*|\s\d+)\s*$")
# Each system draws rules with characters of its own, which may also have been decoded wrongly.
_STROKE = r"[^\sA-Za-z0-9.*<()]"
_RULE = re.compile(rf"\s*{_STROKE}?({_STROKE})(?:{FILLER}?\1){{3}}{_STROKE}*\s*")
_BY_LINE = re.compile(rf"\s*({_STROKE})\1+ (.*=.*) \1+\s*")
_EQUATION = re.compile(r"\((X|\w[|,]\w)\) += |Constant = -\.5")
_WORD = re.compile(r"\b(?!Vector)[A-Za-z]{4}|\.\d")


class Context(NamedTuple):
    """What a page's headings say of the tables on it."""

    procedure: str = ""
    subtitles: str = ""
    by_line: str = ""


class Block(NamedTuple):
    """Lines with no empty one among them. An index into a line is a column."""

    number: int
    lines: list[str]
    context: Context
    page: int
    may_be_title: bool = False

    @property
    def text(self) -> str:
        return tidy(" ".join(self.lines))


class _Line(NamedTuple):
    number: int
    text: str
    page: int
    context: Context
    may_be_title: bool = False


def tidy(text: str) -> str:
    return " ".join(text.replace(FILLER, "").split())


def squeezed(text: str) -> str:
    """Blanks and line breaks do not count."""
    return "".join((text if text.isascii() else spread(text).replace(FILLER, "")).split())


def without_figures(text: str) -> str:
    """For matching a title or footnote whose figures, such as DF or a date, may differ."""
    return _NUMBER.sub("#", squeezed(text))


class Reader:
    """This run's own headings help where a page does not mark its furniture."""

    def __init__(self, items: Sequence[Placed]) -> None:
        pages = {page.serial: page for _, page in items}.values()
        self._titles = {squeezed(t) for page in pages for t in (*page.titles[:1], DEFAULT_TITLE)}
        self._footnotes = {without_figures("".join(page.footnotes)) for page in pages}
        self._subtitles = {squeezed("".join(page.subtitles)) for page in pages}
        self._by_lines = {squeezed(page.by_line) for _, page in items} - {""}
        tables = (item for item, _ in items if isinstance(item, Table))
        spanners = (column.spanner for table in tables for column in table.columns)
        self._spanners = {line for spanner in filter(None, spanners) for line in spanner.lines}

    def blocks(self, text: str) -> list[Block]:
        for spanner in self._spanners:
            text = text.replace(spanner, " " * len(spanner))
        lines = [line for page in self._pages(text) for line in self._content(*page)]
        _blank_art(lines)
        blocks = []
        for (filled, *_), run in groupby(lines, lambda line: (bool(line.text), *line[2:])):
            if filled:
                first, *others = run
                texts = [first.text, *(line.text for line in others)]
                blocks.append(Block(first.number, texts, first.context, first.page, first[-1]))
        return blocks

    def _pages(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        """Each page's place, the number of its first line, and its lines."""
        if "\f" not in text:
            lines = text.split("\n")
            text = "\n".join("\f" * self._is_title(line) + line for line in lines)
        number = 1
        for place, page in enumerate(text.split("\f")):
            lines = spread(page).expandtabs().split("\n")
            yield place, number, list(map(str.rstrip, lines))
            number += len(lines) - 1

    def _is_title(self, line: str) -> bool:
        return bool(line.strip()) and squeezed(_STAMP.sub("", line)) in self._titles

    def _content(self, page: int, first: int, lines: list[str]) -> Iterator[_Line]:
        runs = list(_runs(lines))
        if runs and without_figures("".join(lines[slice(*runs[-1])])) in self._footnotes:
            runs.pop()
        announced = next((start for start, _ in runs if _PROCEDURE.fullmatch(lines[start])), 0)
        context = Context()
        for place, (start, stop) in enumerate(runs):
            run = lines[start:stop]
            short = squeezed("".join(run)) if len(run) < 8 else None
            if by_line := _BY_LINE.fullmatch(run[0]):
                context = context._replace(by_line=tidy(by_line[2]))
            elif short in self._by_lines:
                context = context._replace(by_line=tidy(" ".join(run)))
            elif procedure := _PROCEDURE.fullmatch(run[0]):
                context = Context(procedure[1].upper(), tidy(" ".join(run[1:])), context.by_line)
            elif short in self._subtitles and not (announced or context.procedure):
                context = context._replace(subtitles=tidy(" ".join(run)))
            elif not start < announced < _HEAD_LINES:
                is_first = start < 2 and not place
                for number, text in enumerate(run, first + start):
                    yield _Line(number, text, page, context, is_first)
                if place + 1 < len(runs):
                    yield _Line(first + stop, "", page, context)


def _runs(lines: Iterable[str]) -> Iterator[tuple[int, int]]:
    start = 0
    for filled, run in groupby(lines, lambda line: bool(line) and not _RULE.fullmatch(line)):
        stop = start + len(list(run))
        if filled:
            yield start, stop
        start = stop


def _blank_art(lines: list[_Line]) -> None:
    """An equation takes its raised and lowered parts with it, even from another page."""
    in_notation = False
    filled = [place for place, line in enumerate(lines) if line.text and not line.may_be_title]
    for place, line in enumerate(lines):
        in_notation = "Homogeneity" in line.context.subtitles and (
            in_notation or "Notation:" in line.text
        )
        if in_notation:
            in_notation = "distributed approximately" not in line.text
            lines[place] = line._replace(text="")
        elif "=" in line.text and _EQUATION.search(line.text):
            own = bisect_left(filled, place)
            for near in (place, *filled[max(own - 1, 0) : own + 2]):
                touches = abs(near - place) == 1 or lines[near].page != line.page
                if near == place or (touches and not _WORD.search(lines[near].text)):
                    lines[near] = lines[near]._replace(text="")
