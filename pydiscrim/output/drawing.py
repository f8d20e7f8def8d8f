"""Draw one panel of a table as lines of text, with no indent."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from pydiscrim.data.dataset import Batch, factorize, size_of, text_column
from pydiscrim.output.cells import batches, figures, texts
from pydiscrim.output.panels import MARK_WIDTH, Panel, Slot, aligned
from pydiscrim.output.table import Spanner, Table
from pydiscrim.text import printable, wrap


def heading_lines(table: Table, panel: Panel) -> list[str]:
    first, *later = panel.tiers
    if table.style == "boxed":
        return [*_boxed_heading(table, first), rule(table, panel)]
    lines = _side_by_side(_spanned(first, panel.gap), panel.gap)
    for tier in later:
        indent = " " * sum(slot.width + panel.gap for slot in first if slot.is_stub)
        lines += [indent + line for line in _side_by_side(list(map(_heading, tier)), panel.gap)]
    lines = [line.rstrip() or " " for line in lines]
    return [*lines, rule(table, panel)] if lines else []


def rule(table: Table, panel: Panel) -> str:
    """The line under the headings."""
    if table.style == "boxed":
        return "".join("-" * slot.width + "+" for slot in _inside(table, panel.tiers[0]))
    return "-" * panel.width if table.style == "ruled" else ""


def _heading(slot: Slot) -> tuple[list[str], int]:
    centred_right = not slot.shown.is_text or slot.upright
    align = "centre" if slot.upright else slot.align
    lines = [aligned(printable(t), slot.width, align, round_up=centred_right) for t in slot.heading]
    return lines, slot.width


def _side_by_side(blocks: Sequence[tuple[list[str], int]], gap: int) -> list[str]:
    """Join blocks of lines, each of the width given, with their last lines level."""
    height = max(len(lines) for lines, _ in blocks)
    padded = (
        [" " * cells] * (height - len(lines)) + [aligned(line, cells, "left") for line in lines]
        for lines, cells in blocks
    )
    return [(" " * gap).join(row) for row in zip(*padded, strict=True)]


def _spanned(slots: Sequence[Slot], gap: int) -> list[tuple[list[str], int]]:
    runs = [(key, list(run)) for key, run in groupby(slots, lambda s: s.shown.column.spanner)]
    blocks = []
    for spanner, run in runs:
        lines = _side_by_side(list(map(_heading, run)), gap)
        cells = sum(slot.width + gap for slot in run) - gap
        if isinstance(spanner, Spanner) and spanner.lines:
            centre = cells + (gap + 1 if spanner.off_centre and len(runs) > 2 else 0)
            above = [aligned(t, centre, "centre", round_up=True).rstrip() for t in spanner.lines]
            lines = [*above, "", *lines]
        blocks.append((lines, cells))
    return blocks


def _inside(table: Table, slots: Sequence[Slot]) -> Sequence[Slot]:
    """The columns of a boxed table that have a wall on their right: all but the totals."""
    return slots[:-1] if slots[-1].shown.column is table.columns[-1] else slots


def _boxed(table: Table, slots: Sequence[Slot], cells: Sequence[str], wall: str = "|") -> str:
    count = len(_inside(table, slots))
    padded = [aligned(cell, slot.width, "left") for cell, slot in zip(cells, slots, strict=True)]
    return ("".join(cell + wall for cell in padded[:count]) + "".join(padded[count:])).rstrip()


def _boxed_heading(table: Table, slots: Sequence[Slot]) -> list[str]:
    """The stub's legend stands above the others, which begin level with its last line."""
    (*legend, last), *others = (_heading(slot)[0] for slot in slots)
    rows = zip_longest([last], *others, fillvalue="")
    return [*(f"{line}|" for line in legend), *(_boxed(table, slots, row) for row in rows)]


def _layers(table: Table, slot: Slot, batch: Batch) -> tuple[list[list[str]], list[int] | None]:
    """A column's cells, one list for each line that they wrap to; and how many each cell uses."""
    shown, values = slot.shown, batch[slot.shown.variable.key]
    if table.style == "data" and (spare := slot.width - max(slot.content, 1)) > 0:
        layers, heights = _layers(table, slot._replace(width=slot.width - spare), batch)
        before = " " * ((spare + (not shown.is_text)) // 2)
        after = " " * (spare - len(before))
        return [[f"{before}{cell}{after}" for cell in cells] for cells in layers], heights
    if not shown.is_text:
        return [figures(table, shown, values, slot.width)], None
    codes, distinct = factorize(values)
    room = slot.width - (MARK_WIDTH if shown.mark else 0)
    wrapped = [wrap(text, room) for text in texts(shown, distinct)]
    align = "left" if slot.align == "centre" else slot.align
    layers = []
    for depth in range(max(map(len, wrapped))):
        cells = text_column(aligned("".join(w[depth : depth + 1]), room, align) for w in wrapped)
        layers.append(cells[codes].tolist())
    if shown.mark:
        marks = [mark.rjust(MARK_WIDTH) for mark in batch[shown.mark.key].tolist()]
        blanks = [" " * MARK_WIDTH] * len(marks)
        layers = [
            list(map(str.__add__, cells, blanks if i else marks)) for i, cells in enumerate(layers)
        ]
    return layers, [len(wrapped[code]) for code in codes.tolist()] if len(layers) > 1 else None


def row_groups(table: Table, panel: Panel) -> Iterator[list[str] | list[list[str]]]:
    """For each batch, its lines; or, if some must stay together on a page, its groups of lines."""
    first, *later = panel.tiers
    stubs = sum(slot.is_stub for slot in first)
    done = 0
    for batch in batches(table):
        size = size_of(batch)
        columns, heights = zip(*(_layers(table, slot, batch) for slot in first), strict=True)
        for tier in later:
            for layers, slot in zip(columns[stubs:], tier, strict=False):
                layers += _layers(table, slot, batch)[0]
        lines = []
        for depth in range(max(map(len, columns))):
            cells = (
                layers[depth] if depth < len(layers) else [" " * slot.width] * size
                for layers, slot in zip(columns, first, strict=True)
            )
            lines.append(_joined(table, panel, zip(*cells, strict=True)))
        if len(lines) == 1 and not table.breaks:
            yield lines[0]
        else:
            depths = map(max, zip([len(panel.tiers)] * size, *filter(None, heights), strict=True))
            rows = [[layer[row] for layer in lines[:depth]] for row, depth in enumerate(depths)]
            yield _grouped(table, panel, rows, done) if table.breaks else rows
        done += size


def _joined(table: Table, panel: Panel, rows: Iterable[Sequence[str]]) -> list[str]:
    if table.style != "boxed":
        return list(map((" " * panel.gap).join, rows))
    margin = max(table.breaks, default=-1)  # Below the last rule are the totals, with no walls.
    return [_boxed(table, panel.tiers[0], row, "| "[i > margin]) for i, row in enumerate(rows)]


def _grouped(table: Table, panel: Panel, rows: list[list[str]], done: int) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for place, lines in enumerate(rows, done):
        groups[-1] += lines
        if place in table.breaks:
            groups[-1].append(rule(table, panel) if table.style == "boxed" else "")
            groups.append([])
    return [group for group in groups if group]
