"""What DISCRIM shows of the fitted rule, before it classifies."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Variable
from pydiscrim.data.numbers import Fixed, PValue
from pydiscrim.output.table import Column, Table, Text
from pydiscrim.procs.common.canonical import Scores, show_canonical
from pydiscrim.procs.common.columns import D10, Classes, variable_stubs
from pydiscrim.procs.common.descriptive import show_descriptive
from pydiscrim.procs.common.opening import counts_table, show_opening
from pydiscrim.procs.common.separation import (
    anova_tables,
    class_by_class,
    distance_tables,
    manova_table,
    test_columns,
)
from pydiscrim.procs.discrim import formulas
from pydiscrim.procs.discrim.model import Fitted
from pydiscrim.procs.step import Step
from pydiscrim.stats import separation
from pydiscrim.stats.normal import Functions


def show_fit(step: Step, model: Fitted, scores: Scores) -> None:
    ods, options, calibration = step.ods, model.options, model.calibration
    in_full = not options.short and options.method != "NPAR"
    show_opening(step, calibration, counts_table(step, calibration), model.priors.values)
    show_descriptive(step, options, calibration)
    if in_full:
        ods.same_page()
        ods.show(_determinants(model))
    if model.homogeneity:
        ods.new_page(["Test of Homogeneity of Within Covariance Matrices"])
        ods.show(*_homogeneity(model, model.homogeneity))

    ods.new_page()
    if options.asks("distance"):
        ods.show(
            *distance_tables(model.classes, model.sample, model.whiteners, formulas.metric(model))
        )
    if in_full:
        ods.show(_generalized_distances(model))
    if options.asks("anova") or options.asks("manova"):
        ods.new_page()
        ods.show(*anova_tables(calibration) if options.asks("anova") else ())
        ods.show(*[manova_table(step, options, model.canonical)] if options.asks("manova") else ())
        ods.new_page()
    if options.wants_canonical:
        subtitles = ["Canonical Discriminant Analysis"]
        show_canonical(step, calibration, model.canonical, scores, subtitles, short=options.short)
        ods.new_page()
    if in_full and model.pooled:
        table = _functions(
            "LinearDiscFunc",
            "Linear Discriminant Function",
            model.classes,
            model.roles.variables,
            model.functions(),
        )
        table.formulas = [formulas.linear_function(model)]
        ods.show(table)
    if options.pairwise:
        ods.show(*_pairwise(step, model))


def _determinants(model: Fitted) -> Table:
    pool = model.options.pool
    own = [] if pool == "YES" else model.quadratic.whiteners
    whiteners = own + ([] if pool == "NO" else [model.linear.whitener])
    columns = [
        Column("Rank", "Covariance Matrix Rank", Fixed(11)).of(w.rank for w in whiteners),
        Column("LogDet", "Natural Log of the Determinant of the Covariance Matrix", D10, 18).of(
            w.log_det for w in whiteners
        ),
    ]
    if own:
        labels = [*model.classes.labels, "Pooled"][: len(whiteners)]
        columns.insert(0, model.classes.stub_column(least=6).of(labels))
    return Table.of(
        "LogDet", [f"{'Within' if own else 'Pooled'} Covariance Matrix Information"], columns
    )


def _homogeneity(model: Fitted, test: separation.ChiSquareTest) -> tuple[Table, Text]:
    columns = [
        Column("ChiSq", "Chi-Square", Fixed(12, 6)).of([test.statistic]),
        Column("DF", "DF", Fixed(6)).of([test.df]),
        Column("ProbChiSq", "Pr > ChiSq", PValue(10, 4)).of([test.p_value]),
    ]
    verdict, matrix = (
        ("not ", "a pooled covariance matrix")
        if model.pooled
        else ("", "the within covariance matrices")
    )
    sentences = [
        f"Since the Chi-Square value is {verdict}significant at the {model.options.slpool:g} "
        f"level, {matrix} will be used in the discriminant function.",
        "Reference: Morrison, D.F. (1976) Multivariate Statistical Methods p252.",
    ]
    return Table.of("ChiSq", [], columns, formulas=[formulas.HOMOGENEITY]), Text("ChiSq", sentences)


def _generalized_distances(model: Fitted) -> Table:
    distances = separation.squared_distances(model.sample, model.whiteners) - 2 * model.prior_terms
    if not model.pooled and model.options.method == "NORMAL":
        distances += [whitener.log_det for whitener in model.whiteners]
    formula = formulas.generalized_distances(model)
    return class_by_class(
        "DistGeneralized", "Generalized Squared Distance", model.classes, distances, formula=formula
    )


def _functions(
    name: str, title: str, classes: Classes, variables: Sequence[Variable], functions: Functions
) -> Table:
    rows = np.vstack([functions.constants, functions.coefficients.T])
    columns = [*variable_stubs(variables, first="Constant"), *classes.columns(rows, D10)]
    return Table.of(name, [f"{title} for {classes.name}"], columns)


def _pairwise(step: Step, model: Fitted) -> tuple[Table, Table]:
    sample, labels = model.sample, model.classes.labels
    pairs = separation.class_pairs(sample)
    named = Classes.of(
        step.session, model.classes.variable, [f"{labels[i]} vs {labels[j]}" for i, j in pairs]
    )
    functions = separation.pairwise_functions(sample, model.linear.whitener, model.prior_terms)
    results = [separation.pairwise_test(sample, i, j, model.options.singular) for i, j in pairs]
    columns = [
        Column("Pair", "Classes", role="stub").of(named.labels),
        Column("SquaredDistance", "Squared Distance", D10).of(distance for distance, _ in results),
        *test_columns([test for _, test in results]),
    ]
    return (
        _functions(
            "PairwiseFunc",
            "Pairwise Linear Discriminant Functions",
            named,
            model.roles.variables,
            functions,
        ),
        Table.of("PairwiseTest", [f"Pairwise Tests of Equal Means for {named.name}"], columns),
    )
