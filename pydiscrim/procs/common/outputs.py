"""Output data sets of the analyses: rows with results added, and the OUTSTAT= statistics."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import NAME_LENGTH, Batch, Dataset, Values, Variable, unique_names
from pydiscrim.data.store import Store
from pydiscrim.procs.common.calibration import Calibration, Roles
from pydiscrim.procs.common.canonical import Scores
from pydiscrim.procs.step import Group
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.moments import Array


class Extended:
    """The rows of a data set with more variables, which may differ between BY groups.

    A new variable replaces an input variable of its name, unless that is one of the `kept`.
    """

    def __init__(self, source: Dataset, kept: Sequence[Variable] = ()) -> None:
        self._variables = dict(source.variables)
        self._source = list(source.variables.values())
        self._kept = [variable.name for variable in kept]
        self._parts: list[Store] = []
        self._added: list[Variable] = []

    def begin(self, added: Sequence[Variable]) -> None:
        names = unique_names((variable.name for variable in added), self._kept)
        named = [variable._replace(name=name) for variable, name in zip(added, names, strict=True)]
        if not self._parts or named != self._added:
            self._added = named
            new = {variable.key: variable for variable in named}
            self._variables |= new
            self._parts.append(Store(({v.key: v for v in self._source} | new).values()))

    def append(self, batch: Batch, columns: Sequence[Values]) -> None:
        self._parts[-1].append(
            batch | {v.key: c for v, c in zip(self._added, columns, strict=True)}
        )

    def dataset(self) -> Dataset:
        variables = sorted(self._variables.values(), key=lambda variable: variable.key == "_INTO_")
        parts = [part.dataset() for part in self._parts]
        return Dataset.stacked(variables, parts)


class StatisticsWriter:
    """Collects the rows of OUTSTAT=. A row with no class is about the pooled or total sample."""

    def __init__(self, roles: Roles, by: Sequence[Variable]) -> None:
        self._class = roles.grouping.variable
        self._variables = [*by, self._class, Variable("_TYPE_", 8), Variable("_NAME_", NAME_LENGTH)]
        self._analysed = [variable._replace(format=None) for variable in roles.variables]
        self._names = [variable.name for variable in roles.variables]
        self._labels: list[tuple[object, ...]] = []
        self._values: list[Array] = []
        self._group: Sequence[object] = ()
        self._levels: list[object] = []

    def begin(self, group: Group, calibration: Calibration) -> None:
        self._group = [value for _, value in group.values]
        self._levels = [level.value for level in calibration.levels]

    def add(
        self, kind: str, values: Array | float, level: int | None = None, names: Sequence[str] = ()
    ) -> None:
        """A number fills a row. A matrix has a row for each of `names`, or for each variable."""
        names = names or (self._names if np.ndim(values) == 2 else [""])
        owner = self._class.missing if level is None else self._levels[level]
        self._labels += [(*self._group, owner, kind, name) for name in names]
        self._values.append(np.broadcast_to(values, (len(names), len(self._names))))

    def each(self, kind: str, values: Sequence[Array] | Array) -> None:
        for level, value in enumerate(values):
            self.add(kind, value, level)

    def describe(self, calibration: Calibration, priors: Array | None = None) -> None:
        sample = calibration.sample
        own = [moments.scatter for moments in sample.classes] * calibration.has_class_covariances
        totals: list[tuple[str, Array | float, Array]] = [
            ("N", sample.size, sample.sizes),
            ("MEAN", sample.mean, sample.means),
        ]
        if calibration.roles.masses.weight or (sample.weights != sample.sizes).any():
            totals.insert(1, ("SUMWGT", sample.weights.sum(), sample.weights))
        for kind, total, by_class in totals:
            self.add(kind, total)
            self.each(kind, by_class)
        if priors is not None:
            self.each("PRIOR", priors)
        for kind, attribute in (
            ("SSCP", "sscp"),
            ("COV", "covariance"),
            ("STD", "deviation"),
            ("CORR", "correlation"),
        ):
            plain = "CSSCP" if kind == "SSCP" else kind
            self.each(plain, [getattr(scatter, attribute) for scatter in own])
            for name, scatter in (
                (f"P{kind}", sample.pooled),
                (f"B{kind}", sample.between),
                (plain, sample.total),
            ):
                self.add(name, getattr(scatter, attribute))
            if kind == "SSCP":
                self.add("RSQUARED", sample.between.sscp.diagonal() / sample.total.sscp.diagonal())
        self.each("STDMEAN", sample.centred_means / sample.total.deviation)
        self.each("PSTDMEAN", sample.centred_means / sample.pooled.deviation)

    def describe_canonical(self, canonical: Canonical, scores: Scores) -> None:
        sample = canonical.sample
        names = [variable.name for variable in scores.variables][: len(canonical.roots)]
        if not names:
            return
        for kind, values in {
            "CANCORR": canonical.correlations[None],
            "STRUCTUR": canonical.structure(sample.total),
            "BSTRUCT": canonical.structure(sample.between),
            "PSTRUCT": canonical.structure(sample.pooled),
            "SCORE": canonical.standardized(sample.total),
            "PSCORE": canonical.standardized(sample.pooled),
            "RAWSCORE": canonical.coefficients,
        }.items():
            self.add(kind, values.T[: len(names)], names=names)
        for level, means in enumerate(canonical.class_means):
            self.add("CANMEAN", means[: len(names), None], level, names)

    def dataset(self, type: str) -> Dataset:
        values = np.vstack([np.empty((0, len(self._names))), *self._values])
        columns = [
            *(
                (v, v.column([row[i] for row in self._labels]))
                for i, v in enumerate(self._variables)
            ),
            *zip(
                self._analysed, np.where(np.isfinite(values), values, np.nan).T.copy(), strict=True
            ),
        ]
        return Dataset.of(columns).described(type=type)
