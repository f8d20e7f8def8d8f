"""The tables and score variables of a canonical analysis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import NAME_LENGTH, Values, Variable
from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Fixed, Format, PointAligned
from pydiscrim.diagnostics import ScriptError
from pydiscrim.output.table import Column, Filled, Spanner, Table
from pydiscrim.procs.common.calibration import Calibration, Roles
from pydiscrim.procs.common.columns import matrix_format, variable_stubs
from pydiscrim.procs.common.opening import classes_of
from pydiscrim.procs.common.options import SeparationOptions
from pydiscrim.procs.common.separation import test_columns
from pydiscrim.procs.step import Step
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.moments import Array

_CORRELATIONS = Spanner()
_EIGENVALUES = Spanner(("Eigenvalues of Inv(E)*H", "= CanRsq/(1-CanRsq)"))
_TESTS = Spanner(
    ("Test of H0: The canonical correlations in the", "current row and all that follow are zero"),
    off_centre=True,
)


class Scores(NamedTuple):
    """The canonical variables of OUT=. Those beyond the number of roots are missing."""

    variables: Sequence[Variable]

    @classmethod
    def of(cls, options: SeparationOptions, roles: Roles, prefix: str) -> "Scores":
        p = len(roles.variables)
        if options.ncan is not None and options.ncan > p:
            message = f"NCAN= cannot be more than the number of variables, which is {p}."
            raise ScriptError(message, options.given["ncan"])
        count = p if options.ncan is None else options.ncan
        stem = prefix[: NAME_LENGTH - len(str(count))]
        return cls([Variable(f"{stem}{number + 1}") for number in range(count)])

    def columns(self, canonical: Canonical, x: Array) -> list[Values]:
        scores = [*canonical.scores(x)[: len(self.variables)]]
        return scores + [np.full(x.shape[1], np.nan)] * (len(self.variables) - len(scores))


def show_canonical(
    step: Step,
    calibration: Calibration,
    canonical: Canonical,
    scores: Scores,
    subtitles: Sequence[str],
    *,
    short: bool,
) -> None:
    ods, sample = step.ods, calibration.sample
    ods.new_page(subtitles)
    ods.show(_correlations(canonical))
    if short or not scores.variables:
        return

    def table(
        name: str, title: str, stubs: Sequence[Filled], values: Array, format: Format | None = None
    ) -> Table:
        shown = values[:, : len(scores.variables)]
        format = format or matrix_format(shown)
        named = zip(scores.variables, shown.T, strict=False)
        columns = [Column(v.name, v.name, format).of(column) for v, column in named]
        return Table.of(name, [title], [*stubs, *columns], gap=6)

    stubs, classes = variable_stubs(calibration.roles.variables), classes_of(step, calibration)
    ods.new_page(subtitles)
    for name, source, scatter in (
        ("T", "Total", sample.total),
        ("B", "Between", sample.between),
        ("P", "Pooled Within", sample.pooled),
    ):
        title = f"{source} Canonical Structure"
        ods.show(table(f"{name}Struc", title, stubs, canonical.structure(scatter), Fixed(12, 6)))
    ods.new_page(subtitles)
    for name, source, values in (
        ("T", "Total-Sample Standardized", canonical.standardized(sample.total)),
        ("P", "Pooled Within-Class Standardized", canonical.standardized(sample.pooled)),
        ("R", "Raw", canonical.coefficients),
    ):
        ods.show(table(f"{name}Coef", f"{source} Canonical Coefficients", stubs, values))
    levels = [classes.stub_column().of(classes.labels)]
    ods.show(
        table("CanonicalMeans", "Class Means on Canonical Variables", levels, canonical.class_means)
    )


def _correlations(canonical: Canonical) -> Table:
    roots, r, tests = canonical.roots, canonical.correlations, canonical.remainder_tests()
    shares = roots / roots.sum()

    def group(spanner: Spanner, format: Format, *columns: tuple[str, str, Array]) -> list[Filled]:
        return [
            Column(name, heading, format, spanner=spanner).of(v) for name, heading, v in columns
        ]

    f, *others = test_columns([criterion.test for criterion in tests])
    f_column = f[0]._replace(heading="Approximate F Value", format=Fixed(11, 2))
    columns = [
        Column("Number", "", Fixed(8), role="stub").of(range(1, len(roots) + 1)),
        *group(
            _CORRELATIONS,
            PointAligned(11, 6),
            ("CanCorr", "Canonical Correlation", r),
            ("AdjCanCorr", "Adjusted Canonical Correlation", canonical.adjusted_correlations),
            ("StdErr", "Approximate Standard Error", canonical.standard_errors),
            ("SquCanCorr", "Squared Canonical Correlation", r**2),
        ),
        *group(
            _EIGENVALUES,
            Fixed(10, 4),
            ("Eigenvalue", "Eigenvalue", roots),
            ("Difference", "Difference", np.append(-np.diff(roots), BLANK)),
            ("Proportion", "Proportion", shares),
            ("Cumulative", "Cumulative", shares.cumsum()),
        ),
        *group(
            _TESTS,
            Fixed(10, 8),
            ("LikelihoodRatio", "Likelihood Ratio", np.array([t.value for t in tests])),
        ),
        *(
            (column._replace(spanner=_TESTS), variable, values)
            for column, variable, values in ((f_column, f[1], f[2]), *others)
        ),
    ]
    return Table.of(
        "CanCorr", [], columns, notes=["NOTE: The F statistic is exact."] * (len(roots) == 1)
    )
