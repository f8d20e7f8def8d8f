"""Kernel density rules. A class's density at a row is the mean of the kernel over its points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.cells import Tree, as_points, as_queries
from pydiscrim.stats.classify import Membership
from pydiscrim.stats.moments import Array, Sample
from pydiscrim.stats.neighbours import TIE_TOLERANCE, log_ball_volume
from pydiscrim.stats.normal import LOG_TWO_PI
from pydiscrim.stats.whitening import Whitener

_TILE_ROWS = 256
_TILE = 1 << 17
_UNDERFLOW = 1e-250
_CANCELLATION = 1e-4  # What remains of a sum once the row's own 1 is taken from it.


class Kernel(NamedTuple):
    """(1 - u) to a power within the unit ball; or, with no power, the normal exp(-u / 2)."""

    power: int | None

    def log_height(self, p: int) -> float:
        """The constant that makes the kernel integrate to 1."""
        if self.power is None:
            return -p / 2 * LOG_TWO_PI
        factors = (1 + p / (2 * j) for j in range(1, self.power + 1))
        return math.log(math.prod(factors)) - log_ball_volume(p)

    def exponent(self, points: Array) -> Array:
        """Rescale `as_points`, so that a product is what `shape` takes."""
        return points * (-0.5 if self.power is None else -1)

    def shape(self, product: Array) -> Array:
        if self.power is None:
            return np.asarray(np.exp(np.maximum(product, -700, out=product), out=product))
        if self.power == 0:
            return np.asarray(product >= -1 - TIE_TOLERANCE, float)
        inside = np.maximum(np.add(product, 1, out=product), 0, out=product)
        return np.asarray(inside if self.power == 1 else inside * inside ** (self.power - 1))

    def log_shape(self, u: Array) -> Array:
        return -u / 2 if self.power is None else np.log(self.shape(-u))


class _Cloud:
    """One class's points, in units of the radius."""

    def __init__(self, x: Array, frequency: Array, matrix: Array, kernel: Kernel) -> None:
        self._origin, self._matrix, self._kernel = np.sort(x)[:, [x.shape[1] // 2]], matrix, kernel
        self._tree = Tree(matrix @ (x - self._origin))
        self._x, self._frequency = x[:, self._tree.order], frequency[self._tree.order]
        self._points = kernel.exponent(as_points(self._tree.points)).T.copy()

    def sums(self, x: Array) -> Array:
        z = self._matrix @ (x - self._origin)
        queries, sums = as_queries(z), np.zeros(x.shape[1])
        reach = np.full(len(sums), 1500.0 if self._kernel.power is None else 1 + TIE_TOLERANCE)
        for rows, cell in self._tree.within(z, reach):
            points, frequency = self._points[:, cell], self._frequency[cell]
            for start in range(0, len(rows), _TILE_ROWS):
                part = rows[start : start + _TILE_ROWS]
                sums[part] += self._kernel.shape(queries.take(part, axis=0) @ points) @ frequency
        return sums

    def careful_log_sums(self, x: Array, *, leave_out: bool) -> Array:
        """Slower, but safe from underflow, and it omits a row rather than subtracting it."""
        logs = np.empty(x.shape[1])
        step = max(_TILE // len(self._frequency), 1)
        for start in range(0, len(logs), step):
            z = self._matrix @ (x[:, start : start + step] - self._origin)
            u = as_queries(z) @ as_points(self._tree.points).T
            terms = self._kernel.log_shape(u) + np.log(self._frequency)
            if leave_out:
                itself = u.argmin(axis=1)
                terms[np.arange(len(u)), itself] = np.log(self._frequency[itself] - 1)
            top = np.nan_to_num(terms.max(axis=1), neginf=0.0)
            terms -= top[:, None]
            total = np.where(terms < -700, 0, np.exp(terms.clip(-700))).sum(axis=1)
            logs[start : start + step] = top + np.log(total)
        return logs


class KernelRule:
    def __init__(
        self,
        sample: Sample,
        whiteners: Sequence[Whitener],
        x: Array,
        own: Array,
        frequency: Array,
        kernel: Kernel,
        radius: float,
    ) -> None:
        self._sizes = sample.sizes[:, None]
        self._kernel = kernel
        self._clouds = [
            _Cloud(x[:, own == t], frequency[own == t], whitener.matrix / radius, kernel)
            for t, whitener in enumerate(whiteners)
        ]
        log_height = kernel.log_height(len(x)) - len(x) * math.log(radius)
        self._log_heights = log_height - np.array([[w.log_det / 2] for w in whiteners])

    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        sums = np.array([cloud.sums(x) for cloud in self._clouds])
        fitted = self._log_densities(x, sums, np.zeros(sums.shape, bool))
        if members is None:
            return fitted, fitted
        itself = np.arange(len(sums))[:, None] == members.own
        return fitted, self._log_densities(x, sums - itself, itself)

    def densities(self, x: Array) -> Array:
        return np.asarray(np.exp(self.scores(x, None)[0]))

    def _log_densities(self, x: Array, sums: Array, itself: Array) -> Array:
        logs = np.log(sums)
        doubtful = itself & (sums < _CANCELLATION) & (self._kernel.power != 0)
        if self._kernel.power is None:
            doubtful |= np.where(doubtful, 0, sums).max(axis=0) < _UNDERFLOW
        for t, cloud in enumerate(self._clouds):
            for leave_out in (False, True):
                rows = doubtful[t] & (itself[t] == leave_out)
                logs[t, rows] = cloud.careful_log_sums(x[:, rows], leave_out=leave_out)
        return np.asarray(logs + self._log_heights - np.log(np.maximum(self._sizes - itself, 1)))
