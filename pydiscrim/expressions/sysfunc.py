"""Call a function from the macro language, where every argument and result is text."""

from typing import Any

from pydiscrim.data.informats import read_number
from pydiscrim.diagnostics import Span
from pydiscrim.expressions.catalog import Environment, find_function
from pydiscrim.expressions.character import put_by_name
from pydiscrim.expressions.compiler import constant_number
from pydiscrim.expressions.random import Stream
from pydiscrim.syntax.expressions import Constant
from pydiscrim.syntax.macro.evaluate import evaluate_decimal
from pydiscrim.syntax.macro.quoting import unmask
from pydiscrim.syntax.statement import unquote


def call_with_text(name: str, texts: list[str], format: str, run: Environment, at: Span) -> str:
    function = find_function(name, at)
    texts = texts if function.parameters else [text for text in texts if text]
    kinds = function.kinds(len(texts), name.upper(), at)
    arguments = [_argument(kind, text, at) for kind, text in zip(kinds, texts, strict=True)]
    context = (
        [run if function.needs == "environment" else Stream(run.log)] if function.needs else []
    )
    result = function.call(*context, *arguments)
    if format:
        return put_by_name(run, result, format)
    return result if isinstance(result, str) else f"{result:.15g}".upper().replace("NAN", ".")


def _argument(kind: str, text: str, at: Span) -> Any:
    if kind in "ts":
        return unmask(text)
    try:
        return read_number(unmask(text)) if text or kind == "n" else text
    except ValueError:
        if kind == "a":
            return unmask(text)
    if text[0] in "'\"" and (literal := unquote(text))[1] in ("D", "T", "DT"):
        return constant_number(Constant(*literal, at))
    return evaluate_decimal(text)
