"""PROC PRINT."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pydiscrim.data.dataset import (
    ROW_NUMBER,
    Batch,
    Dataset,
    Values,
    Variable,
    numbered,
    unique_names,
)
from pydiscrim.data.numbers import Best, Fixed, Format, PointAligned, rounded
from pydiscrim.data.store import stored
from pydiscrim.output.table import Column, Table
from pydiscrim.procs.step import BY_HELP, InputOptions, Procedure, Step
from pydiscrim.syntax.options import flag, option
from pydiscrim.text import width

_RAGGED = 3  # Values that differ this much in width do not get a centred heading.


class PrintOptions(InputOptions):
    noobs: bool = flag("Leave out the row numbers.")
    obs: str = option("Obs", "The heading of the row numbers.")
    label: bool = flag("Head each column with its label.", "l", "labels")
    split: str = option("", "As LABEL, starting a new line at this character.", "s")
    n: str | None = option(None, "Show the number of rows.", bare="N = ")
    not_shown = ("DOUBLE", "D", "HEADING", "WIDTH", "ROWS", "BLANKLINE")
    no_effect = ("UNIFORM", "U", "ROUND", "R", "STYLE", "CONTENTS")


def run(step: Step, options: PrintOptions) -> None:
    dataset = step.input(options.data)
    identifiers = step.variables("ID", dataset)
    hidden = {*identifiers, *step.by(dataset).variables}
    others = [variable for variable in dataset.variables.values() if variable not in hidden]
    shown = [*identifiers, *(step.variables("VAR", dataset) if step.last("VAR") else others)]
    summed = step.variables("SUM", dataset, numeric=True)
    shown += [variable for variable in summed if variable not in shown]
    stubs = len(identifiers)
    if not identifiers and not options.noobs:
        shown, stubs = [Variable("Obs", label=options.obs), *shown], -1
    for number, group in enumerate(step.groups(dataset.transformed(numbered))):
        rows = _chosen(group.dataset, shown, has_obs=stubs < 0)
        if not rows.size:
            step.log.record(f"No observations in data set {dataset.name}.")
            continue
        notes = [f"{options.n}{rows.size}"] if options.n else []
        notes += [_total(step, variable, group.dataset) for variable in summed]
        columns = [
            _column(step, options, variable, rows, key, is_obs=stubs < place == 0)
            for place, (variable, key) in enumerate(zip(shown, rows.variables, strict=True))
        ]
        columns[: abs(stubs)] = [column._replace(role="stub") for column in columns[: abs(stubs)]]
        step.ods.by_group(group.line, group.values, new_page=not number)
        step.ods.show(Table("Print", [], columns, rows, style="data", notes=notes))


def _total(step: Step, variable: Variable, dataset: Dataset) -> str:
    total = sum(float(np.nansum(batch[variable.key])) for batch in dataset.batches())
    return f"Sum of {variable.name} = {step.session.formats.of(variable).text(total).strip()}"


def _chosen(dataset: Dataset, shown: Sequence[Variable], *, has_obs: bool) -> Dataset:
    """A variable may be shown twice, or be named Obs, so each column gets a name of its own."""
    names = unique_names(variable.name for variable in shown)
    sources = [ROW_NUMBER] * has_obs + [variable.key for variable in shown[has_obs:]]

    def renamed(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            yield {name.upper(): batch[key] for name, key in zip(names, sources, strict=True)}

    variables = (v._replace(name=name) for v, name in zip(shown, names, strict=True))
    return stored(dataset.transformed(renamed, variables))


def _column(
    step: Step, options: PrintOptions, variable: Variable, rows: Dataset, key: str, *, is_obs: bool
) -> Column:
    format = step.session.formats.of(variable)
    if is_obs:
        return Column("Obs", variable.label, Fixed(15), fitted=True)
    if variable.is_text or format.aligns_left:
        values = {value for batch in rows.batches() for value in set(batch[key].tolist())}
        widths = [width(format.text(value)) for value in values if value == value != ""] or [1]
        least, most = min(widths), max(widths)
    else:
        numbers = np.concatenate([batch[key] for batch in rows.batches()])
        numbers = numbers[~np.isnan(numbers)]
        format = format if variable.format else _fitting(numbers)
        ends = (
            [numbers.min(), numbers.max(), numbers[np.abs(numbers).argmin()]]
            if len(numbers)
            else [0]
        )
        least, most = min(len(format.text(float(end))) for end in ends), format.width
    heading = variable.name
    if variable.label and (options.label or options.split):
        heading = variable.label.replace(options.split[:1] or "\n", "\n")
    elif len(heading) > max(most, 8) and len(parts := re.split("(?<=[a-z])(?=[A-Z])", heading)) > 1:
        middle = min(
            range(1, len(parts)), key=lambda n: abs(len("".join(parts[:n])) * 2 - len(heading))
        )
        heading = f"{''.join(parts[:middle])}\n{''.join(parts[middle:])}"
    is_centred = most - least < _RAGGED or (width(heading) > most and "\n" not in heading)
    return Column(variable.name, heading, format, align="centre" if is_centred else None)


def _fitting(numbers: Values) -> Format:
    """One number of decimals for the column: those it needs, up to about six digits in all."""
    largest = float(np.abs(numbers).max(initial=0))
    if largest >= 1e12 or 0 < largest < 1e-6:
        return Best(12)
    most = max(2, 6 - len(f"{largest // 1:.0f}")) if largest >= 0.1 else 6 if largest >= 1e-3 else 9
    decimals = next(
        (d for d in range(most) if (np.abs(numbers.round(d) - numbers) <= 1e-12 * largest).all()),
        most,
    )
    return PointAligned(len(rounded(largest, decimals)) + bool((numbers < 0).any()), decimals)


STATEMENTS = {
    "VAR": "The variables to show; by default all.",
    "ID": "Variables that replace the row number.",
    "SUM": "Variables whose sums are shown under each table.",
    "BY": BY_HELP,
}
PROCEDURE = Procedure(PrintOptions, STATEMENTS, run, ("SUMBY", "PAGEBY"), announced=False)
