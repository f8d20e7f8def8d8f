"""Gather the rows of an imported table into a data set."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, Variable, take, unique_names
from pydiscrim.data.records import BULK_BYTES
from pydiscrim.data.store import Store
from pydiscrim.diagnostics import plural
from pydiscrim.parallel import ordered_map
from pydiscrim.procs.common.exchange import unguarded
from pydiscrim.procs.importing import spellings
from pydiscrim.procs.importing.columns import Cells, ColumnReader, evidence, is_ambiguous
from pydiscrim.procs.importing.delimited import Delimited
from pydiscrim.procs.importing.header import HEAD_ROWS, Layout, Row, find_layout, without_footer
from pydiscrim.procs.importing.parts import Part, Plan, from_block, from_rows, plain_numbers
from pydiscrim.procs.importing.request import Request
from pydiscrim.syntax.lists import check_size

_TAIL_LINES = 20


def assemble(request: Request, source: Delimited | list[Row]) -> Dataset:
    head = (
        source.head
        if isinstance(source, Delimited)
        else source[: HEAD_ROWS + request.settings.datarow]
    )
    layout = find_layout(request, head)
    check_size(width := len(layout.header), request.at)
    body = [row for row in head if row.line >= layout.first_line]
    sample = {
        place: Cells("", cells)
        for place, (_, cells) in from_rows(body[:50], Plan(width)).texts.items()
    }
    plan, marks, labels = Plan(width), set[str](), set[int]()
    if isinstance(source, Delimited):
        # R puts its row names in quotes, and its measurements not.
        quoted = source.quoted(layout.first_line)
        if set(layout.numeric) - quoted:
            labels = {i for i in quoted & set(sample) if all(map(str.isdigit, sample[i].present))}
        if source.origin.size > BULK_BYTES:
            marks = evidence([cells.numbers for cells in sample.values()])
            mark = "," if marks == {","} else "."
            plain = {i for i, cells in sample.items() if _is_plain(cells, mark, marks)}
            plan = Plan(width, plain - labels, mark)
    while (table := _Table(request, layout, plan)).read(source) != set(plan.plain):
        plan = plan._replace(plain=table.plain)
    return table.dataset(
        marks, labels, [c for i in plan.plain for c in sample[i].distinct if c in spellings.MISSING]
    )


def _is_plain(cells: Cells, mark: str, marks: set[str]) -> bool:
    is_clear = bool(cells.present) and (marks == {mark} or not is_ambiguous(cells.numbers))
    return is_clear and plain_numbers(cells.distinct, mark) is not None


class _Table:
    """Text is kept as codes until every cell of its column has been seen."""

    def __init__(self, request: Request, layout: Layout, plan: Plan) -> None:
        self._request, self._layout, self._plan = request, layout, plan
        self.plain = set(plan.plain)
        self._store = Store(Variable(str(place)) for place in range(plan.width))
        self._codes: dict[int, dict[str, int]] = {
            i: {} for i in range(plan.width) if i not in self.plain
        }
        self._delimiter = ""
        self._empty_rows = 0
        self._short_lines: list[int] = []

    def read(self, source: Delimited | list[Row]) -> set[int]:
        """Return the columns that were as plain as expected. If any was not, nothing is kept."""
        line = self._layout.first_line
        if not isinstance(source, Delimited):
            self._add_rows([row for row in source if row.line >= line], is_last=True)
            return self.plain
        self._delimiter = source.delimiter

        def attempt(pair: tuple[bytes, bytes]) -> tuple[bytes, bool, int, Part | None]:
            block, following = pair
            part = (
                from_block(block, source.delimiter, self._plan)
                if following and self._plan.plain
                else None
            )
            return (
                block,
                not following,
                int(np.count_nonzero(np.frombuffer(block, np.uint8) == 10)),
                part,
            )

        done = 0
        for block, is_last, lines, part in ordered_map(
            attempt, pairwise(chain(_with_tail(source.blocks(line)), [b""]))
        ):
            if part:
                self._add(part)
            else:
                self._add_rows(source.rows(block, line), is_last=is_last)
            line, done = line + lines, done + len(block)
            self._request.session.progress("PROC IMPORT", min(done / source.origin.size, 1))
        return self.plain

    def _add_rows(self, rows: list[Row], *, is_last: bool) -> None:
        request, header = self._request, self._layout.header
        kept = (
            without_footer(request, rows, self._layout)
            if is_last
            else [r for r in rows if r.filled]
        )
        self._empty_rows += sum(
            b.line > a.line + 1 and "\n" not in "".join(a.cells) for a, b in pairwise(kept)
        )
        named = max((place + 1 for place, name in enumerate(header) if name), default=len(header))
        for line, cells in kept:
            if any(cells[len(header) :]):
                raise request.error(
                    f"line {line} has {len(cells)} values, but only {len(header)} are expected",
                    "Put quotes round a value that holds the separator, and name every column.",
                )
            if len(cells) < named:
                self._short_lines.append(line)
            if cells == header:
                request.note("the header is repeated among the rows, and was skipped there")
        if kept := [row for row in kept if row.cells != header]:
            self._add(from_rows(kept, self._plan))

    def _add(self, part: Part) -> None:
        self.plain &= set(part.numbers)
        if self.plain != set(self._plan.plain):
            return
        batch, empty = {}, np.ones(part.size, bool)
        for place, (codes, cells) in part.texts.items():
            known = self._codes[place]
            batch[str(place)] = np.array([known.setdefault(c, len(known)) for c in cells], float)[
                codes
            ]
            empty &= np.array([cell in spellings.MISSING for cell in cells])[codes]
        for place, values in part.numbers.items():
            batch[str(place)] = values
            empty = empty & np.isnan(values) if empty.any() else empty
        self._empty_rows += int(empty.sum())
        self._store.append(take(batch, ~empty) if empty.any() else batch)

    def dataset(self, marks: set[str], labels: set[int], absent: Sequence[str]) -> Dataset:
        request, header, raw = self._request, self._layout.header, self._store.dataset()
        self._report()
        if not raw.size:
            request.warn("there is a header, but no row of data")
        places = [
            i for i, name in enumerate(header) if name or i in self.plain or any(self._codes[i])
        ]
        made = (request.session.made_name(unguarded(header[i]) or f"VAR{i + 1}") for i in places)
        names = dict(zip(places, unique_names(made), strict=True))
        cells = {i: Cells(names[i], list(self._codes[i])) for i in places if i not in self.plain}
        reader = ColumnReader(request, cells.values(), marks, self._delimiter)
        reader.note_missing(absent)
        coded = {i: reader.column(cells[i], is_text=i in labels) for i in cells}
        variables = {i: coded[i][0] if i in coded else Variable(names[i]) for i in places}

        def batches() -> Iterator[Batch]:
            for batch in raw.batches():
                yield {
                    v.key: coded[i][1][batch[str(i)].astype(np.intp)]
                    if i in coded
                    else batch[str(i)]
                    for i, v in variables.items()
                }

        return Dataset(variables.values(), batches, size=raw.size)

    def _report(self) -> None:
        if self._empty_rows:
            self._request.note("empty rows were skipped")
        if lines := self._short_lines:
            self._request.warn(
                f"{plural(len(lines), 'line')} ended early, first line {lines[0]}",
                "The last values there are missing. For one further left, type its separator.",
            )


def _with_tail(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """The last lines make a block of their own, since totals and remarks may stand there."""
    for block, following in pairwise(chain(blocks, [b""])):
        if following or len(block) < BULK_BYTES:
            yield block
            continue
        cut = len(block.rsplit(b"\n", _TAIL_LINES)[0]) + 1
        yield from (
            [block] if block.count(b'"', cut) % 2 else filter(None, (block[:cut], block[cut:]))
        )
