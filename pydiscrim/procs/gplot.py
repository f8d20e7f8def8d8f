"""PROC GPLOT and PROC PLOT."""

from pydiscrim.procs.common.plotting import Canvas, PlotOptions, show_pairs
from pydiscrim.procs.step import BY_HELP, Procedure, Step


def run(step: Step, options: PlotOptions) -> None:
    for group in step.groups(step.input(options.data)):
        canvas = Canvas(step, group)
        for statement in step.statements("PLOT"):
            show_pairs(canvas, statement, "Plot")


STATEMENTS = {"PLOT": "Scatter plots: `y*x=group`, with `/ overlay` in one picture.", "BY": BY_HELP}
PROCEDURE = Procedure(PlotOptions, STATEMENTS, run, ("PLOT2", "BUBBLE", "NOTE"), draws=True)
