"""Fit a table's columns to the line size: narrow the gap, wrap, then stack or split in panels."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pydiscrim.data.dataset import factorize
from pydiscrim.output.cells import Shown, figures, shown_columns, texts
from pydiscrim.output.table import Align, Table, widest
from pydiscrim.text import width, wrap

MARK_WIDTH = 2


class Slot(NamedTuple):
    shown: Shown
    width: int
    content: int  # The width of its values, which PROC PRINT centres as a block.
    upright: bool = False  # The heading runs down the page, one letter to a line.

    @property
    def align(self) -> Align:
        return self.shown.column.align or ("left" if self.shown.is_text else "right")

    @property
    def is_stub(self) -> bool:
        return self.shown.column.role == "stub"

    @property
    def heading(self) -> list[str]:
        text = self.shown.column.heading
        return (
            list(text.replace("\n", "")) if self.upright else wrap(text, self.width) if text else []
        )


class Panel(NamedTuple):
    tiers: Sequence[Sequence[Slot]]  # Later tiers are stacked under the first one's values.
    gap: int

    @property
    def width(self) -> int:
        return _span(self.tiers[0], self.gap)


class _Sizes(NamedTuple):
    """A column at full width, with its heading wrapped, with its text wrapped, and upright."""

    roomy: Slot
    snug: Slot
    wrapped: Slot
    upright: Slot


def _span(slots: Sequence[Slot], gap: int) -> int:
    return sum(slot.width for slot in slots) + gap * (len(slots) - 1)


def _sizes(table: Table, shown: Shown, line_size: int) -> _Sizes:
    column, longest = shown.column, line_size // 3
    content = word = column.width
    if shown.is_text:
        for batch in table.rows.batches():
            cells = texts(shown, factorize(batch[shown.variable.key])[1]).tolist()
            extra = MARK_WIDTH if shown.mark else 0
            content = max(content, widest(cells) + extra)
            word = max(word, min(widest(" ".join(cells).split()), longest // 2 + 2) + extra)
    elif column.fitted:
        for batch in table.rows.batches():
            cells = figures(table, shown, batch[shown.variable.key])
            content = word = max(content, *map(len, map(str.lstrip, cells)))
    else:
        content = word = max(content, column.format.width)
    # In a box, a heading is broken to fit its cells.
    heading_word = min(widest(column.heading.split()), longest) * (table.style != "boxed")
    heading = max(min(column.preferred, longest), heading_word)
    content = min(content, line_size - longest - 2)
    return _Sizes(
        Slot(shown, max(content, heading, 1), content),
        Slot(shown, max(content, heading_word, 1), content),
        Slot(shown, max(word, min(heading_word, longest // 2 + 2), 1), word),
        Slot(shown, max(content, 1 if column.heading.isascii() else 2), content, upright=True),
    )


def _widest_gap(slots: Sequence[Slot], most: int, line_size: int) -> int:
    return next((gap for gap in range(most, 0, -1) if _span(slots, gap) <= line_size), 0)


def arrange(table: Table, line_size: int) -> list[Panel]:
    sizes = [_sizes(table, shown, line_size) for shown in shown_columns(table)]
    roomy, snug, wrapped, upright = zip(*sizes, strict=True)
    if table.style == "boxed":
        return _split(roomy, 1, line_size - 1)
    for slots in (roomy, snug, upright if table.style == "data" else wrapped):
        if gap := _widest_gap(slots, table.gap, line_size):
            return [Panel([slots], gap)]

    stubs = [slot for slot in snug if slot.is_stub]
    if stubs and _span(stubs, 1) > line_size // 3:
        snug = tuple(w if s.is_stub else s for s, w in zip(snug, wrapped, strict=True))
    if table.style == "listed":
        return [_stack(snug, table.gap, line_size)]
    return _split(snug, table.gap, line_size)


def _stack(slots: Sequence[Slot], most: int, line_size: int) -> Panel:
    stubs, values = [s for s in slots if s.is_stub], [s for s in slots if not s.is_stub]
    values = [slot._replace(width=max(s.width for s in values)) for slot in values]
    fitting = max((line_size - _span(stubs, 1)) // (values[0].width + 1), 1)
    tiers = -(-len(values) // fitting)
    step = -(-len(values) // tiers)
    first, *others = (values[start : start + step] for start in range(0, len(values), step))
    return Panel([stubs + first, *others], _widest_gap(stubs + first, most, line_size) or 1)


def _split(slots: Sequence[Slot], most: int, line_size: int) -> list[Panel]:
    """The first panel takes all that fit at a gap of 1; the others keep its final gap."""
    stubs = [slot for slot in slots if slot.is_stub]
    values = [slot for slot in slots if not slot.is_stub]
    runs = groupby(values, lambda slot: slot.shown.column.spanner or id(slot))
    units = [list(run) for _, run in runs]
    if any(slot.shown.column.spanner for slot in values):
        return _split_from_right(stubs, units, most, line_size)
    panels: list[Panel] = []
    current, gap = list(stubs), 1
    for unit in units:
        if len(current) > len(stubs) and _span(current + unit, gap) > line_size:
            gap = gap if panels else _widest_gap(current, most, line_size) or 1
            panels.append(Panel([current], _widest_gap(current, gap, line_size) or 1))
            current = list(stubs)
        current += unit
    return [
        *panels,
        Panel([current], _widest_gap(current, gap if panels else most, line_size) or 1),
    ]


def _split_from_right(
    stubs: list[Slot], units: Sequence[list[Slot]], most: int, line_size: int
) -> list[Panel]:
    """Of groups of columns under spanners, the last panel takes all that fit."""
    parts: list[list[Slot]] = []
    for unit in reversed(units):
        if parts and _span(stubs + unit + parts[0], 1) <= line_size:
            parts[0] = unit + parts[0]
        else:
            parts.insert(0, unit)
    gap = min(_widest_gap(stubs + part, most, line_size) for part in parts) or 1
    return [Panel([stubs + part], gap) for part in parts]


def aligned(text: str, cells: int, align: Align, *, round_up: bool = False) -> str:
    spare = max(cells - width(text), 0)
    before = {"left": 0, "right": spare, "centre": (spare + round_up) // 2}[align]
    return " " * before + text + " " * (spare - before)
