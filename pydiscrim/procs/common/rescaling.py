"""What STANDARD and STDIZE share: summarize each variable in each BY group, then change it."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from pydiscrim.data.dataset import Dataset, Values, Variable, size_of
from pydiscrim.procs.step import BY_HELP, Group, InputOptions, Step
from pydiscrim.stats.summaries import Summary
from pydiscrim.syntax.options import DatasetRef, option

STATEMENTS = {
    "VAR": "The variables to rescale; by default every numeric one that has no other role.",
    "BY": BY_HELP,
    "FREQ": "A variable that says how many times each row counts.",
    "WEIGHT": "A variable that weights each row.",
}


class RescalingOptions(InputOptions):
    out: DatasetRef | None = option(
        None, "The rescaled data set; by default DATA1, DATA2 and so on."
    )
    vardef: Literal["DF", "N", "WDF", "WEIGHT"] = option(
        "DF", "The divisor of variances.", synonyms={"WGT": "WEIGHT"}
    )


def rescale(
    step: Step,
    options: RescalingOptions,
    change: Callable[[Variable, Values, Summary], Values],
    describe: Callable[[Group, Sequence[Variable], Sequence[Summary]], None],
) -> None:
    dataset = step.input(options.data)
    masses = step.masses(dataset)
    variables, parts = step.analysed(dataset, *masses), []
    for group in step.groups(dataset):
        whole = dict(group.dataset.whole())
        rows = masses.counted(whole) if size_of(whole) else slice(None)
        frequency, weight = masses.frequencies(whole)[rows], masses.weights(whole)[rows]
        summaries = [Summary(whole[v.key][rows], None, 1, frequency, weight) for v in variables]
        for variable, summary in zip(variables, summaries, strict=True):
            changed = change(variable, whole[variable.key], summary)
            whole[variable.key] = np.where(np.isinf(changed), np.nan, changed)
        parts.append(Dataset.of((v, whole[key]) for key, v in dataset.variables.items()))
        if variables:
            step.ods.by_group(group.line, group.values)
            describe(group, variables, summaries)
    step.save(options.out, Dataset.stacked(list(dataset.variables.values()), parts))
