"""The k-nearest-neighbour rule, exact and with SAS's ties.

Single-precision products, with a margin for their rounding, narrow the search. The few points
that remain are measured exactly, and every point as near as the k-th has a vote.
"""

import math
from collections.abc import Iterator

import numpy as np

from pydiscrim.stats.cells import Tree, as_points, as_queries
from pydiscrim.stats.classify import Membership
from pydiscrim.stats.moments import Array, Sample
from pydiscrim.stats.whitening import Whitener, sum_of_squares

TIE_TOLERANCE = 1e-10
_HOME_POINTS = 1024  # The first bound on a row's k-th distance comes from this many points.
_TILE = 1 << 17  # Distances computed at once, few enough to stay in the cache.
_MOST_PAIRS = 1 << 21


def log_ball_volume(p: int) -> float:
    return p / 2 * math.log(math.pi) - math.lgamma(p / 2 + 1)


class NeighbourRule:
    def __init__(
        self, sample: Sample, whitener: Whitener, x: Array, own: Array, frequency: Array, k: int
    ) -> None:
        self._sample, self._whitener, self._k = sample, whitener, k
        x, own, frequency = _distinct(x, own, frequency)
        self._tree = Tree(self._whiten(x))
        order = self._tree.order
        self._x, self._own, self._frequency = x.T[order], own[order], frequency[order]
        # The rounding error of a product is at most this share of the two squared lengths.
        self._margin = (len(x) + 4) * 2.0**-22
        self._points = as_points(self._tree.points)
        self._points[:, -2] *= 1 - self._margin

    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        # A member is its own nearest neighbour, so without it the search goes one further.
        (votes, _), (wider, _) = self._votes(x, [self._k, self._k + (members is not None)])
        sizes = self._sample.sizes[:, None]
        fitted = np.log(votes / sizes)
        if members is None:
            return fitted, fitted
        itself = np.arange(len(sizes))[:, None] == members.own
        left_out = np.log((wider - itself) / np.maximum(sizes - itself, 1))
        return fitted, np.where(members.own >= 0, left_out, fitted)

    def densities(self, x: Array) -> Array:
        ((votes, radius),) = self._votes(x, [self._k])
        log_volume = (
            log_ball_volume(len(x)) + (len(x) * np.log(radius) + self._whitener.log_det) / 2
        )
        return np.asarray(votes / self._sample.sizes[:, None] / np.exp(log_volume))

    def _whiten(self, x: Array) -> Array:
        z: Array = self._whitener.matrix @ (x - self._sample.origin[:, None])
        return z

    def _votes(self, x: Array, ks: list[int]) -> list[tuple[Array, Array]]:
        """For each k, the votes by class and the squared distance to the k-th neighbour."""
        count, most = x.shape[1], min(max(ks), len(self._own))
        found = [(np.zeros((len(self._sample.sizes), count)), np.zeros(count)) for _ in ks]
        step = max(_MOST_PAIRS // (8 * most), 1)
        blocks = [np.arange(start, min(start + step, count)) for start in range(0, count, step)]
        while blocks:
            block = blocks.pop()
            pairs = self._candidates(self._whiten(x[:, block]), most)
            if pairs is None:
                blocks += np.array_split(block, 2)
                continue
            rows, points = pairs
            distances = self._measure(x.T[block], rows, points)
            for k, (votes, radius) in zip(ks, found, strict=True):
                radius[block] = _kth_smallest(rows, distances, self._frequency[points], k)
                near = distances <= radius[block][rows] * (1 + TIE_TOLERANCE)
                voters = points[near]
                np.add.at(votes, (self._own[voters], block[rows[near]]), self._frequency[voters])
        return found

    def _candidates(self, z: Array, k: int) -> tuple[Array, Array] | None:
        """Pairs of a row and a point that include its k nearest; None if they are too many."""
        lengths = sum_of_squares(z)
        reach = np.empty(len(lengths))
        queries = as_queries(z)
        for rows, home in self._tree.homes(z, max(_HOME_POINTS, 8 * k)):
            points = self._points[home]
            groups = min(len(points), 4 * k + 8)
            for part in _tiles(rows, len(points)):
                products = points[: len(points) // groups * groups] @ queries[part].T
                nearest = products.reshape(-1, groups, len(part)).min(axis=0)
                reach[part] = np.partition(nearest, k - 1, axis=0)[k - 1]
        reach = (reach.clip(0) + 4 * self._margin * lengths) * (1 + 4 * self._margin) + 1e-30

        single = np.float32 if max(lengths.max(), self._points[:, -2].max()) < 1e30 else np.float64
        queries = as_queries(z, reach + self._margin * lengths).astype(single)
        found_rows, found_points, total = [], [], 0
        for rows, cell in self._tree.within(z, reach):
            points = self._points[cell].astype(single)
            for part in _tiles(rows, len(points)):
                # Not `<= 0`: a product that overflowed must stay a candidate.
                hits = np.flatnonzero(~(points @ queries.take(part, axis=0).T > 0))
                point, row = np.divmod(hits, len(part))
                found_rows.append(part.take(row))
                found_points.append(point + cell.start)
                total += len(hits)
            if total > _MOST_PAIRS and len(lengths) > 1:
                return None
        return np.concatenate(found_rows), np.concatenate(found_points)

    def _measure(self, x: Array, rows: Array, points: Array) -> Array:
        """Whitening the differences, not the rows, keeps equal gaps equal and zero exact."""
        return np.concatenate(
            [
                self._whitener.squared_lengths((x[rows[part]] - self._x[points[part]]).T)
                for part in _tiles(np.arange(len(rows)), x.shape[1])
            ]
        )


def _tiles(rows: Array, width: int) -> Iterator[Array]:
    step = max(_TILE // width, 16)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def _distinct(x: Array, own: Array, frequency: Array) -> tuple[Array, Array, Array]:
    """Merge repeated rows, which data on a coarse scale have by the thousand."""
    order = np.argsort(np.sqrt(np.arange(2, len(x) + 2)) @ x + np.pi * own, kind="stable")
    x, own = x.take(order, axis=1), own[order]
    differs = (x[:, 1:] != x[:, :-1]).any(axis=0) | (own[1:] != own[:-1])
    firsts = np.flatnonzero(np.append(True, differs))
    return x.take(firsts, axis=1), own[firsts], np.add.reduceat(frequency[order], firsts)


def _kth_smallest(rows: Array, distances: Array, frequency: Array, k: int) -> Array:
    """For each row, the distance at which the frequencies reach k; or else its largest."""
    order = np.argsort(distances)
    order = order[np.argsort(rows[order].astype(np.min_scalar_type(rows.max())), kind="stable")]
    running = np.append(0, np.cumsum(frequency[order]))
    ends = np.cumsum(np.bincount(rows))
    places = np.searchsorted(running, running[np.append(0, ends[:-1])] + k)
    return np.asarray(distances[order[np.minimum(places, ends) - 1]])
