"""The macro functions. Those with a DATA step twin call it, so that each rule is written once."""

import math
import re
from collections.abc import Callable
from typing import Protocol

from pydiscrim.diagnostics import ScriptError, Source, Span
from pydiscrim.syntax.macro.evaluate import evaluate, evaluate_decimal
from pydiscrim.syntax.macro.quoting import mask, unmask
from pydiscrim.syntax.macro.symbols import Symbols


class Host(Protocol):
    """What the macro language needs from the rest of a run."""

    def include(self, names: str, at: Span) -> list[Source]: ...

    def call_function(self, name: str, arguments: list[str], format: str, at: Span) -> str: ...


_TWINS = {"SCAN", "SUBSTR", "INDEX", "VERIFY", "UPCASE", "LOWCASE", "TRIM", "LEFT"}
_CONVERSIONS: dict[str, Callable[[float], float]] = {
    "": float,
    "BOOLEAN": bool,
    "CEIL": math.ceil,
    "FLOOR": math.floor,
    "INTEGER": math.trunc,
    "INT": math.trunc,
}


def apply(name: str, arguments: list[str], symbols: Symbols, host: Host, at: Span) -> str | None:
    """The function's result, or None if there is no function of that name."""
    whole = ",".join(arguments)
    match name:
        case "STR" | "QUOTE" | "BQUOTE":
            return mask(whole)
        case "NRSTR" | "NRQUOTE" | "NRBQUOTE":
            return mask(whole, triggers=True)
        case "SUPERQ":
            return mask(symbols.get(whole.strip()) or "", triggers=True)
        case "UNQUOTE":
            return unmask(whole)
        case "LENGTH":
            return str(len(whole.strip()))
        case "CMPRES":
            return " ".join(unmask(whole).split())
        case "DATATYP":
            is_number = re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", unmask(whole))
            return "NUMERIC" if is_number else "CHAR"
        case "SYMEXIST":
            return str(int(symbols.get(whole.strip()) is not None))
        case "EVAL":
            return str(evaluate(whole))
        case "SYSEVALF":
            conversion = _CONVERSIONS.get("".join(arguments[1:]).strip().upper())
            if not conversion:
                raise ScriptError("%SYSEVALF converts to BOOLEAN, CEIL, FLOOR or INTEGER.")
            return f"{conversion(evaluate_decimal(arguments[0])):.15g}".upper()
        case "SYSFUNC":
            call = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", arguments[0], re.DOTALL)
            if not call:
                raise ScriptError("%SYSFUNC needs a function call, such as %SYSFUNC(SQRT(2)).")
            return host.call_function(call[1], _split(call[2]), "".join(arguments[1:]).strip(), at)
    if name in _TWINS:
        several = name in ("SCAN", "SUBSTR", "INDEX", "VERIFY")
        parts = [part.strip() for part in (arguments if several else [whole])]
        return host.call_function(name, parts, "", at).strip(" ")
    if name.startswith("Q") and name[1:] in {*_TWINS, "SYSFUNC", "CMPRES"}:
        return mask(apply(name[1:], arguments, symbols, host, at) or "", triggers=True)
    return None


def _split(text: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"""'[^']*'|"[^"]*"|[(),]""", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and not depth:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]
