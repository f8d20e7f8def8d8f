"""From a rule's densities to posteriors, assignments and error rates."""

from typing import NamedTuple, Protocol

import numpy as np

from pydiscrim.stats.moments import Array

TIE_TOLERANCE = 1e-8


class Membership(NamedTuple):
    """How rows took part in the fit, which cross-validation undoes one copy at a time."""

    own: Array  # The row's class, or -1 if it was not fitted.
    weight: Array


class Rule(Protocol):
    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        """Log densities, up to a constant in each row: as fitted, and with each member left out."""

    def densities(self, x: Array) -> Array: ...


class Verdicts(NamedTuple):
    posterior: Array  # NaN where no class has any density.
    best: Array  # The largest posterior.
    into: Array  # The number of classes stands for Other.
    tied: Array


def decide(scores: Array, log_priors: Array, threshold: float = 0.0) -> Verdicts:
    posterior = scores + log_priors[:, None]
    posterior -= posterior.max(axis=0)
    # Below this the result would be a denormal number: no use, and slow to compute.
    posterior = np.where(posterior < -700, 0.0, np.exp(np.maximum(posterior, -700)))
    best = 1 / posterior.sum(axis=0)
    posterior *= best
    leaders = posterior >= best - TIE_TOLERANCE
    tied = leaders.sum(axis=0) != 1
    into = np.where(tied | (best < threshold), len(scores), leaders.argmax(axis=0))
    return Verdicts(posterior, best, into, tied)


class Tally:
    """Rows counted by true and assigned class.

    The first rows are the fitted classes, in order; any later row is a class that was not
    fitted, or the missing class. The last column is Other.
    """

    def __init__(self, counts: Array, posteriors: Array) -> None:
        self.counts = counts
        self.posteriors = posteriors
        self.classes = counts.shape[1] - 1

    @classmethod
    def of(cls, actual: Array, rows: int, verdicts: Verdicts, frequency: Array) -> "Tally":
        shape = (rows, len(verdicts.posterior) + 1)
        cells = actual * shape[1] + verdicts.into
        masses = (frequency, frequency * np.nan_to_num(verdicts.best))
        return cls(*(np.bincount(cells, mass, rows * shape[1]).reshape(shape) for mass in masses))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.counts + other.counts, self.posteriors + other.posteriors)

    def error_rates(self, priors: Array) -> Array:
        """The share of each class that went elsewhere, then the total."""
        known = self.counts[: self.classes]
        return _with_total(1 - known.diagonal() / known.sum(axis=1), priors)

    def stratified_errors(self, priors: Array) -> Array:
        """Posterior error rates, each true class weighted by its prior (Hora and Wilcox 1982)."""
        sizes = self.counts[: self.classes].sum(axis=1)
        shares = np.where(sizes > 0, priors / sizes, 0.0)
        rates = 1 - shares @ self.posteriors[: self.classes, :-1] / priors
        return _with_total(np.where(sizes > 0, rates, np.nan), priors)

    def unstratified_errors(self, priors: Array) -> Array:
        assigned = self.posteriors[:, :-1].sum(axis=0)
        return _with_total(1 - assigned / (self.counts.sum() * priors), priors)


def _with_total(rates: Array, priors: Array) -> Array:
    """A class with no rate is left out of the total, and the other priors are rescaled."""
    known = np.isfinite(rates)
    return np.append(rates, rates[known] @ priors[known] / priors[known].sum())
