"""PROC FORMAT."""

import re

from pydiscrim.data.dataset import Value
from pydiscrim.data.formats import ValueLabels, ValueRange
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.compiler import constant_number
from pydiscrim.procs.step import Procedure, Step
from pydiscrim.syntax.expressions import Constant
from pydiscrim.syntax.options import Options
from pydiscrim.syntax.statement import Statement
from pydiscrim.syntax.values import Bound, parse_entries

_NAME = re.compile(r"\s*(\$?)\s*([A-Za-z_](?:\w*[A-Za-z_])?)(?![\w.])\s*(?:\(([^)]*)\))?", re.ASCII)


class FormatOptions(Options):
    not_shown = ("FMTLIB", "PAGE", "CNTLOUT")
    no_effect = ("LIBRARY", "LIB", "NOREPLACE")


def run(step: Step, _: FormatOptions) -> None:
    formats = step.session.formats
    for keyword, statement in step.in_order:
        if keyword == "VALUE":
            formats.defined.update([_definition(statement.rest, reads=False)])
        elif keyword == "INVALUE":
            formats.informats.update([_definition(statement.rest, reads=True)])


def _definition(statement: Statement, *, reads: bool) -> tuple[str, ValueLabels]:
    name = _NAME.match(statement.text)
    if not name:
        hint = "The name has no period here, and cannot end in a digit."
        raise ScriptError("This is not the name of a format.", statement.word_span, hint)
    if "MULTILABEL" in (name[3] or "").upper():
        raise ScriptError("MULTILABEL formats are not supported.", statement.locate(*name.span(3)))
    ranges, other = [], None
    for intervals, label in parse_entries(statement.part(name.end())):
        for low, high, low_open, high_open in intervals:
            if not low.quoted and low.text.upper() == "OTHER":
                other = label
                continue
            is_text = bool(name[1]) or (reads and (low.quoted or low.text.isalpha()))
            ends = (_value(end, is_text=is_text) for end in (low, high))
            ranges.append(ValueRange(next(ends), next(ends), low_open, high_open, label))
    return (name[1] + name[2]).upper(), ValueLabels(ranges, other)


def _value(bound: Bound, *, is_text: bool) -> Value | None:
    if not bound.quoted and bound.text.upper() in ("LOW", "HIGH"):
        return None
    if is_text:
        return bound.text.rstrip(" ")
    try:
        return constant_number(Constant(bound.text, bound.suffix or "NUMBER", bound.span))
    except ScriptError as error:
        error.hint = "A format for text needs $ before its name."
        raise


STATEMENTS = {
    "VALUE": "Define a format: `value grade 0-<60='fail' 60-high='pass' other='?';`",
    "INVALUE": "Define an informat, in the same way.",
}
PROCEDURE = Procedure(FormatOptions, STATEMENTS, run, ("PICTURE", "SELECT", "EXCLUDE"))
