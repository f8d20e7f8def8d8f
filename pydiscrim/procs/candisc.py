"""PROC CANDISC: canonical discriminant analysis, with no classification."""

from pydiscrim.procs.common.analysis import for_each_group
from pydiscrim.procs.common.calibration import Calibration, Roles, warn_if_singular
from pydiscrim.procs.common.canonical import Scores, show_canonical
from pydiscrim.procs.common.descriptive import show_descriptive
from pydiscrim.procs.common.opening import classes_of, counts_table, show_opening
from pydiscrim.procs.common.options import STATEMENTS, SeparationOptions
from pydiscrim.procs.common.outputs import Extended, StatisticsWriter
from pydiscrim.procs.common.pictures import pictured_rows, scores_plot
from pydiscrim.procs.common.separation import anova_tables, distance_tables, manova_table
from pydiscrim.procs.common.special import holds_statistics, read_calibration
from pydiscrim.procs.step import Group, Procedure, Step
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.whitening import Whitener, whiten
from pydiscrim.syntax.options import flag, option


class CandiscOptions(SeparationOptions):
    prefix: str = option("Can", "How the names of the canonical variables begin.")
    short: bool = flag("Of the canonical tables, show only the correlations.")


def run(step: Step, options: CandiscOptions) -> None:
    dataset = step.input(options.data)
    roles = Roles.of(step, dataset)
    if holds_statistics(dataset):
        options.forbid(["out"], f"needs raw rows, but {dataset.name} holds statistics")
    scores = Scores.of(options, roles, options.prefix)
    out = Extended(dataset)
    statistics = StatisticsWriter(roles, step.by(dataset).variables)

    def analyse(group: Group) -> None:
        calibration = read_calibration(step, roles, group.dataset)
        sample = calibration.sample
        pooled = whiten(sample.pooled.covariance, sample.scale, options.singular)
        warn_if_singular(step, calibration.roles, pooled, "pooled covariance matrix")
        canonical = Canonical(sample, options.singular)
        if not options.noprint:
            _show(step, options, calibration, canonical, pooled, scores)
            if step.ods.wants_plots and calibration.counts:
                rows = pictured_rows(calibration, group.dataset)
                step.ods.show(scores_plot(calibration, canonical, rows))
        if options.outstat:
            statistics.begin(group, calibration)
            statistics.describe(calibration)
            statistics.describe_canonical(canonical, scores)
        if options.out:
            out.begin(scores.variables)
            for batch in step.session.tracked(group.dataset, "PROC CANDISC: scoring"):
                out.append(batch, scores.columns(canonical, roles.matrix(batch)))

    for_each_group(step, dataset, analyse)
    if options.outstat:
        step.save(options.outstat, statistics.dataset("CORR"))
    if options.out:
        step.save(options.out, out.dataset())


def _show(
    step: Step,
    options: CandiscOptions,
    calibration: Calibration,
    canonical: Canonical,
    pooled: Whitener,
    scores: Scores,
) -> None:
    ods, classes = step.ods, classes_of(step, calibration)
    show_opening(step, calibration, counts_table(step, calibration))
    show_descriptive(step, options, calibration)
    if options.asks("distance"):
        ods.new_page()
        whiteners = [pooled] * len(classes.labels)
        ods.show(*distance_tables(classes, calibration.sample, whiteners, "COV^{-1}"))
    ods.new_page()
    if options.asks("anova"):
        ods.show(*anova_tables(calibration))
    ods.show(manova_table(step, options, canonical))
    show_canonical(step, calibration, canonical, scores, (), short=options.short)


PROCEDURE = Procedure(CandiscOptions, STATEMENTS, run)
