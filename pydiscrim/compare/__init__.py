"""Compare a run's tables with a golden listing, whatever its dates, pages and line size.

The listing is read from top to bottom. Each block of lines begins a table of this run, goes on
with the table before it, or is left over. Prose that is left over does not count; figures do.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, groupby

from pydiscrim.compare.blocks import Block, Context, Reader, squeezed, tidy, without_figures
from pydiscrim.compare.figures import FIGURE
from pydiscrim.compare.grid import GridSheet
from pydiscrim.compare.sheets import PairsSheet, Sheet, describe, fits
from pydiscrim.compare.verdict import Difference, Verdict
from pydiscrim.diagnostics import Source
from pydiscrim.output.ods import Placed
from pydiscrim.output.table import Lines, Page, Table, Text

_HAS_FIGURES = re.compile(rf"(\S\s\s+|^\s*)(?:{FIGURE})(\s\s|$)|\d\.\d+ +-?\d")
# Releases before 9.2 do not count the rows that were read and used.
_OPTIONAL = ("NObs", "TestNObs")
_OPTIONAL_LINE = re.compile(r"\s*(Number of Observations|Sum of \w+) (Read|Used)")
# Their pages do not say whose they are.
_UNANNOUNCED = {"CHART", "IML", "PLOT", "REPORT", "SQL", "TABULATE", "TIMEPLOT"}


def compare(items: Sequence[Placed], golden: Source, skipped: Collection[str]) -> Verdict:
    """`skipped` names the procedures that this run did not print."""
    verdict, blocks = Verdict(golden.name), Reader(items).blocks(golden.text)
    sheets = [
        (PairsSheet if item.style == "pairs" else GridSheet)(item, page)
        for item, page in items
        if isinstance(item, Table) and item.rows.size
    ]
    verdict.not_compared = {block.context.procedure for block in blocks} & set(skipped)
    left = _Matcher(sheets).read([b for b in blocks if b.context.procedure not in skipped])
    for sheet in sheets:
        verdict.tables += sheet.started
        verdict.numbers += sheet.numbers
        if sheet.started:
            verdict.differences += sheet.differences()
        elif sheet.table.name not in _OPTIONAL:
            verdict.differences.append(Difference(sheet.name, "this table is only in this run"))
    left = _find_sentences(items, left, verdict)
    unclaimed = set(map(id, left))
    claimed = {b.page for b in blocks if id(b) not in unclaimed and not b.may_be_title}
    if not all(page.announced or page.procedure in ("DATA", "PRINT") for _, page in items):
        claimed = {block.page for block in blocks}  # Under NOPROCTITLE any page may be ours.
    if silent := _UNANNOUNCED & set(skipped):
        verdict.not_compared |= silent
        printed = {block.page for block in left if block.lines[-1].split()[:1] == ["Obs"]}
        left = [block for block in left if block.context.procedure or block.page in printed]
    verdict.differences += _golden_only(left, claimed)
    return verdict


class _Matcher:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        # Tables that look alike wait in the order in which they were shown.
        self._waiting: dict[tuple[str, str], dict[object, deque[Sheet]]] = defaultdict(dict)
        self._places = {sheet: place for place, sheet in enumerate(sheets)}
        self._current: Sheet | None = None
        for sheet in sheets:
            page = sheet.page
            key = (without_figures("".join(sheet.titles[:1])), squeezed(page.by_line))
            headings = tuple(shown.column.heading for shown in sheet.columns)
            look = (page.procedure, page.subtitles, sheet.table.name, headings)
            self._waiting[key].setdefault(look, deque()).append(sheet)

    def read(self, blocks: Sequence[Block]) -> list[Block]:
        """Check every table that can be found, and return the other blocks."""
        left, place = [], 0
        while place < len(blocks):
            if (after := self._table_at(blocks, place)) is None:
                left.append(blocks[place])
            place = after or place + 1
        return left

    def _table_at(self, blocks: Sequence[Block], place: int) -> int | None:
        block, current = blocks[place], self._current
        if (
            current
            and not current.is_complete
            and fits(current.page, block.context)
            and (after := _titled(current, blocks, place) or current.read(blocks, place))
        ):
            return after
        by_line = squeezed(block.context.by_line)
        titles = [without_figures(block.text)] * (len(block.lines) < 8) + [""]
        queues = [q for title in titles for q in self._waiting[title, by_line].values() if q]
        for queue in sorted(queues, key=lambda queue: self._places[queue[0]]):
            if fits(queue[0].page, block.context) and (after := _titled(queue[0], blocks, place)):
                self._current = queue.popleft()
                self._current.started = True
                return after
        return None


def _titled(sheet: Sheet, blocks: Sequence[Block], place: int) -> int | None:
    """Read a table's titles and the panel under them."""
    body = place + len(sheet.table.titles)
    titles = list(zip(sheet.titles, blocks[place:body], strict=False))
    if body >= len(blocks) or any(
        without_figures(t) != without_figures(block.text) for t, block in titles
    ):
        return None
    if after := sheet.read(blocks, body):
        for title, block in titles:
            if squeezed(title) != squeezed(block.text):
                problem = f"title: golden has {block.text}, this run has {tidy(title)}"
                sheet.differ(problem, block.number)
    return after


def _sentences(items: Sequence[Placed]) -> Iterator[tuple[str, Page]]:
    for item, page in items:
        if isinstance(item, Text):
            yield " ".join([item.title, *item.lines]), page
        elif isinstance(item, Lines):
            yield from ((line, page) for line in item.lines if squeezed(line))
        elif isinstance(item, Table):
            yield from ((note, page) for note in item.notes if " = " in note)


def _find_sentences(
    items: Sequence[Placed], left: Sequence[Block], verdict: Verdict
) -> list[Block]:
    """Look for our prose, in order, as whole lines. Return the blocks with those taken out."""
    lines = [
        (block, i) for block in left if not block.may_be_title for i in range(len(block.lines))
    ]
    texts = [squeezed(block.lines[i]) for block, i in lines]
    joined, cursor = "".join(texts), 0
    starts = {offset: place for place, offset in enumerate(accumulate(map(len, texts), initial=0))}
    for sentence, page in _sentences(items):
        wanted = squeezed(sentence)
        found = joined.find(wanted, cursor)
        while found >= 0 and not (
            found in starts
            and found + len(wanted) in starts
            and fits(page, lines[starts[found]][0].context)
        ):
            found = joined.find(wanted, found + 1)
        if found < 0:
            name = describe(page.procedure, ", ".join(page.subtitles), page.by_line)
            verdict.differences.append(Difference(name, f"only in this run: {tidy(sentence)}"))
            continue
        cursor = found + len(wanted)
        verdict.tables += page.procedure == "DATA" and not verdict.tables
        for block, i in lines[starts[found] : starts[cursor]]:
            block.lines[i] = ""
    return [block for block in left if any(block.lines)]


def _golden_only(left: Sequence[Block], claimed: Collection[int]) -> Iterator[Difference]:
    """Figures that no table claimed, under the first line of prose just above them.

    On a page of PUT or PROC PRINT of which nothing was claimed, text counts too.
    """
    context: Context
    for (page, context), run in groupby(left, lambda block: (block.page, block.context)):
        title, reported, end = None, False, 0
        is_lost = page not in claimed and not (context.procedure or context.subtitles)
        for block in run:
            if block.may_be_title or _OPTIONAL_LINE.match(block.lines[0]):
                continue
            has_figures = any(map(_HAS_FIGURES.search, block.lines)) or (is_lost and not reported)
            if title is None or block.number > end + 1 + (has_figures and reported):
                title, reported = block, False
            end = block.number + len(block.lines)
            if has_figures and not reported:
                name = describe(tidy(title.lines[0])[:80], context.subtitles, context.by_line)
                yield Difference(name, "this table is only in the golden listing", title.number)
                reported = True
