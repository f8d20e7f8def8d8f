"""PROC TRANSPOSE."""

import numpy as np

from pydiscrim.data.dataset import (
    Batch,
    Dataset,
    Values,
    Variable,
    factorize,
    map_distinct,
    text_column,
    variable_for,
)
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.step import BY_HELP, InputOptions, Procedure, Step
from pydiscrim.syntax.lists import check_size
from pydiscrim.syntax.options import DatasetRef, flag, option


class TransposeOptions(InputOptions):
    out: DatasetRef | None = option(None, "The result; by default DATA1, DATA2 and so on.")
    prefix: str = option("", "How the new names begin: COL, or with ID nothing.")
    suffix: str = option("", "How the new names end.")
    name: str = option("_NAME_", "The variable that holds the old names.")
    label: str = option("_LABEL_", "The variable that holds the old labels.")
    let: bool = flag("Of rows with one ID value, take the last.")


def run(step: Step, options: TransposeOptions) -> None:
    dataset = step.input(options.data)
    whole, identifier = dataset.whole(), step.variable("ID", dataset)
    variables = step.variables("VAR", dataset) or step.analysed(dataset, identifier)
    is_first = step.group_starts(dataset, whole)
    groups, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    if identifier := identifier or dataset.variables.get("_NAME_"):
        rows, places, names = _named(step, options, identifier, whole, groups)
    else:
        rows = np.arange(len(groups))
        places = rows - firsts[groups]
        names = [
            f"{options.prefix or 'COL'}{n + 1}{options.suffix}"
            for n in range(places.max(initial=-1) + 1)
        ]
    check_size(len(names), step.at)
    is_text = any(variable.is_text for variable in variables)
    shape = (len(names), len(firsts), len(variables))
    cells = np.full(shape, "", object) if is_text else np.full(shape, np.nan)
    for number, variable in enumerate(variables):
        values = whole[variable.key][rows]
        if is_text and not variable.is_text:
            values = step.grouping(variable).labels(values)
        cells[places, groups[rows], number] = values
    columns = [(v, whole[v.key][firsts].repeat(len(variables))) for v in step.by(dataset).variables]
    for name, label, texts in (
        (options.name, "NAME OF FORMER VARIABLE", [variable.name for variable in variables]),
        (options.label, "LABEL OF FORMER VARIABLE", [variable.label for variable in variables]),
    ):
        if any(texts):
            values = text_column(texts * len(firsts))
            columns.append((variable_for(name, values, label), values))
    columns += [
        (variable_for(name, c.ravel()), c.ravel()) for name, c in zip(names, cells, strict=True)
    ]
    step.save(options.out, Dataset.of(columns))


def _named(
    step: Step, options: TransposeOptions, identifier: Variable, whole: Batch, groups: Values
) -> tuple[Values, Values, list[str]]:
    """The rows that have an ID, the column of each, and the columns' names."""
    labels = step.grouping(identifier).labels(whole[identifier.key])
    rows = np.flatnonzero((labels != "") & (labels != "."))
    made = map_distinct(
        lambda label: step.session.made_name(options.prefix + label + options.suffix), labels[rows]
    )
    places, _ = factorize(map_distinct(str.upper, made))
    cells, counts = np.unique(np.array([groups[rows], places]), axis=1, return_counts=True)
    names = made[np.unique(places, return_index=True)[1]].tolist()
    if counts.max(initial=1) > 1 and not options.let:
        message = f"The ID value {names[cells[1, counts.argmax()]]} occurs twice in one BY group."
        raise ScriptError(message, step.place_of("ID"), "To keep the last of them, add LET.")
    return rows, places, names


STATEMENTS = {
    "VAR": "The variables that become rows; by default every numeric one that has no other role.",
    "ID": "A variable whose values name the new variables.",
    "BY": BY_HELP,
}
PROCEDURE = Procedure(TransposeOptions, STATEMENTS, run)
