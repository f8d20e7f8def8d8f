"""Data sets of statistics, such as TYPE=COV or a saved model, in place of raw rows."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Dataset, map_distinct
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.calibration import Calibration, Roles, calibrate, check_classes
from pydiscrim.procs.step import Step
from pydiscrim.stats.moments import Array, Moments, Sample

MODEL_TYPES = ("LINEAR", "QUAD", "MIXED")
_TYPES = ("CORR", "COV", "CSSCP", "SSCP", *MODEL_TYPES)
_INTERCEPT = "INTERCEPT"


def holds_statistics(dataset: Dataset) -> bool:
    """A copy of such a data set loses its TYPE=, so its `_TYPE_` rows count too."""
    kinds = dataset.variables.get("_TYPE_")
    if kinds is None or not kinds.is_text:
        return False
    return dataset.type in _TYPES or (
        "_NAME_" in dataset.variables
        and any(
            kind.upper() in ("MEAN", *_TYPES) for kind in set(dataset.whole(["_TYPE_"])["_TYPE_"])
        )
    )


class Statistics:
    """Finds rows by `_TYPE_`, class and `_NAME_`. The class of a pooled or total row is empty."""

    def __init__(self, step: Step, roles: Roles, dataset: Dataset) -> None:
        self.name = dataset.name
        self._step = step
        whole = dataset.whole()
        self.roles = roles._replace(variables=[v for v in roles.variables if v.key != _INTERCEPT])
        self._x = self.roles.matrix(whole).T
        codes, levels = roles.grouping.encode(whole[roles.grouping.variable.key], by_label=True)
        self.levels = [level for level in levels if not level.is_missing]
        labels = np.array(["" if level.is_missing else level.label for level in levels])[codes]
        kinds, names = (
            map_distinct(
                lambda text: str(text).strip().upper(),
                whole.get(key, np.full(len(codes), "", object)),
            )
            for key in ("_TYPE_", "_NAME_")
        )
        self.kinds = set(kinds)
        self._rows = {
            key: row for row, key in enumerate(zip(kinds, labels.tolist(), names, strict=True))
        }
        check_classes(step, roles, self.levels)

    def has(self, kind: str, label: str = "", name: str = "") -> bool:
        return (kind, label, name) in self._rows

    def vector(self, kind: str, label: str = "", name: str = "") -> Array:
        values = self._x[self._rows[kind, label, name]] if self.has(kind, label, name) else None
        if values is None or np.isnan(values).all():
            row = f"{kind} row{name and ' for '}{name}{label and ' of class '}{label}"
            hint = "It needs N, MEAN and covariances for each class."
            raise ScriptError(f"{self.name} holds statistics, but no {row}.", self._step.at, hint)
        return np.asarray(values)

    def scalars(self, kind: str, name: str = "") -> Array:
        """One for each class."""
        return np.array([np.nanmin(self.vector(kind, level.label, name)) for level in self.levels])

    def matrix(self, kind: str, label: str) -> Array | None:
        if not self.has(kind, label, self.roles.variables[0].key):
            return None
        matrix = np.array([self.vector(kind, label, v.key) for v in self.roles.variables])
        return np.where(np.isnan(matrix), matrix.T, matrix)  # One triangle is enough.

    def _sscp(self, prefix: str, label: str, df: float) -> Array | None:
        if (sscp := self.matrix(f"{prefix or 'C'}SSCP", label)) is not None:
            return sscp
        if (covariance := self.matrix(f"{prefix}COV", label)) is not None:
            return covariance * df
        if (correlation := self.matrix(f"{prefix}CORR", label)) is not None:
            deviations = self.vector(f"{prefix}STD", label)
            return np.asarray(np.nan_to_num(correlation) * np.outer(deviations, deviations) * df)
        return None

    def _class(self, label: str, size: float) -> tuple[float, Array, Array | None]:
        weight = (
            float(np.nanmin(self.vector("SUMWGT", label))) if self.has("SUMWGT", label) else size
        )
        if (raw := self.matrix("SSCP", label)) is None:
            return weight, self.vector("MEAN", label), self._sscp("", label, size - 1)
        mean = self.vector("SSCP", label, _INTERCEPT) / weight
        return weight, mean, raw - weight * np.outer(mean, mean)

    def calibration(self) -> Calibration:
        sizes = self.scalars("N")
        parts = [
            self._class(level.label, size) for level, size in zip(self.levels, sizes, strict=True)
        ]
        complete = all(sscp is not None for _, _, sscp in parts)
        within = None if complete else self._sscp("P", "", sizes.sum() - len(sizes))
        zero = np.zeros((len(self.roles.variables),) * 2)
        classes: Sequence[Moments] = [
            Moments(size, weight, mean, zero[0], zero if sscp is None else sscp)
            for size, (weight, mean, sscp) in zip(sizes, parts, strict=True)
        ]
        sample = Sample(classes, within)
        if (
            (not complete and within is None)
            or np.isnan(sample.total.sscp).any()
            or sizes.min() < 1
        ):
            message = f"{self.name} lacks a whole covariance, correlation or CSSCP matrix."
            raise ScriptError(message, self._step.at, "Give one for each class, or a pooled one.")
        return Calibration(self.roles, self.levels, sample, None, complete)


def read_calibration(step: Step, roles: Roles, dataset: Dataset) -> Calibration:
    if holds_statistics(dataset):
        return Statistics(step, roles, dataset).calibration()
    return calibrate(step, roles, dataset)
