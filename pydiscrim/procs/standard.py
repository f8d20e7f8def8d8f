"""PROC STANDARD: give variables a chosen mean and standard deviation."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Values, Variable
from pydiscrim.data.numbers import Fixed
from pydiscrim.output.table import Column, Table
from pydiscrim.procs.common.rescaling import STATEMENTS, RescalingOptions, rescale
from pydiscrim.procs.step import Group, Procedure, Step
from pydiscrim.stats.summaries import Summary, location_and_scale
from pydiscrim.syntax.options import flag, option


class StandardOptions(RescalingOptions):
    mean: float | None = option(None, "The new mean.", "m")
    std: float | None = option(None, "The new standard deviation.", "s")
    replace: bool = flag("Put the mean in place of each missing value.")
    print: bool = flag("Show the means and standard deviations.")
    no_effect = ("NOPRINT",)


def run(step: Step, options: StandardOptions) -> None:
    def change(_: Variable, values: Values, summary: Summary) -> Values:
        own_mean, deviation = location_and_scale(summary, "STD", options.vardef)
        mean = own_mean if options.mean is None else options.mean
        if options.std is not None:
            values = (values - own_mean) * (options.std / deviation if deviation > 0 else 0) + mean
        elif options.mean is not None:
            values = values - own_mean + mean
        return np.where(np.isnan(values), mean, values) if options.replace else values

    def describe(_: Group, variables: Sequence[Variable], summaries: Sequence[Summary]) -> None:
        figures = np.array([location_and_scale(s, "STD", options.vardef) for s in summaries])
        columns = [
            Column("Name", "Name", role="stub").of(variable.name for variable in variables),
            Column("Mean", "Mean", Fixed(12, 6)).of(figures[:, 0, 0]),
            Column("StdDev", "Standard Deviation", Fixed(12, 6)).of(figures[:, 1, 0]),
            Column("N", "N", Fixed(8)).of(summary.n[0] for summary in summaries),
        ]
        if options.print:
            step.ods.show(Table.of("Standard", [], columns))

    rescale(step, options, change, describe)


PROCEDURE = Procedure(StandardOptions, STATEMENTS, run)
