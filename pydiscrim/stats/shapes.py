"""The curves that pictures draw round and over a sample."""

import numpy as np

from pydiscrim.stats.moments import Array

_POINTS = 120


def confidence_ellipse(x: Array, y: Array, confidence: float, *, of_mean: bool) -> Array:
    """The outline of the region that holds a new row, or the mean, of a normal sample."""
    n = len(x)
    # The quantile of F(2, n - 2) has a closed form.
    f = (n - 2) / 2 * (np.float64(1 - confidence) ** (-2 / (n - 2)) - 1)
    radius = np.sqrt(2 * f * (n - 1) * (1 if of_mean else n + 1) / (n * (n - 2)))
    variances, directions = np.linalg.eigh(np.cov(x, y))
    angles = np.linspace(0, 2 * np.pi, _POINTS)
    circle = radius * np.array([np.cos(angles), np.sin(angles)])
    return np.asarray(directions * np.sqrt(variances.clip(0)) @ circle + [[x.mean()], [y.mean()]])


def density_curve(values: Array) -> tuple[Array, Array]:
    """A normal kernel estimate on binned values, with Silverman's (1986) bandwidth."""
    bandwidth = 1.06 * values.std(ddof=1) * len(values) ** -0.2
    grid = np.linspace(values.min() - 3 * bandwidth, values.max() + 3 * bandwidth, 2 * _POINTS)
    step = grid[1] - grid[0]
    counts = np.bincount(np.rint((values - grid[0]) / step).astype(int), minlength=len(grid))
    heights = np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2) @ counts
    return grid, heights / (heights.sum() * step)
