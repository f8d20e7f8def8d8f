"""Run an analysis on each BY group."""

from collections.abc import Callable

from pydiscrim.data.dataset import Dataset
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.step import Group, Step


def for_each_group(step: Step, dataset: Dataset, analyse: Callable[[Group], None]) -> None:
    """A group that cannot be analysed does not stop the others, but the step then fails."""
    failure, seen = None, False
    for group in step.groups(dataset):
        step.ods.by_group(group.line, group.values)
        seen = True
        try:
            analyse(group)
        except ScriptError as error:
            if not group.line:
                raise
            if failure:
                step.log.error(failure, step.at)
            failure = ScriptError(
                f"In BY group {group.line}: {error.message}", error.at, error.hint
            )
    if failure or not seen:
        raise failure or ScriptError(f"Data set {dataset.name} has no rows to analyse.", step.at)
