"""PROC STEPDISC: forward, backward and stepwise selection of variables."""

from typing import Literal

from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.analysis import for_each_group
from pydiscrim.procs.common.calibration import Roles
from pydiscrim.procs.common.descriptive import show_descriptive
from pydiscrim.procs.common.opening import show_opening
from pydiscrim.procs.common.options import STATEMENTS, DescriptiveOptions
from pydiscrim.procs.common.special import read_calibration
from pydiscrim.procs.step import Group, Procedure, Step
from pydiscrim.procs.stepdisc.tables import Report
from pydiscrim.stats.stepwise import Plan, select
from pydiscrim.syntax.options import PROBABILITY, flag, option

DEFAULT_LEVEL = 0.15


class StepdiscOptions(DescriptiveOptions):
    method: Literal["STEPWISE", "FORWARD", "BACKWARD"] = option(
        "STEPWISE",
        "How variables are chosen.",
        synonyms={"SW": "STEPWISE", "FW": "FORWARD", "BW": "BACKWARD"},
    )
    stepwise: bool = flag("As METHOD=STEPWISE.", "sw")
    forward: bool = flag("As METHOD=FORWARD.", "fw")
    backward: bool = flag("As METHOD=BACKWARD.", "bw")
    slentry: float | None = option(
        None, "Significance level to enter: SLSTAY=, or 0.15.", "sle", between=PROBABILITY
    )
    slstay: float | None = option(
        None, "Significance level to stay: SLENTRY=, or 0.15.", "sls", between=PROBABILITY
    )
    pr2entry: float | None = option(
        None, "Partial R² needed to enter.", "pr2e", between=PROBABILITY
    )
    pr2stay: float | None = option(None, "Partial R² needed to stay.", "pr2s", between=PROBABILITY)
    include: int = option(0, "Keep this many of the first variables in every model.")
    start: int | None = option(
        None, "Begin with this many of the first variables: none, or all for BACKWARD."
    )
    stop: int | None = option(None, "End FORWARD or BACKWARD selection at this many variables.")
    maxstep: int | None = option(None, "The most steps; by default twice the number of variables.")
    maxmacro: int = option(100, "The most BY groups that get a macro variable `_StdVar`n.")
    short: bool = flag("Show the first page and the summary only.")

    def plan(self, p: int) -> Plan:
        self.method = "FORWARD" if self.forward else "BACKWARD" if self.backward else self.method
        if self.method == "STEPWISE":
            self.forbid(
                ["stop"], "does not apply to stepwise selection", "use METHOD=FORWARD or BACKWARD"
            )
        for name in ("include", "start", "stop"):
            if (getattr(self, name) or 0) > p:
                message = (
                    f"{name.upper()}= cannot be more than the number of variables, which is {p}."
                )
                raise ScriptError(message, self.given[name])
        # One level alone sets both. A partial R² alone takes the place of the levels.
        by_r_square = self.pr2entry is not None or self.pr2stay is not None
        entry, stay = _both(self.slentry, self.slstay, None if by_r_square else DEFAULT_LEVEL)
        return Plan(
            self.method != "BACKWARD",
            self.method != "FORWARD",
            entry,
            stay,
            *_both(self.pr2entry, self.pr2stay, None),
            self.include,
            p * (self.method == "BACKWARD") if self.start is None else self.start,
            self.stop,
            2 * p if self.maxstep is None else self.maxstep,
            self.singular,
        )


def _both(
    entry: float | None, stay: float | None, default: float | None
) -> tuple[float | None, float | None]:
    given: list[float | None] = [value for value in (entry, stay) if value is not None] or [default]
    return given[0], given[-1]


def run(step: Step, options: StepdiscOptions) -> None:
    symbols, chosen = step.session.symbols, list[str]()
    symbols.set("_StdVar", "", 0)
    dataset = step.input(options.data)
    roles = Roles.of(step, dataset)
    plan = options.plan(len(roles.variables))

    def analyse(group: Group) -> None:
        calibration = read_calibration(step, roles, group.dataset)
        model, steps = select(calibration.sample, plan)
        report = Report(step, calibration, plan, options.method)
        show_opening(step, calibration, report.counts_table())
        show_descriptive(step, options, calibration)
        report.warn_of_redundant(model)
        for selection in steps:
            report.add(selection, shown=not options.short)
            model = selection.model
        report.show_summary()
        chosen.append(" ".join(_written(calibration.roles.variables[j].name) for j in model))

    for_each_group(step, dataset, analyse)
    symbols.set("_StdVar", chosen[0], 0)
    symbols.set("_StdNumBys", str(len(chosen)), 0)
    for number, names in enumerate(chosen[: options.maxmacro], 1):
        symbols.set(f"_StdVar{number}", names, 0)


def _written(name: str) -> str:
    return name if name.isidentifier() else "'{}'n".format(name.replace("'", "''"))


PROCEDURE = Procedure(StepdiscOptions, STATEMENTS, run)
