"""PROC APPEND."""

from pydiscrim.data.dataset import Dataset
from pydiscrim.data.store import stored
from pydiscrim.diagnostics import ScriptError, listed
from pydiscrim.procs.step import Procedure, Step
from pydiscrim.session.datasets import member_of
from pydiscrim.syntax.options import DatasetRef, Options, flag, option


class AppendOptions(Options):
    base: DatasetRef | None = option(None, "The data set to add to, or to make. Required.", "out")
    data: DatasetRef | None = option(
        None, "The rows to add; by default the latest data set.", "new"
    )
    force: bool = flag("Leave out variables that the base lacks.")
    no_effect = ("NOWARN",)


def run(step: Step, options: AppendOptions) -> None:
    if not options.base:
        raise ScriptError("PROC APPEND needs BASE=.", step.at)
    new, base = step.input(options.data), options.base._replace(inner=None)
    if not step.session.libraries.is_known(member_of(base)):
        return step.save(base, new)
    old = step.input(base, filtered=False)
    shared = [v for key, v in new.variables.items() if key in old.variables]
    if clashes := [v.name for v in shared if v.is_text != old.variables[v.key].is_text]:
        message = f"{listed(clashes)} must be of the same type in {old.name} and {new.name}."
        raise ScriptError(message, step.at)
    if extra := [v.name for v in new.variables.values() if v not in shared]:
        message = f"{old.name} has no variable {listed(extra)}."
        if not options.force:
            raise ScriptError(message, step.at, "To add the rows without it, give FORCE.")
        step.log.warn(f"{message} It was left out.", step.at)
    return step.save(
        base, stored(Dataset.united([old, new.described(shared)])).described(type=old.type)
    )


PROCEDURE = Procedure(AppendOptions, {}, run)
