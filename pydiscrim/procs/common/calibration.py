"""Read the training rows once, into the moments of each class."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, Variable
from pydiscrim.data.levels import Grouping, Level
from pydiscrim.diagnostics import ScriptError, listed, plural
from pydiscrim.parallel import ordered_map
from pydiscrim.procs.step import Masses, Step
from pydiscrim.stats.moments import Array, Moments, Sample
from pydiscrim.stats.whitening import Whitener
from pydiscrim.text import PASTED

MATRIX_MEMORY = 2 << 30
# Beyond these the sums of squares leave the range of a double.
_LARGEST_VARIANCE, _SMALLEST_SPREAD = 1e280, 1e-140


class Roles(NamedTuple):
    grouping: Grouping
    variables: Sequence[Variable]
    masses: Masses

    @classmethod
    def of(cls, step: Step, dataset: Dataset, *others: Variable | None) -> "Roles":
        classes = step.variable("CLASS", dataset)
        if classes is None:
            hint = "Name the variable that holds each row's class: class group;"
            raise ScriptError(f"PROC {step.name} needs a CLASS statement.", step.at, hint)
        masses = step.masses(dataset)
        variables = step.analysed(dataset, classes, *masses, *others)
        if not variables:
            message = f"{dataset.name} has no numeric variable to analyse."
            raise ScriptError(message, step.place_of("VAR"), "Was every variable read with $?")
        roles = cls(step.grouping(classes), variables, masses)
        roles.check_memory(2, step)
        return roles

    @property
    def class_name(self) -> str:
        return self.grouping.variable.name

    def matrix(self, batch: Batch) -> Array:
        return np.array([batch[variable.key] for variable in self.variables])

    def check_memory(self, classes: int, step: Step) -> None:
        p = len(self.variables)
        if 8 * (12 * classes**2 + (3 * classes + 12) * p**2) > MATRIX_MEMORY:
            many = f"{self.class_name} has at least {classes:,} classes, and " * (classes > 2)
            raise ScriptError(
                f"{many}with {plural(p, 'variable')} the matrices would pass the limit of "
                f"{MATRIX_MEMORY >> 30} GiB.",
                step.place_of("CLASS" if classes > p else "VAR"),
                "CLASS names groups. To use a measurement there, band it with a format first."
                * (classes > p),
            )


class Calibration(NamedTuple):
    roles: Roles
    levels: Sequence[Level]
    sample: Sample
    counts: Counter[str] | None  # The rows read and used; None for a data set of statistics.
    has_class_covariances: bool = True

    @property
    def labels(self) -> list[str]:
        return [level.label for level in self.levels]


def complete_rows(x: Array) -> Array:
    return np.asarray(~np.isnan(x).any(axis=0))


def _summarize(
    step: Step, roles: Roles, batch: Batch
) -> tuple[list[tuple[Level, Moments]], Counter[str]]:
    codes, levels = roles.grouping.encode(batch[roles.grouping.variable.key])
    roles.check_memory(len(levels), step)
    x, frequency, weight = (
        roles.matrix(batch),
        roles.masses.frequencies(batch),
        roles.masses.weights(batch),
    )
    complete, known = complete_rows(x), ~np.array([level.is_missing for level in levels])[codes]
    used = complete & known & (frequency > 0) & (weight > 0)

    raw_frequency = (
        batch[roles.masses.frequency.key][known] if roles.masses.frequency else frequency[known]
    )
    counts = Counter[str]()
    counts.update(
        {
            "read": len(codes),
            "used": int(used.sum()),
            "incomplete": int((~complete).sum()),
            "unknown": int((complete & ~known).sum()),
            "frequency": np.nansum(raw_frequency),
            "weight": np.nansum(raw_frequency * weight[known]),
        }
    )
    if counts["incomplete"]:
        gaps = np.isnan(x).sum(axis=1).tolist()
        counts.update(
            {f"gaps {v.name}": n for v, n in zip(roles.variables, gaps, strict=True) if n}
        )

    keys = np.where(used, codes, len(levels)).astype(np.min_scalar_type(len(levels)))
    order = np.argsort(keys, kind="stable")
    ends = np.cumsum(np.bincount(keys, minlength=len(levels))).tolist()
    parts = []
    for level, (start, stop) in zip(levels, pairwise([0, *ends]), strict=False):
        if len(rows := order[start:stop]):
            masses = (
                frequency[rows] if roles.masses.frequency else None,
                weight[rows] if roles.masses.weight else None,
            )
            parts.append((level, Moments.of(x.take(rows, axis=1), *masses)))
    return parts, counts


def calibrate(step: Step, roles: Roles, dataset: Dataset) -> Calibration:
    moments: dict[str, Moments] = {}
    found: set[Level] = set()
    counts = Counter[str]()
    batches = step.session.tracked(dataset, f"PROC {step.name}: fitting")
    for parts, more in ordered_map(lambda batch: _summarize(step, roles, batch), batches):
        counts.update(more)
        for level, part in parts:
            found.add(level)
            moments[level.label] = moments[level.label] + part if level.label in moments else part
        roles.check_memory(len(moments), step)
    levels = roles.grouping.merged(found, by_label=True)
    _report_exclusions(step, roles, dataset, counts)
    check_classes(step, roles, levels)
    _warn_of_lookalikes(step, roles, levels)
    sample = Sample([moments[level.label] for level in levels])
    _check_sample(step, roles, sample)
    return Calibration(roles, levels, sample, counts)


def _report_exclusions(step: Step, roles: Roles, dataset: Dataset, counts: Counter[str]) -> None:
    read, used, name = counts["read"], counts["used"], roles.class_name
    gaps = {key[5:]: n for key, n in counts.items() if key.startswith("gaps ")}
    invalid = read - used - counts["incomplete"] - counts["unknown"]
    if not read:
        hint = "Check the step that made it, and any WHERE: letter case counts in quotes."
        raise ScriptError(f"Data set {dataset.name} has no rows to analyse.", step.at, hint)
    if not used:
        empty = [variable for variable, n in gaps.items() if n == read]
        if empty:
            cause = f"{listed(empty)} {'is' if len(empty) == 1 else 'are'} missing in every row"
        elif counts["unknown"] == read - counts["incomplete"] > 0:
            cause = f"the class, {name}, is missing in every row"
        else:
            cause = f"each lacks {listed([*gaps, name], last='or')}, or a frequency or weight"
        hint = "Look at the data with PROC PRINT. Text needs $ after its name in INPUT."
        raise ScriptError(
            f"No row of {dataset.name} can be used: {cause}.", step.place_of("VAR"), hint
        )
    if counts["incomplete"]:
        rows = f"{counts['incomplete']:,} of the {read:,} rows of {dataset.name}"
        step.log.warn(
            f"Missing values of {listed(list(gaps))} leave out {rows}.", step.place_of("VAR")
        )
    if counts["unknown"]:
        step.log.record(
            f"{counts['unknown']} observations have no value of {name}, and were not fitted."
        )
    if invalid:
        message = (
            f"A FREQ or WEIGHT that is missing or too small leaves out {plural(invalid, 'row')}."
        )
        step.log.warn(message, step.place_of("FREQ" if roles.masses.frequency else "WEIGHT"))
    step.log.record_read(read, dataset.name)


def check_classes(step: Step, roles: Roles, levels: Sequence[Level]) -> None:
    if len(levels) < 2:
        found = f"only one class, {levels[0].label}" if levels else "no class"
        message = f"{roles.class_name} has {found}, but the analysis needs at least two."
        hint = "Check the CLASS variable, and any WHERE or BY statement."
        raise ScriptError(message, step.place_of("CLASS"), hint)


def _warn_of_lookalikes(step: Step, roles: Roles, levels: Sequence[Level]) -> None:
    """A single letter may well mean something else in the other case."""
    seen: dict[str, str] = {}
    for label in (level.label for level in levels if len(level.label) > 1):
        first = seen.setdefault(label.translate(PASTED).casefold().rstrip(". "), label)
        if first != label:
            step.log.warn(
                f"{first} and {label} are two classes of {roles.class_name}, as in SAS.",
                step.place_of("CLASS"),
                "If they are one, spell them alike, or apply UPCASE in a DATA step.",
            )


def _check_sample(step: Step, roles: Roles, sample: Sample) -> None:
    if sample.pooled.df < 1:
        raise ScriptError(
            f"Every class of {roles.class_name} has just one row, so none has a covariance.",
            step.place_of("CLASS"),
            "CLASS names groups of rows. Does INPUT match the columns of the data?",
        )
    spread = np.abs([*sample.offsets, sample.total.deviation]).max(axis=0)
    extreme = ~(sample.total.sscp.diagonal() < _LARGEST_VARIANCE) | (
        (spread > 0) & (spread < _SMALLEST_SPREAD)
    )
    if extreme.any():
        names = listed([v.name for v, bad in zip(roles.variables, extreme, strict=True) if bad])
        message = f"The values of {names} are too large or too small to be squared."
        raise ScriptError(message, step.place_of("VAR"), "Rescale them in a DATA step.")
    if not sample.total.sscp.diagonal().any():
        names = listed([variable.name for variable in roles.variables])
        raise ScriptError(f"Nothing varies: every row has the same {names}.", step.place_of("VAR"))


def warn_if_singular(step: Step, roles: Roles, whitener: Whitener, owner: str) -> None:
    if whitener.dependent:
        names = listed([roles.variables[j].name for j in whitener.dependent])
        verb = "is" if len(whitener.dependent) == 1 else "are"
        step.log.warn(
            f"The {owner} is singular, with rank {whitener.rank} of {len(roles.variables)}: "
            f"{names} {verb} constant, or fixed by the variables before.",
            step.place_of("VAR"),
            "SAS's quasi-inverse was used. To avoid it, drop such variables or add rows.",
        )
