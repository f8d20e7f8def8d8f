"""What STEPDISC shows of each step, and its summary."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Fixed
from pydiscrim.diagnostics import listed
from pydiscrim.output.plot import Axes, Plot, Points
from pydiscrim.output.table import F_VALUE, P_VALUE, Column, Table, Text
from pydiscrim.procs.common.calibration import Calibration
from pydiscrim.procs.common.columns import variable_stubs
from pydiscrim.procs.common.opening import pairs_table, size_label
from pydiscrim.procs.common.separation import test_columns
from pydiscrim.procs.step import Step
from pydiscrim.stats import stepwise
from pydiscrim.stats.stepwise import Candidates, Fit, Plan

_NAMES = {
    "STEPWISE": "Stepwise Selection",
    "FORWARD": "Forward Selection",
    "BACKWARD": "Backward Elimination",
}
_R_SQUARE = Fixed(8, 4)
_SUMMARY = (
    Column("PartialRSquare", "Partial R-Square", _R_SQUARE),
    Column("FValue", "F Value", F_VALUE),
    Column("ProbF", "Pr > F", P_VALUE),
    Column("WilksLambda", "Wilks' Lambda", Fixed(10, 8)),
    Column("ProbWilksLambda", "Pr < Lambda", P_VALUE),
    Column("ASCC", "Average Squared Canonical Correlation", Fixed(11, 8)),
    Column("ProbASCC", "Pr > ASCC", P_VALUE),
)


def _message(text: str) -> Text:
    return Text("Messages", [text], width=72)


class Report:
    def __init__(self, step: Step, calibration: Calibration, plan: Plan, method: str) -> None:
        self._step, self._ods, self._plan, self._method = step, step.ods, plan, method
        self._sample, self._variables = calibration.sample, calibration.roles.variables
        self._number = 0
        self._moves: list[tuple[int, bool, int]] = []  # Variable, whether it entered, model size.
        self._figures: list[Sequence[float]] = []

    def counts_table(self) -> Table:
        plan, sample = self._plan, self._sample
        sizes = [(size_label(self._step), sample.size), ("Class Levels", len(sample.classes))]
        settings = [
            ("Variable(s) in the Analysis", sample.dimension),
            ("Variable(s) Will Be Included", plan.include),
            ("Significance Level to Enter", plan.entry_level if plan.enters else None),
            ("Significance Level to Stay", plan.stay_level if plan.removes else None),
            ("Partial R-Square to Enter", plan.entry_r_square if plan.enters else None),
            ("Partial R-Square to Stay", plan.stay_r_square if plan.removes else None),
        ]
        given = [(label, value) for label, value in settings if value is not None]
        return pairs_table(
            "Counts", [sizes, given], 48, f"The Method for Selecting Variables is {self._method}"
        )

    def warn_of_redundant(self, model: Sequence[int]) -> None:
        asked = self._variables[: max(self._plan.include, self._plan.start)]
        if names := [variable.name for j, variable in enumerate(asked) if j not in model]:
            self._step.log.warn(
                f"The first model leaves out {listed(names)}.",
                self._step.place_of("VAR"),
                "Each is constant, or fixed by the variables before it.",
            )

    def add(self, selection: stepwise.Step, *, shown: bool) -> None:
        removal, entry, moved, model, fit = selection
        self._number += 1
        name = ""
        if moved is not None and (tested := entry or removal):
            name = self._variables[tested.variables[moved]].name
            self._moves.append((tested.variables[moved], entry is not None, len(model)))
            after = [BLANK] * 4
            if fit:
                after = [
                    fit.wilks.value,
                    fit.wilks.test.p_value,
                    fit.average_squared_correlation,
                    fit.pillai.test.p_value,
                ]
            self._figures.append(
                [tested.r_square[moved], tested.f[moved], tested.p_value[moved], *after]
            )
        if not shown:
            return
        self._ods.new_page([f"{_NAMES[self._method]}: Step {self._number}"])
        for candidates, noun, verb in (
            (removal, "Removal", "removed"),
            (entry, "Entry", "entered"),
        ):
            if candidates:
                moves = name and candidates is (entry or removal)
                verdict = (
                    f"Variable {name} will be {verb}." if moves else f"No variables can be {verb}."
                )
                self._ods.show(self._candidates(candidates, noun), _message(verdict))
        if fit:
            self._ods.show(self._model(model), _multivariate(fit))
        else:
            self._ods.show(_message("No further steps are possible."))

    def _candidates(self, tested: Candidates, noun: str) -> Table:
        columns = [
            *variable_stubs([self._variables[j] for j in tested.variables.tolist()]),
            Column("RSquare", "Partial R-Square" if tested.partial else "R-Square", _R_SQUARE).of(
                tested.r_square
            ),
            Column("FValue", "F Value", F_VALUE).of(tested.f),
            Column("ProbF", "Pr > F", P_VALUE).of(tested.p_value),
        ]
        if noun == "Entry":
            columns.append(Column("Tolerance", "Tolerance", Fixed(9, 4)).of(tested.tolerance))
        return Table.of(
            "Steps",
            [f"Statistics for {noun}, DF = {tested.df[0]:.0f}, {tested.df[1]:.0f}"],
            columns,
        )

    def _model(self, model: Sequence[int]) -> Text:
        if len(model) == len(self._variables):
            return _message("All variables have been entered.")
        listed_ones, title = model, "Variable(s) That Have Been Entered"
        if self._method == "BACKWARD":
            listed_ones = sorted(set(range(len(self._variables))) - set(model))
            title = "Variable(s) That Have Been Removed"
        return Text("Variables", [" ".join(self._variables[j].name for j in listed_ones)], title)

    def show_summary(self) -> None:
        if not self._moves:
            self._step.log.record("No variable was entered or removed.")
            return
        variables = [self._variables[j] for j, _, _ in self._moves]
        entered = [entered for _, entered, _ in self._moves]
        steps, figures = np.arange(1.0, len(variables) + 1), np.array(self._figures)
        names = list(zip(variables, entered, strict=True))
        columns = [
            Column("Step", "Step", Fixed(5), role="stub").of(steps),
            Column("Number", "Number In", Fixed(6), role="stub").of(
                size for _, _, size in self._moves
            ),
            *[Column("Entered", "Entered", role="stub").of(v.name * came for v, came in names)]
            * self._plan.enters,
            *[
                Column("Removed", "Removed", role="stub").of(
                    v.name * (not came) for v, came in names
                )
            ]
            * self._plan.removes,
            *(
                (label._replace(role="value"), variable, texts)
                for label, variable, texts in variable_stubs(variables)[1:]
            ),
            *(column.of(values) for column, values in zip(_SUMMARY, figures.T, strict=True)),
        ]
        self._ods.new_page()
        self._ods.show(Table.of("Summary", [f"{_NAMES[self._method]} Summary"], columns))
        if self._ods.wants_plots:
            labels = [f"{'+' if came else '−'} {v.name}" for v, came in names]
            path = Points(steps, np.nan_to_num(figures[:, 3], nan=1), joined=True, labels=labels)
            self._ods.show(
                Plot(
                    "SelectionPath",
                    f"{_NAMES[self._method]} path",
                    [[Axes("Step", "Wilks' lambda", [path])]],
                )
            )


def _multivariate(fit: Fit) -> Table:
    names = ["Wilks' Lambda", "Pillai's Trace", "Average Squared Canonical Correlation"]
    values = [fit.wilks.value, fit.pillai.value, fit.average_squared_correlation]
    columns = [
        Column("Statistic", "Statistic", role="stub").of(names),
        Column("Value", "Value", Fixed(12, 6)).of(values),
        *test_columns([fit.wilks.test, fit.pillai.test, None], BLANK),
    ]
    return Table.of("Multivariate", ["Multivariate Statistics"], columns)
