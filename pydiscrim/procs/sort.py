"""PROC SORT."""

from pydiscrim.data.dataset import Batch, Dataset, Values, take
from pydiscrim.data.order import comparable, starts
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.step import InputOptions, Procedure, Step
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.options import DatasetRef, flag, option


class SortOptions(InputOptions):
    out: DatasetRef | None = option(None, "The sorted data set; by default it replaces the input.")
    nodupkey: bool = flag("Keep the first row of each BY value.", "nodupkeys")
    noduprecs: bool = flag(
        "Drop a row that repeats the one before.", "nodup", "nodups", "noduplicates"
    )
    dupout: DatasetRef | None = option(None, "Write the rows that were dropped.")
    no_effect = ("EQUALS", "NOEQUALS", "FORCE", "TAGSORT", "THREADS", "NOTHREADS", "SORTSIZE")


def run(step: Step, options: SortOptions) -> None:
    dataset = step.input(options.data)
    by, whole = step.by(dataset), dataset.whole()
    if not by.keys:
        raise ScriptError("PROC SORT needs a BY statement.", step.at)
    order = by.order(whole)
    dropped = order[:0]
    if options.nodupkey or options.noduprecs:
        keys = [v.key for v in by.variables] if options.nodupkey else list(dataset.variables)
        is_new = starts([comparable(whole[key])[order] for key in keys])[-1]
        order, dropped = order[is_new], order[~is_new]
        step.log.record(f"{len(dropped)} duplicate observations were deleted.")
    if options.dupout:
        step.save(options.dupout, _rows(dataset, whole, dropped))
    step.save(options.out or Term("literal", dataset.name, step.at), _rows(dataset, whole, order))


def _rows(dataset: Dataset, whole: Batch, rows: Values) -> Dataset:
    chosen = take(whole, rows)
    columns = ((variable, chosen[key]) for key, variable in dataset.variables.items())
    return Dataset.of(columns).described(type=dataset.type)


PROCEDURE = Procedure(SortOptions, {"BY": "The keys. DESCENDING reverses the one after it."}, run)
