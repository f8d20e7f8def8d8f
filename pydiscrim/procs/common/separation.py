"""The tables of distances between classes, and of the ANOVA and MANOVA tests."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.numbers import Fixed, Format
from pydiscrim.output.formula import Formula
from pydiscrim.output.table import DF, F_VALUE, P_VALUE, Column, Filled, Table
from pydiscrim.procs.common.calibration import Calibration
from pydiscrim.procs.common.columns import D9, D10, Classes, variable_stubs
from pydiscrim.procs.common.options import SeparationOptions
from pydiscrim.procs.step import Step
from pydiscrim.stats import separation
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.moments import Array, Sample
from pydiscrim.stats.tails import FTest, f_tail
from pydiscrim.stats.whitening import Whitener


def between_means(metric: str, terms: str = "") -> str:
    return f"D^2(i|j) = (~X_i- ~X_j)' {metric}{' ' * bool(metric)}(~X_i- ~X_j){terms}"


def class_by_class(
    name: str,
    title: str,
    classes: Classes,
    values: Array,
    format: Format = D10,
    formula: Formula | None = None,
) -> Table:
    columns = [
        classes.stub_column("From", 6).of(classes.labels),
        *classes.columns(values, format, 10),
    ]
    return Table.of(
        name, [f"{title} to {classes.name}"], columns, formulas=[formula] if formula else []
    )


def distance_tables(
    classes: Classes, sample: Sample, whiteners: Sequence[Whitener], metric: str
) -> list[Table]:
    """The F tests hold only for the full pooled covariance."""
    distances = separation.squared_distances(sample, whiteners)
    formula = Formula("Pairwise Squared Distances Between Groups", [between_means(metric)])
    tables = [class_by_class("Dist", "Squared Distance", classes, distances, formula=formula)]
    rank, sizes = whiteners[0].rank, sample.sizes
    if metric == "COV^{-1}" and rank:
        f, df2 = separation.hotelling(distances, sizes[:, None], sizes, rank, sample.pooled.df)
        title = f"F Statistics, NDF={rank}, DDF={df2:.0f} for Squared Distance"
        tables.append(class_by_class("DistFValues", title, classes, f))
        title = "Prob > Mahalanobis Distance for Squared Distance"
        tables.append(class_by_class("DistProb", title, classes, f_tail(f, rank, df2), P_VALUE))
    return tables


def test_columns(tests: Sequence[FTest | None], blank: float = np.nan) -> list[Filled]:
    rows = np.array([(*test, test.p_value) if test else (blank,) * 4 for test in tests]).reshape(
        -1, 4
    )
    return [
        Column("FValue", "F Value", F_VALUE).of(rows[:, 0]),
        Column("NumDF", "Num DF", DF).of(rows[:, 1]),
        Column("DenDF", "Den DF", DF).of(rows[:, 2]),
        Column("ProbF", "Pr > F", P_VALUE).of(rows[:, 3]),
    ]


def anova_tables(calibration: Calibration) -> list[Table]:
    sample = calibration.sample
    anova = separation.anova(sample)
    columns = [
        *variable_stubs(calibration.roles.variables),
        Column("TotalSTD", "Total Standard Deviation", D9).of(sample.total.deviation),
        Column("PooledSTD", "Pooled Standard Deviation", D9).of(sample.pooled.deviation),
        Column("BetweenSTD", "Between Standard Deviation", D9).of(sample.between.deviation),
        Column("RSquare", "R-Square", Fixed(8, 4)).of(anova.r_square),
        Column("RSquareRatio", "R-Square / (1-RSq)", Fixed(9, 4)).of(anova.ratio),
        Column("FValue", "F Value", F_VALUE).of(anova.f),
        Column("ProbF", "Pr > F", P_VALUE).of(anova.p_value),
    ]
    freedom = f"F Statistics,    Num DF={sample.between.df:.0f},   Den DF={sample.pooled.df:.0f}"
    averages = [
        Column("Label", "", width=33).of(["Unweighted", "Weighted by Variance"]),
        Column("Value", "", Fixed(9, 7)).of([anova.mean_r_square, anova.weighted_r_square]),
    ]
    return [
        Table.of("ANOVA", ["Univariate Test Statistics", freedom], columns),
        Table.of("AveRSquare", ["Average R-Square"], averages, style="pairs"),
    ]


def manova_table(step: Step, options: SeparationOptions, canonical: Canonical) -> Table:
    if options.mstat.upper() != "FAPPROX":
        message = f"MSTAT={options.mstat.upper()} is not supported. The F approximations are shown."
        step.log.warn(message, options.given["mstat"])
    design, roots = canonical.design, canonical.roots
    criteria = {
        "Wilks' Lambda": design.wilks(roots),
        "Pillai's Trace": design.pillai(roots),
        "Hotelling-Lawley Trace": design.hotelling_lawley(roots),
        "Roy's Greatest Root": design.roy(roots),
    }
    columns = [
        Column("Statistic", "Statistic", role="stub").of(criteria),
        Column("Value", "Value", Fixed(12, 8)).of(
            criterion.value for criterion in criteria.values()
        ),
        *test_columns([criterion.test for criterion in criteria.values()]),
    ]
    kind = "F Approximations" if design.s > 1 else "Exact F Statistics"
    titles = [
        f"Multivariate Statistics and {kind}",
        f"S={design.s:.12g}    M={design.m:.12g}    N={design.n:.12g}",
    ]
    notes = ["NOTE: F Statistic for Roy's Greatest Root is an upper bound."] * (design.s > 1)
    notes += ["NOTE: F Statistic for Wilks' Lambda is exact."] * (design.s == 2)
    return Table.of("MultStat", titles, columns, notes=notes)
