"""A k-d tree that is searched for a whole block of rows at once.

Each leaf is a cell of a few hundred points, so the distances from many rows to one cell are
one matrix product. The search hands out only the rows that lie within reach of each cell.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.moments import Array

CELL_SIZE = 256


class Node(NamedTuple):
    points: slice
    axis: int = -1
    split: float = 0.0
    halves: "tuple[Node, ...]" = ()


class Tree:
    def __init__(self, z: Array) -> None:
        self.order: Array = np.arange(z.shape[1])
        self.root = self._build(z, 0, z.shape[1])
        self.points: Array = z.take(self.order, axis=1)

    def _build(self, z: Array, start: int, stop: int) -> Node:
        if stop - start <= CELL_SIZE:
            return Node(slice(start, stop))
        members, half = self.order[start:stop], (stop - start) // 2
        axis = int(z.take(members[:: 1 + half // 128], axis=1).var(axis=1).argmax())
        members[:] = members[z[axis].take(members).argpartition(half)]
        split = float(z[axis, members[half]])
        halves = (self._build(z, start, start + half), self._build(z, start + half, stop))
        return Node(slice(start, stop), axis, split, halves)

    def homes(self, z: Array, least: int) -> Iterator[tuple[Array, slice]]:
        """Group rows by the smallest part of the tree around them that holds `least` points."""
        pending = [(self.root, np.arange(z.shape[1]))]
        while pending:
            node, rows = pending.pop()
            if not node.halves or node.points.stop - node.points.start < 2 * least:
                yield rows, node.points
                continue
            low = z[node.axis].take(rows) < node.split
            sides = zip(node.halves, (rows[low], rows[~low]), strict=True)
            pending += [(half, side) for half, side in sides if len(side)]

    def within(self, z: Array, reach: Array) -> Iterator[tuple[Array, slice]]:
        """For each cell, the rows whose squared distance to it may be no more than `reach`."""
        unbounded = np.full(len(z), np.inf)
        pending = [(self.root, np.arange(z.shape[1]), reach * (1 + 1e-9), -unbounded, unbounded)]
        while pending:
            node, rows, slack, low, high = pending.pop()
            if not node.halves:
                yield rows, node.points
                continue
            axis, position = node.axis, z[node.axis].take(rows)
            # Crossing the split replaces this axis's old share of the distance to the box.
            outside = position - position.clip(low[axis], high[axis])
            beyond = position - node.split
            crossed = slack + (outside * outside - beyond * beyond)
            below, above = high.copy(), low.copy()
            below[axis] = above[axis] = node.split
            lower = (node.halves[0], beyond > 0, low, below)
            upper = (node.halves[1], beyond < 0, above, high)
            for half, crosses, *box in (upper, lower):
                left = np.where(crosses, crossed, slack)
                if len(near := np.flatnonzero(left >= 0)):
                    pending.append((half, rows.take(near), left.take(near), box[0], box[1]))


def as_points(z: Array) -> Array:
    """Rows that, times the transpose of `as_queries`, give squared distances."""
    return np.vstack([-2 * z, np.einsum("ij,ij->j", z, z), np.ones(z.shape[1])]).T.copy()


def as_queries(z: Array, less: Array | float = 0.0) -> Array:
    """`less` is taken off every squared distance from each row."""
    return np.vstack([z, np.ones(z.shape[1]), np.einsum("ij,ij->j", z, z) - less]).T.copy()
