"""Normal-theory rules: linear with a pooled covariance, quadratic with one for each class.

Cross-validation needs no refit. Leaving a row out changes one SSCP matrix by rank one, so the
Sherman-Morrison formula gives the new distances. Only a row that carries a whole dimension of
its matrix is refitted, because the quasi-inverse then takes over.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.classify import Membership
from pydiscrim.stats.moments import Array, Sample, Scatter
from pydiscrim.stats.whitening import Whitener, sum_of_squares, whiten

LOG_TWO_PI = float(np.log(2 * np.pi))


class Functions(NamedTuple):
    """One function for each row: a constant, and a coefficient for each variable."""

    constants: Array
    coefficients: Array


class _Removal:
    """The effect of taking each of some rows, alone, out of one covariance matrix."""

    def __init__(self, fit: "_Fit", deviations: Array, weight: Array, class_weight: Array) -> None:
        whitener, df = fit.whitener, fit.scatter.df
        self.within = deviations[: whitener.rank]
        self.length = sum_of_squares(self.within)
        # The row's deviation grows by this much once its class mean no longer holds it.
        self.stretch = class_weight / (class_weight - weight)
        self.loss = weight * self.stretch / df
        self.remainder = 1 - self.loss * self.length
        self.shrink = (df - 1) / df if df > 1 else np.nan
        self.null_shrink: Array | float = 1.0
        if whitener.dependent:  # The null variance follows the mean of the other eigenvalues.
            lost = self.loss * (whitener.spectrum @ self.within**2) / whitener.spectrum.sum()
            self.null_shrink = self.shrink / (1 - lost)
        stays_regular = self.remainder * whitener.tolerance > 10 * fit.singular
        self.needs_refit = ~(stays_regular & (df > 1) & (whitener.rank > 0))

    def own_distance(self) -> Array:
        distance: Array = self.stretch**2 * self.shrink * self.length / self.remainder
        return distance


class _Fit:
    def __init__(self, scatter: Scatter, scale: Array, singular: float) -> None:
        self.scatter = scatter
        self.scale = scale
        self.singular = singular
        self.whitener = whiten(scatter.covariance, scale, singular)

    def without(self, deviation: Array, loss: float) -> Whitener:
        """Refit once the SSCP has lost `loss` times the outer product of `deviation`."""
        before = self.scatter.sscp
        sscp = before - loss * np.outer(deviation, deviation)
        varies = (sscp.diagonal() > 1e-12 * before.diagonal()) & (self.scatter.df > 1)
        covariance = sscp * np.outer(varies, varies) / max(self.scatter.df - 1, 1)
        return whiten(covariance, self.scale, self.singular)


class LinearRule:
    def __init__(self, sample: Sample, singular: float) -> None:
        self.sample = sample
        self._fit = _Fit(sample.pooled, sample.scale, singular)
        self.whitener = self._fit.whitener
        self.whiteners = [self.whitener] * len(sample.classes)
        self._means = self.whitener.matrix @ sample.offsets.T
        self._slopes = self._means.T @ self.whitener.matrix

    def functions(self) -> Functions:
        coefficients = self.sample.means @ self.whitener.inverse
        return Functions(-0.5 * (coefficients * self.sample.means).sum(axis=1), coefficients)

    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        shifted = x - self.sample.origin[:, None]
        fitted = self._slopes @ shifted - 0.5 * sum_of_squares(self._means)[:, None]
        if members is None:
            return fitted, fitted
        return fitted, np.where(members.own >= 0, -0.5 * self._left_out(shifted, members), fitted)

    def densities(self, x: Array) -> Array:
        z = self.whitener.matrix @ (x - self.sample.origin[:, None])
        distances = np.array([sum_of_squares(z - mean[:, None]) for mean in self._means.T])
        return np.asarray(np.exp(-0.5 * (distances + self.whitener.log_det + len(x) * LOG_TWO_PI)))

    @cached_property
    def _gaps(self) -> tuple[Array, Array]:
        """Squared distances between the class means, in the regular and the null directions."""
        regular, null = (
            np.array([sum_of_squares(part - mean[:, None]) for mean in part.T])
            for part in np.split(self._means, [self.whitener.rank])
        )
        return regular, null

    def _left_out(self, shifted: Array, members: Membership) -> Array:
        own, rows = members.own, np.arange(len(members.own))
        deviations = shifted - self.sample.offsets.T.take(own, axis=1)
        removal = _Removal(
            self._fit, self.whitener.matrix @ deviations, members.weight, self.sample.weights[own]
        )
        regular_gaps, null_gaps = self._gaps
        towards = self._means[: self.whitener.rank].T @ removal.within
        lead = towards[own, rows] - towards
        product = removal.length + lead
        distances = product + lead + regular_gaps.take(own, axis=1)
        distances += product**2 * (removal.loss / removal.remainder)
        distances *= removal.shrink
        if self.whitener.dependent:
            distances += null_gaps.take(own, axis=1) * removal.null_shrink
        distances[own, rows] = removal.own_distance()

        alone = self.sample.sizes[own] == 1
        for row in np.flatnonzero(removal.needs_refit & (own >= 0) & ~alone):
            gaps = shifted[:, [row]] - self.sample.offsets.T
            gaps[:, own[row]] *= removal.stretch[row]
            loss = members.weight[row] * removal.stretch[row]
            distances[:, row] = self._fit.without(deviations[:, row], loss).squared_lengths(gaps)
        # A class of one row leaves with it, and the pooled covariance stays as it is.
        distances[:, alone] = (regular_gaps + null_gaps)[:, own[alone]] if alone.any() else 0
        distances[own[alone], rows[alone]] = np.inf
        return np.asarray(distances)


class QuadraticRule:
    """Without `determinants` it is the textbooks' distance rule."""

    def __init__(self, sample: Sample, singular: float, *, determinants: bool = True) -> None:
        self.sample = sample
        self._fits = [_Fit(m.scatter, sample.scale, singular) for m in sample.classes]
        self.whiteners = [fit.whitener for fit in self._fits]
        self._determinants = determinants

    def functions(self) -> Functions:
        """The constant and linear terms. The quadratic ones are half the inverse, negated."""
        means = self.sample.means
        linear = np.array([w.inverse @ mean for w, mean in zip(self.whiteners, means, strict=True)])
        log_dets = self._determinants * np.array([w.log_det for w in self.whiteners])
        return Functions(-0.5 * ((linear * means).sum(axis=1) + log_dets), linear)

    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        fitted = np.empty((len(self._fits), x.shape[1]))
        left_out = fitted if members is None else fitted.copy()
        shifted = x - self.sample.origin[:, None]
        deviations = np.empty_like(shifted)
        for t, whitener in enumerate(self.whiteners):
            np.subtract(shifted, self.sample.offsets[t][:, None], out=deviations)
            z = whitener.matrix @ deviations
            fitted[t] = left_out[t] = self._score(sum_of_squares(z), whitener.log_det)
            if members is not None:
                rows = np.flatnonzero(members.own == t)
                own = (z.take(rows, axis=1), deviations.take(rows, axis=1), members.weight[rows])
                left_out[t, rows] = self._left_out(t, *own)
        return fitted, left_out

    def densities(self, x: Array) -> Array:
        log_dets = (not self._determinants) * np.array([[w.log_det] for w in self.whiteners])
        return np.asarray(np.exp(self.scores(x, None)[0] - 0.5 * (log_dets + len(x) * LOG_TWO_PI)))

    def _score(self, distance: Array, log_det: Array | float) -> Array:
        return -0.5 * (distance + log_det if self._determinants else distance)

    def _left_out(self, t: int, z: Array, deviations: Array, weight: Array) -> Array | float:
        if self.sample.sizes[t] == 1:
            return -np.inf
        fit, whitener = self._fits[t], self.whiteners[t]
        removal = _Removal(fit, z, weight, self.sample.weights[t])
        distance = removal.own_distance()
        log_det = (
            whitener.log_det
            + np.log(removal.remainder)
            - whitener.rank * np.log(removal.shrink)
            - len(whitener.dependent) * np.log(removal.null_shrink)
        )
        for row in np.flatnonzero(removal.needs_refit):
            reduced = fit.without(deviations[:, row], weight[row] * removal.stretch[row])
            distance[row] = reduced.squared_lengths(removal.stretch[row] * deviations[:, [row]])[0]
            log_det[row] = reduced.log_det
        return self._score(distance, log_det)
