"""The tables that open each analysis: its counts, the rows read and the class levels."""

from collections.abc import Sequence

from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Best, Fixed
from pydiscrim.output.table import Column, Table
from pydiscrim.procs.common.calibration import Calibration
from pydiscrim.procs.common.columns import D9, Classes
from pydiscrim.procs.step import Step
from pydiscrim.stats.moments import Array

Pairs = Sequence[tuple[str, float]]


def pairs_table(name: str, halves: Sequence[Pairs], width: int, title: str = "") -> Table:
    height, filled = max(map(len, halves)), []
    for number, half in enumerate(halves, 1):
        labels, values = zip(*half, *[("", BLANK)] * (height - len(half)), strict=True)
        suffix = str(number) if len(halves) > 1 else ""
        filled.append(Column(f"Label{suffix}", "", width=width).of(labels))
        filled.append(Column(f"Value{suffix}" if suffix else "N", "", Best(12)).of(values))
    return Table.of(name, [title] if title else [], filled, gap=10, style="pairs")


def rows_table(read: int, used: int, more: Pairs = (), title: str = "") -> Table:
    counts = [("Number of Observations Read", read), ("Number of Observations Used", used), *more]
    return pairs_table("TestNObs" if title else "NObs", [counts], 42, title)


def is_old_release(step: Step) -> bool:
    return step.session.settings.sas_release == "9.1"


def size_label(step: Step) -> str:
    return "Observations" if is_old_release(step) else "Total Sample Size"


def counts_table(step: Step, calibration: Calibration) -> Table:
    sample = calibration.sample
    sizes = [
        (size_label(step), sample.size),
        ("Variables", sample.dimension),
        ("Classes", len(sample.classes)),
    ]
    freedom = [
        ("DF Total", sample.size - 1),
        ("DF Within Classes", sample.pooled.df),
        ("DF Between Classes", sample.between.df),
    ]
    return pairs_table("Counts", [sizes, freedom], 26)


def classes_of(step: Step, calibration: Calibration) -> Classes:
    return Classes.of(step.session, calibration.roles.grouping.variable, calibration.labels)


def show_opening(
    step: Step, calibration: Calibration, counts: Table, priors: Array | None = None
) -> None:
    roles, _, sample, rows, _ = calibration
    step.ods.show(counts)
    if rows and not is_old_release(step):
        sums: list[tuple[str, float]] = []
        if roles.masses.frequency:
            sums += [
                ("Sum of Frequencies Read", rows["frequency"]),
                ("Sum of Frequencies Used", sample.size),
            ]
        if roles.masses.weight:
            sums += [
                ("Sum of Weights Read", rows["weight"]),
                ("Sum of Weights Used", sample.weights.sum()),
            ]
        step.ods.show(rows_table(rows["read"], rows["used"], sums))

    classes = classes_of(step, calibration)
    columns = [
        classes.stub_column().of(classes.labels),
        Column("VariableName", "Variable Name").of(classes.names),
        Column("Frequency", "Frequency", Fixed(9)).of(sample.sizes),
        Column("Weight", "Weight", D9).of(sample.weights),
        Column("Proportion", "Proportion", Fixed(10, 6)).of(sample.sizes / sample.size),
    ]
    if priors is not None:
        columns.append(Column("Priors", "Prior Probability", Fixed(11, 6)).of(priors))
    step.ods.show(Table.of("Levels", ["Class Level Information"], columns))
