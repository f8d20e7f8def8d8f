"""How a function is declared. The functions themselves are in `numeric` and `character`."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from pydiscrim.data.formats import Formats
from pydiscrim.diagnostics import Log, ScriptError, Span, did_you_mean
from pydiscrim.syntax.macro.symbols import Symbols

SAME_LENGTH = -1  # As the first argument.
DEFAULT_LENGTH = 200


class Environment(NamedTuple):
    """What a function may ask of the run."""

    formats: Formats
    symbols: Symbols
    log: Log
    started: datetime
    dataset_exists: Callable[[str], bool]
    option: Callable[[str], str]


class Function(NamedTuple):
    """`parameters` has a letter for each: `n` a number, `t` text with its trailing blanks,
    `s` text without them, `a` either type. Those after `|` are optional, and `*` repeats the last.
    """

    call: Callable[..., Any]
    parameters: str
    length: int = 0  # Of the result; 0 for a number.
    needs: str = ""  # "environment" or "stream", which is then passed first.

    def kinds(self, count: int, name: str, at: Span) -> str:
        required, _, optional = self.parameters.rstrip("*").partition("|")
        letters = required + optional
        if count < len(required) or (count > len(letters) and "*" not in self.parameters):
            problem = "few" if count < len(required) else "many"
            raise ScriptError(f"Function {name} was given too {problem} arguments.", at)
        return letters.ljust(count, letters[-1:] or " ")[:count]


def all_functions() -> dict[str, Function]:
    from pydiscrim.expressions import calendar, character, numeric, random

    return numeric.FUNCTIONS | character.FUNCTIONS | calendar.FUNCTIONS | random.FUNCTIONS


def find_function(name: str, at: Span) -> Function:
    functions = all_functions()
    if name.upper() == "SYSTEM":
        raise ScriptError("SYSTEM was refused: a script cannot run shell commands.", at)
    if name.upper() not in functions:
        near = did_you_mean("LOG" if name.upper() == "LN" else name, functions)
        hint = near or "If it is an array, it needs an ARRAY statement."
        raise ScriptError(f"pydiscrim has no function {name.upper()}.", at, hint)
    return functions[name.upper()]
