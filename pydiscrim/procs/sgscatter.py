"""PROC SGSCATTER."""

from pydiscrim.diagnostics import ScriptError
from pydiscrim.output.plot import Axes, Distribution, Layer, Points
from pydiscrim.procs.common.plotting import Canvas, PlotOptions, options_in, show_pairs
from pydiscrim.procs.step import BY_HELP, Procedure, Step
from pydiscrim.syntax.clauses import parse_terms, split_at

MOST_VARIABLES = 12


def run(step: Step, options: PlotOptions) -> None:
    for group in step.groups(step.input(options.data)):
        canvas = Canvas(step, group)
        for statement in step.statements("PLOT"):
            show_pairs(canvas, statement, "SGScatter")
        for statement in step.statements("MATRIX"):
            names, rest = split_at(parse_terms(statement.rest), "/")
            variables, groups = (
                canvas.variables(names),
                canvas.groups(options_in(rest).get("GROUP")),
            )
            if not 2 <= len(variables) <= MOST_VARIABLES:
                raise ScriptError(f"MATRIX takes 2 to {MOST_VARIABLES} variables.", statement.span)
            grid = []
            for y in variables:
                layers: list[Layer] = [
                    Distribution(canvas.numbers(x), groups)
                    if x == y
                    else Points(canvas.numbers(x), canvas.numbers(y), groups)
                    for x in variables
                ]
                grid.append(
                    [
                        Axes(x.caption, y.caption, [layer])
                        for x, layer in zip(variables, layers, strict=True)
                    ]
                )
            canvas.show("SGScatter", grid)


STATEMENTS = {
    "MATRIX": "Every pair of some variables: `x1-x4 / group=`.",
    "PLOT": "Scatter plots: `y*x / group=`.",
    "BY": BY_HELP,
}
PROCEDURE = Procedure(PlotOptions, STATEMENTS, run, ("COMPARE",), draws=True)
