"""PROC FORMAT."""

import re

from pydiscrim.data.dataset import FormatName, Value, Variable
from pydiscrim.data.formats import LONGEST_TEXT, ValueLabels, ValueRange
from pydiscrim.data.numbers import Format
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.compiler import constant_number
from pydiscrim.procs.step import Procedure, Step
from pydiscrim.syntax.clauses import parse_terms
from pydiscrim.syntax.expressions import Constant
from pydiscrim.syntax.options import Options, flag, option
from pydiscrim.syntax.statement import Statement
from pydiscrim.syntax.values import Bound, parse_entries

_NAME = re.compile(r"\s*(\$?)\s*([A-Za-z_](?:\w*[A-Za-z_])?)(?![\w.])\s*(?:\(([^)]*)\))?", re.ASCII)


class FormatOptions(Options):
    not_shown = ("FMTLIB", "PAGE", "CNTLOUT")
    no_effect = ("LIBRARY", "LIB", "NOREPLACE")


class ValueOptions(Options):
    default: int = option(0, "The width.", between=(1, LONGEST_TEXT))
    fuzz: float = option(1e-12, "How near a number must be to a single value.")
    upcase: bool = flag("Read text in upper case.")
    no_effect = ("JUST", "MIN", "MAX", "NOTSORTED")


def run(step: Step, _: FormatOptions) -> None:
    formats = step.session.formats
    for keyword, statement in step.in_order:
        if keyword == "VALUE":
            formats.defined.update([_definition(step, statement.rest, reads=False)])
        elif keyword == "INVALUE":
            formats.informats.update([_definition(step, statement.rest, reads=True)])


def _definition(step: Step, statement: Statement, *, reads: bool) -> tuple[str, ValueLabels]:
    name = _NAME.match(statement.text)
    if not name:
        hint = "The name has no period here, and cannot end in a digit."
        raise ScriptError("This is not the name of a format.", statement.word_span, hint)
    terms = parse_terms(statement.part(*name.span(3))) if name[3] else []
    options = ValueOptions.bind(terms, "VALUE", step.log)
    ranges, other = [], None
    for intervals, written in parse_entries(statement.part(name.end())):
        label = _label(step, written, Variable("The value", len(name[1])), reads=reads)
        for low, high, low_open, high_open in intervals:
            if not low.quoted and low.text.upper() == "OTHER":
                other = label
                continue
            is_text = bool(name[1]) or (reads and (low.quoted or low.text.isalpha()))
            first, last = (_value(end, is_text=is_text) for end in (low, high))
            if isinstance(first, float) and first == last:
                first, last = first - options.fuzz, first + options.fuzz
            ranges.append(ValueRange(first, last, low_open, high_open, label))
    return (name[1] + name[2]).upper(), ValueLabels(ranges, other, options.default, options.upcase)


def _label(step: Step, written: Bound, like: Variable, *, reads: bool) -> str | Format:
    """Text, or another format in brackets."""
    inner = None if written.quoted else re.fullmatch(r"(?:\[|\(\|)(.*?)(?:\]|\|\))", written.text)
    if not inner:
        return written.text
    name = FormatName.parse(inner[1].strip())
    if not name or (reads and name.name not in ("", "BEST", "$")):
        raise ScriptError(f"{written.text} cannot be used as a label.", written.span)
    return "_SAME_" if reads else step.session.formats.require(name, like, written.span)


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
