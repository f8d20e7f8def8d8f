"""SSCP, covariance and correlation matrices, simple statistics and standardized means."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Variable
from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Fixed
from pydiscrim.output.table import P_VALUE, Column, Filled, Table
from pydiscrim.procs.common.calibration import Calibration
from pydiscrim.procs.common.columns import D9, D10, Classes, matrix_format, variable_stubs
from pydiscrim.procs.common.opening import classes_of
from pydiscrim.procs.common.options import DescriptiveOptions
from pydiscrim.procs.step import Step
from pydiscrim.stats.moments import Array, Scatter
from pydiscrim.stats.tails import correlation_tail

_SOURCES = {"P": "Pooled Within-Class", "B": "Between-Class", "T": "Total-Sample"}
_CORRELATIONS = "Correlation Coefficients  / Pr > |r|"
# The subtitle of the within-class pages, and the end of the other titles.
_KINDS = {
    "SSCP": ("SSCP Matrices", "SSCP Matrix"),
    "Cov": ("Covariance Matrices", "Covariance Matrix"),
    "Corr": (_CORRELATIONS, _CORRELATIONS),
}


def show_descriptive(step: Step, options: DescriptiveOptions, calibration: Calibration) -> None:
    ods, sample, variables = step.ods, calibration.sample, calibration.roles.variables
    classes = classes_of(step, calibration)
    if not calibration.has_class_covariances:
        reason = "needs each class's covariances, which this data set lacks"
        options.forbid(["all", "wsscp", "wcov", "wcorr", "simple"], reason)
    for kind, (plural, singular) in _KINDS.items():
        if options.asks(f"w{kind.lower()}"):
            ods.new_page([f"Within-Class {plural}"])
            for label, moments in zip(classes.labels, sample.classes, strict=True):
                title = f"{classes.name} = {label}"
                ods.show(_matrix(f"W{kind}", title, variables, moments.scatter, (classes, label)))
        for letter, scatter in (("P", sample.pooled), ("B", sample.between), ("T", sample.total)):
            if options.asks(f"{letter}{kind}".lower()):
                ods.same_page()
                ods.show(
                    _matrix(letter + kind, f"{_SOURCES[letter]} {singular}", variables, scatter)
                )

    if options.asks("simple"):
        ods.new_page(["Simple Statistics"])
        total = (sample.size, sample.weights.sum(), sample.mean, sample.total)
        ods.show(_simple(variables, classes, "", *total))
        for label, m in zip(classes.labels, sample.classes, strict=True):
            ods.show(_simple(variables, classes, label, m.size, m.weight, m.mean, m.scatter))
    if options.asks("stdmean"):
        ods.same_page()
        for letter, scatter in (("T", sample.total), ("P", sample.pooled)):
            means = (sample.centred_means / scatter.deviation).T
            columns = [*variable_stubs(variables), *classes.columns(means, matrix_format(means))]
            title = f"{_SOURCES[letter]} Standardized Class Means"
            ods.show(Table.of(f"{letter}StdMeans", [title], columns, gap=6))


def _owner(classes: Classes, label: str, rows: int) -> Filled:
    """The class that a table is about, for ODS OUTPUT."""
    return Column(classes.name, classes.name, role="hidden").of([label] * rows)


def _known(scatter: Scatter, values: Array) -> Array:
    """A class of one row has no covariance."""
    return values if scatter.df > 0 else values * np.nan


def _matrix(
    name: str,
    title: str,
    variables: Sequence[Variable],
    scatter: Scatter,
    owner: tuple[Classes, str] | None = None,
) -> Table:
    p, is_correlation = len(variables), name.endswith("Corr")
    if is_correlation:
        p_values = correlation_tail(scatter.correlation, scatter.df - 1)
        np.fill_diagonal(p_values, BLANK)
        values = np.hstack([scatter.correlation, p_values]).reshape(2 * p, p)
    elif name.endswith("Cov"):
        values, title = _known(scatter, scatter.covariance), f"{title},     DF = {scatter.df:.0f}"
    else:
        values = scatter.sscp
    format = Fixed(8, 4) if is_correlation else matrix_format(values)
    columns = [
        *([_owner(*owner, len(values))] if owner else []),
        *variable_stubs(variables, repeat=is_correlation),
        *(
            Column(v.name, v.name, format).of(column)
            for v, column in zip(variables, values.T, strict=True)
        ),
    ]
    table = Table.of(name, [title], columns, gap=6, ruled_off=owner is not None)
    if is_correlation:
        table.row_formats, table.breaks = [format, P_VALUE] * p, range(1, 2 * p - 1, 2)
    return table


def _simple(
    variables: Sequence[Variable],
    classes: Classes,
    label: str,
    size: float,
    weight: float,
    mean: Array,
    scatter: Scatter,
) -> Table:
    columns = [
        _owner(classes, label, len(variables)),
        *variable_stubs(variables),
        Column("N", "N", Fixed(8)).of([size] * len(variables)),
        Column("Sum", "Sum", D10).of(weight * mean),
        Column("Mean", "Mean", D10).of(mean),
        Column("Variance", "Variance", D10).of(_known(scatter, scatter.covariance.diagonal())),
        Column("StdDev", "Standard Deviation", D9).of(_known(scatter, scatter.deviation)),
    ]
    title = f"{classes.name} = {label}" if label else "Total-Sample"
    return Table.of("SimpleStatistics", [title], columns, ruled_off=True)
