"""Cut a panel of a listing into columns, at its gutters, and find whose headings they bear."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pydiscrim.compare.blocks import squeezed
from pydiscrim.output.cells import Shown

_WALL = re.compile("[|‚│]")
_MOST_WORDS = 24  # Side by side in one heading.
_MOST_TRIES = 5000

Extent = tuple[int, int]


class Strip(NamedTuple):
    """A printed column. It holds several of the table's if they are stacked in tiers."""

    start: int
    stop: int | None
    columns: Sequence[int]


def extents(lines: Sequence[str]) -> list[Extent]:
    """The stretches between the gutters that run through every line."""
    inked = (np.array(lines).view(np.uint32).reshape(len(lines), -1) > ord(" ")).any(axis=0)
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def without_walls(lines: Sequence[str]) -> list[str]:
    return [_WALL.sub(" ", line) for line in lines]


class Cutter:
    def __init__(self, columns: Sequence[Shown], style: str) -> None:
        self._columns, self._style = columns, style
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, shown in enumerate(columns):
            self._places[squeezed(shown.column.heading)].append(place)

    def strips(self, heading: Sequence[str], body: Sequence[str]) -> list[Strip] | None:
        """None if the headings are not this table's."""
        if self._style == "boxed":
            walls = [wall.start() for wall in _WALL.finditer(heading[-1])]
            parts = list(pairwise([0, *walls, max(map(len, heading))]))
            heading = without_walls(heading)
        else:
            parts = extents([*heading, *body])
        headed = [(a, b) for a, b in parts if any(line[a:b].strip() for line in heading)]
        found = self._named(heading, headed)
        if not found:
            return None
        if self._places.get("") == [0] and parts[0] != headed[0]:
            found.insert(0, Strip(*parts[0], [0]))
        cuts = [self._cut(left, right, parts) for left, right in pairwise(found)]
        return [
            Strip(start, stop, strip.columns)
            for start, stop, strip in zip([0, *cuts], [*cuts, None], found, strict=True)
        ]

    def _named(self, heading: Sequence[str], parts: Sequence[Extent]) -> list[Strip] | None:
        """Join the parts into whole headings. The words of one may stand apart."""
        pending: list[tuple[int, list[Strip]]] = [(0, [])]
        for _ in range(_MOST_TRIES):
            if not pending:
                break
            first, found = pending.pop()
            if first == len(parts):
                return found
            taken, start = {place for strip in found for place in strip.columns}, parts[first][0]
            for last in reversed(range(first, min(first + _MOST_WORDS, len(parts)))):
                stop = parts[last][1]
                words = list(filter(None, (squeezed(line[start:stop]) for line in heading)))
                if columns := next(self._tiers(words, taken), None):
                    pending.append((last + 1, [*found, Strip(start, stop, columns)]))
        return None

    def _tiers(self, words: Sequence[str], taken: set[int]) -> Iterator[list[int]]:
        for count in range(1 if self._style == "listed" else len(words), len(words) + 1):
            places = self._places.get("".join(words[:count]), ())
            if (place := next((one for one in places if one not in taken), None)) is None:
                continue
            below = self._tiers(words[count:], {*taken, place}) if words[count:] else iter([[]])
            yield from ([place, *others] for others in below)

    def _cut(self, left: Strip, right: Strip, parts: Sequence[Extent]) -> int:
        """Text may reach past its heading, and have blanks of its own."""
        assert left.stop is not None
        between = [(a, b) for a, b in parts if left.stop <= a < right.start]
        gaps = list(
            zip(
                [left.stop, *(b for _, b in between)],
                [*(a for a, _ in between), right.start],
                strict=True,
            )
        )
        before, after = (self._columns[strip.columns[0]] for strip in (left, right))
        reaches_left = after.is_text and (self._style == "data" or after.column.align == "right")
        if before.is_text != reaches_left:
            start, stop = gaps[-1] if before.is_text else gaps[0]
        else:
            start, stop = max(reversed(gaps), key=lambda gap: gap[1] - gap[0])
        # A later row may be wider, and it grows away from the side that it is aligned on.
        if not reaches_left and after.is_text:
            return stop
        if before.is_text and before.column.align != "right" and self._style == "ruled":
            return stop - 1
        if self._style == "plain" and not after.is_text and right.stop:
            return min(max(right.stop - after.column.format.width, start), stop)
        return (start + stop) // 2
