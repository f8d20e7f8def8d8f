"""PROC STDIZE: subtract a measure of location, and divide by one of scale."""

from collections.abc import Callable, Sequence

import numpy as np

from pydiscrim.data.dataset import Dataset, Values, Variable, map_distinct, text_column
from pydiscrim.data.numbers import Fixed
from pydiscrim.diagnostics import ScriptError, listed
from pydiscrim.output.table import Column, Table
from pydiscrim.procs.common.rescaling import STATEMENTS, RescalingOptions, rescale
from pydiscrim.procs.step import Group, Procedure, Step, require_numbers
from pydiscrim.stats.summaries import Summary, location_and_scale
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.lists import find
from pydiscrim.syntax.options import DatasetRef, flag, option, repair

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
    method: Term | None = option(
        None, f"{', '.join(_MEASURES)}; STD is the default. IN(name) reads an OUTSTAT= data set."
    )
    outstat: DatasetRef | None = option(None, "Write the locations and scales.")
    add: float = option(0, "A number to add at the end.")
    mult: float = option(1, "A number to multiply by, before ADD=.")
    replace: bool = flag("Put the location in place of each missing value.")
    reponly: bool = flag("Replace missing values, and change no other.")
    missing: Term | None = option(None, "What replaces missing values: a number, or a method.")
    pstat: bool = flag("Show the locations and scales.")


Measure = Callable[[Variable, Summary], tuple[Values, Values]]


def run(step: Step, options: StdizeOptions) -> None:
    title, measure = _measure(step, options.method or Term("word", "STD", step.at), options.vardef)
    statistics: list[Dataset] = []

    def change(variable: Variable, values: Values, summary: Summary) -> Values:
        location, scale = measure(variable, summary)
        if (term := options.missing) and term.kind == "number":
            values = np.where(np.isnan(values), term.number(), values)
        elif term or options.replace or options.reponly:
            filler = _measure(step, term, options.vardef)[1] if term else measure
            values = np.where(np.isnan(values), filler(variable, summary)[0], values)
        if options.reponly:
            return values
        standardized = (values - location) / (scale if abs(scale) > 0 else 1)
        return np.asarray(standardized * options.mult + options.add)

    def describe(group: Group, variables: Sequence[Variable], summaries: Sequence[Summary]) -> None:
        pairs = zip(variables, summaries, strict=True)
        figures = np.array([np.concatenate([*measure(v, s), s.n]) for v, s in pairs])
        kinds = (Variable("_TYPE_", 8), text_column(["LOCATION", "SCALE", "N"]))
        rows = Dataset.of([kinds, *zip(variables, figures, strict=True)])
        statistics.append(rows.with_constants(group.values))
        columns = [
            Column("Name", "Name", role="stub").of(variable.name for variable in variables),
            Column("Location", "Location", Fixed(12, 6)).of(figures[:, 0]),
            Column("Scale", "Scale", Fixed(12, 6)).of(figures[:, 1]),
            Column("N", "N", Fixed(8)).of(figures[:, 2]),
        ]
        if options.pstat:
            step.ods.show(Table.of("Statistics", ["Location and Scale Measures", title], columns))

    rescale(step, options, change, describe)
    if options.outstat:
        step.save(options.outstat, Dataset.united(statistics))


def _measure(step: Step, term: Term, vardef: str) -> tuple[str, Measure]:
    if term.key == "IN" and term.inner:
        return "Location = input     Scale = input", _saved(step, term.inner[0])
    if (method := repair(term.text, _MEASURES, term.span, step.log)) is None:
        hint = f"Use {listed([*_MEASURES, 'IN(name)'], 20, 'or')}."
        raise ScriptError(f"METHOD={term.text} is not supported.", term.span, hint)
    title = "Location = {}     Scale = {}".format(*_MEASURES[method])
    return title, lambda _, summary: location_and_scale(summary, method, vardef)


def _saved(step: Step, name: Term) -> Measure:
    dataset = step.input(name, filtered=False)
    whole = dataset.whole()
    kinds = map_distinct(lambda kind: str(kind).upper(), whole.get("_TYPE_", text_column([])))
    location, scale = (np.flatnonzero(kinds == kind) for kind in ("LOCATION", "SCALE"))
    if not len(location) == len(scale) == 1:
        raise ScriptError(f"{dataset.name} needs one LOCATION row and one SCALE row.", name.span)

    def measure(variable: Variable, _: Summary) -> tuple[Values, Values]:
        saved = find(Term("word", variable.name, name.span), dataset.variables, dataset.name)
        require_numbers([saved], "METHOD=IN", name.span)
        return whole[saved.key][location], whole[saved.key][scale]

    return measure


PROCEDURE = Procedure(StdizeOptions, STATEMENTS, run)
