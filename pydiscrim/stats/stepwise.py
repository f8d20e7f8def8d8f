"""Choose variables one at a time by Wilks' lambda, sweeping the within and total matrices."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydiscrim.stats.manova import Criterion, Design
from pydiscrim.stats.moments import Array, Sample
from pydiscrim.stats.tails import f_tail


class Candidates(NamedTuple):
    """Variables that might enter or leave, each given the others in the model."""

    variables: Array
    r_square: Array
    f: Array
    p_value: Array
    tolerance: Array
    df: tuple[float, float]
    partial: bool


class Fit(NamedTuple):
    wilks: Criterion
    pillai: Criterion
    average_squared_correlation: float


class Step(NamedTuple):
    removal: Candidates | None
    entry: Candidates | None
    moved: int | None  # A place among the last candidates that were examined.
    model: list[int]
    fit: Fit | None


class Plan(NamedTuple):
    enters: bool
    removes: bool
    entry_level: float | None
    stay_level: float | None
    entry_r_square: float | None
    stay_r_square: float | None
    include: int
    start: int
    stop: int | None
    most_steps: int
    singular: float


class Model:
    def __init__(self, sample: Sample, singular: float) -> None:
        units = np.outer(sample.scale, sample.scale) * sample.total.divisor
        self._sample = sample
        self._singular = singular
        self._within = sample.pooled.sscp / units
        self._total = sample.total.sscp / units
        spread = sample.centred_means * np.sqrt(sample.weights / sample.total.divisor)[:, None]
        self._spread = spread / sample.scale
        self.inside = np.zeros(sample.dimension, bool)

    @property
    def variables(self) -> list[int]:
        return [int(j) for j in np.flatnonzero(self.inside)]

    def move(self, j: int) -> None:
        """Sweep a variable in or out. Inside the model, the matrices then hold their inverses."""
        for matrix in (self._within, self._total):
            pivot, row, column = matrix[j, j], matrix[j].copy(), matrix[:, j].copy()
            matrix -= np.outer(column, row / pivot)
            matrix[j], matrix[:, j], matrix[j, j] = row / pivot, -column / pivot, 1 / pivot
        self.inside[j] = not self.inside[j]

    def tolerances(self, outside: Array) -> Array:
        """The least 1 - R² of any variable on the others, were each of these to enter."""
        own = np.maximum(self._total.diagonal()[outside], 0)
        slopes = self._total[np.ix_(self.inside, outside)]
        inflation = self._total.diagonal()[self.inside, None] + slopes**2 / own
        return np.asarray(np.fmin(own, 1 / inflation.max(axis=0, initial=1.0)))

    def can_enter(self, outside: Array) -> Array:
        regular = self._within.diagonal()[outside] > 1e-14 * self._total.diagonal()[outside]
        return np.asarray((self.tolerances(outside) >= self._singular) & regular)

    def entry(self) -> Candidates:
        outside = np.flatnonzero(~self.inside)
        unexplained = self._within.diagonal()[outside] / self._total.diagonal()[outside]
        unexplained[~self.can_enter(outside)] = np.nan
        return self._candidates(outside, unexplained, len(self.variables), self.tolerances(outside))

    def removal(self, forced: int) -> Candidates:
        free = np.flatnonzero(self.inside[forced:]) + forced
        unexplained = self._total.diagonal()[free] / self._within.diagonal()[free]
        return self._candidates(free, unexplained, len(self.variables) - 1, np.empty(0))

    def fit(self) -> Fit:
        spread, h = self._spread[:, self.inside], self._sample.between.df
        design = Design(spread.shape[1], h, self._sample.pooled.df)
        inverse = self._within[np.ix_(self.inside, self.inside)]
        roots = np.linalg.eigvalsh(spread @ inverse @ spread.T)[-int(design.s) :].clip(0)
        pillai = design.pillai(roots)
        return Fit(design.wilks(roots), pillai, pillai.value / h)

    def _candidates(self, which: Array, unexplained: Array, k: int, tolerance: Array) -> Candidates:
        df = (self._sample.between.df, self._sample.pooled.df - k)
        r_square = (1 - unexplained).clip(0)
        f = r_square / unexplained * df[1] / df[0]
        return Candidates(which, r_square, f, f_tail(f, *df), tolerance, df, k > 0)


def select(sample: Sample, plan: Plan) -> tuple[list[int], Iterator[Step]]:
    """The variables to start with, and the steps from there."""
    model = Model(sample, plan.singular)
    for j in range(max(plan.include, plan.start)):
        if model.can_enter(np.array([j]))[0]:
            model.move(j)
    return model.variables, _steps(model, plan)


def _steps(model: Model, plan: Plan) -> Iterator[Step]:
    for _ in range(plan.most_steps):
        size = len(model.variables)
        if plan.stop is not None and (size >= plan.stop if plan.enters else size <= plan.stop):
            return
        removal = entry = moved = None
        if plan.removes and model.inside[plan.include :].any():
            removal = model.removal(plan.include)
            weakest = int(removal.r_square.argmin())
            if not _passes(removal, weakest, plan.stay_level, plan.stay_r_square):
                moved = weakest
        if moved is None and plan.enters and not model.inside.all():
            entry = model.entry()
            strongest = int(np.nan_to_num(entry.r_square, nan=-1).argmax())
            if _passes(entry, strongest, plan.entry_level, plan.entry_r_square):
                moved = strongest
        if (examined := entry or removal) is None:
            return
        if moved is not None:
            model.move(examined.variables[moved])
        goes_on = moved is not None and bool(model.variables)
        yield Step(removal, entry, moved, model.variables, model.fit() if goes_on else None)
        if not goes_on:
            return


def _passes(tested: Candidates, place: int, level: float | None, r_square: float | None) -> bool:
    p_value = tested.p_value[place]
    significant = p_value <= (1 if level is None else level) and level != 0
    return bool(significant and tested.r_square[place] >= (r_square or 0))
