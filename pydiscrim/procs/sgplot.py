"""PROC SGPLOT."""

from pydiscrim.output.plot import Axes, Distribution, Ellipses, Layer, Points
from pydiscrim.procs.common.plotting import Canvas, PlotOptions, options_in
from pydiscrim.procs.step import BY_HELP, Procedure, Step
from pydiscrim.syntax.clauses import parse_terms

_DRAWN = {
    "SCATTER": "Points: `x= y= / group= datalabel=`.",
    "SERIES": "Lines: `x= y= / group=`.",
    "ELLIPSE": "Ellipses: `x= y= / group= alpha= type=`.",
    "HISTOGRAM": "Bars: `variable / group=`.",
    "DENSITY": "Kernel density curves: `variable / group=`.",
}


def run(step: Step, options: PlotOptions) -> None:
    for group in step.groups(step.input(options.data)):
        canvas, layers, captions = Canvas(step, group), list[Layer](), dict[str, str]()
        for keyword, statement in step.in_order:
            terms = parse_terms(statement.rest) if keyword in (*_DRAWN, "XAXIS", "YAXIS") else []
            given = options_in(terms)
            if keyword in ("XAXIS", "YAXIS") and "LABEL" in given:
                captions[keyword] = given["LABEL"].text
            if keyword not in _DRAWN:
                continue
            groups = canvas.groups(given.get("GROUP"))
            if keyword in ("HISTOGRAM", "DENSITY"):
                x = canvas.named(dict(zip("X", terms, strict=False)), "X", statement.span)[0]
                layers.append(Distribution(canvas.numbers(x), groups, keyword == "DENSITY"))
                captions = {"XAXIS": x.caption, "YAXIS": "Density"} | captions
                continue
            x, y = (canvas.named(given, key, statement.span)[0] for key in "XY")
            captions = {"XAXIS": x.caption, "YAXIS": y.caption} | captions
            place = (canvas.numbers(x), canvas.numbers(y), groups)
            if keyword == "ELLIPSE":
                alpha = given["ALPHA"].number() if "ALPHA" in given else 0.05
                layers.append(
                    Ellipses(*place, 1 - alpha, "TYPE" in given and given["TYPE"].key == "MEAN")
                )
            else:
                named = given.get("DATALABEL") or given.get("MARKERCHAR")
                labels = canvas.labels(canvas.variables([named])[0]) if named else ()
                layers.append(Points(*place, joined=keyword == "SERIES", labels=labels))
        if layers:
            canvas.show("SGPlot", [[Axes(captions["XAXIS"], captions["YAXIS"], layers)]])


STATEMENTS = _DRAWN | {"XAXIS": "`label=`.", "YAXIS": "`label=`.", "BY": BY_HELP}
_PASSED_OVER = """
    KEYLEGEND REFLINE INSET STYLEATTRS LINEPARM VECTOR REG LOESS TEXT BAND VBOX HBOX VBAR HBAR
""".split()
PROCEDURE = Procedure(PlotOptions, STATEMENTS, run, _PASSED_OVER, draws=True)
