"""PROC STDIZE: subtract a measure of location, and divide by one of scale."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Values, Variable
from pydiscrim.data.numbers import Fixed
from pydiscrim.output.table import Column, Table
from pydiscrim.procs.common.rescaling import STATEMENTS, RescalingOptions, rescale
from pydiscrim.procs.step import Procedure, Step
from pydiscrim.stats.summaries import Method, Summary, location_and_scale
from pydiscrim.syntax.options import flag, option

_MEASURES = {
    "STD": ("mean", "standard deviation"),
    "MEAN": ("mean", "1"),
    "MEDIAN": ("median", "1"),
    "SUM": ("0", "sum"),
    "EUCLEN": ("0", "Euclidean length"),
    "USTD": ("0", "standard deviation about origin"),
    "RANGE": ("minimum", "range"),
    "MIDRANGE": ("midrange", "range/2"),
    "MAXABS": ("0", "maximum absolute value"),
    "IQR": ("median", "interquartile range"),
    "MAD": ("median", "median abs dev from median"),
}


class StdizeOptions(RescalingOptions):
    method: Method = option("STD", "The measures of location and scale.")
    add: float = option(0, "A number to add at the end.")
    mult: float = option(1, "A number to multiply by, before ADD=.")
    replace: bool = flag("Put the location in place of each missing value.")
    reponly: bool = flag("Replace missing values, and change no other.")
    missing: float | None = option(None, "The number that replaces missing values.")
    pstat: bool = flag("Show the locations and scales.")


def run(step: Step, options: StdizeOptions) -> None:
    def change(values: Values, summary: Summary) -> Values:
        location, scale = location_and_scale(summary, options.method, options.vardef)
        if options.replace or options.reponly or options.missing is not None:
            filler = location if options.missing is None else options.missing
            values = np.where(np.isnan(values), filler, values)
        if options.reponly:
            return values
        return np.asarray(
            (values - location) / (scale if abs(scale) > 0 else 1) * options.mult + options.add
        )

    def describe(variables: Sequence[Variable], summaries: Sequence[Summary]) -> Table:
        figures = np.array(
            [location_and_scale(s, options.method, options.vardef) for s in summaries]
        )
        columns = [
            Column("Name", "Name", role="stub").of(variable.name for variable in variables),
            Column("Location", "Location", Fixed(12, 6)).of(figures[:, 0, 0]),
            Column("Scale", "Scale", Fixed(12, 6)).of(figures[:, 1, 0]),
            Column("N", "N", Fixed(8)).of(summary.n[0] for summary in summaries),
        ]
        measures = "Location = {}     Scale = {}".format(*_MEASURES[options.method])
        return Table.of("Statistics", ["Location and Scale Measures", measures], columns)

    rescale(step, options, change, describe if options.pstat else None)


PROCEDURE = Procedure(StdizeOptions, STATEMENTS, run)
