"""Parse one statement with one small Lark grammar, built on first use."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.syntax.statement import MOST_NESTING, QUOTED, Statement, too_deep

START_SYMBOLS = {
    "clause": ["start"],
    "input": ["start"],
    "value": ["start"],
    "expression": ["expression", "assignment", "sum_statement", "condition", "choices", "loop"],
}


# Habits from other languages. A NUL marks where the parser stopped.
_SLIPS = {
    r"\^\0|\0\^": "Write a power as x**2.",
    r"!\0=": "Write ^= or NE for not equal.",
    r"=\0=": "One = compares two values.",
    r"\0else\b": "Put a semicolon before ELSE.",
    r"^\0=": "Leave out the =.",
}


@cache
def parser(grammar: str, **options: Any) -> Lark:
    # The folder is inside an installed package, and beside it in a checkout.
    paths = (Path(__file__).parents[up] / "grammar" / f"{grammar}.lark" for up in (1, 2))
    text = next(filter(Path.exists, paths)).read_text("utf-8")
    return Lark(text, parser="lalr", start=START_SYMBOLS[grammar], **options)


class Builder(Transformer_NonRecursive[Token, Any]):
    """Turns a parse tree into nodes. A subclass has a method for each rule of its grammar."""

    grammar: str

    def __init__(self, statement: Statement) -> None:
        super().__init__(visit_tokens=False)
        self.statement = statement

    def at(self, first: Token, last: Token | None = None) -> Span:
        return self.statement.locate(first.start_pos or 0, (last or first).end_pos or 0)

    def build(self, start: str = "start") -> Any:
        _check_brackets(self.statement)
        try:
            return self.transform(parser(self.grammar).parse(self.statement.text, start))
        except UnexpectedInput as error:
            raise _syntax_error(self.statement, error) from None
        except VisitError as error:
            raise error.orig_exc from None


def _check_brackets(statement: Statement) -> None:
    opened: list[re.Match[str]] = []
    for mark in re.finditer(rf"{QUOTED}|[(\[{{)\]}}]", statement.text):
        if mark[0] in "([{":
            opened.append(mark)
            if len(opened) > MOST_NESTING:
                raise too_deep(statement.locate(*mark.span()))
        elif mark[0] in ")]}":
            if not opened:
                message = f"This {mark[0]} has no opening bracket."
                raise ScriptError(message, statement.locate(*mark.span()))
            opened.pop()
    if opened:
        at = statement.locate(*opened[-1].span())
        raise ScriptError(f"This {opened[-1][0]} is never closed.", at, "Add the closing bracket.")


def _syntax_error(statement: Statement, error: UnexpectedInput) -> ScriptError:
    text = statement.text
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        end = len(text.rstrip())
        hint = "Something is missing before the semicolon."
        return ScriptError("This statement ends too soon.", statement.locate(end, end + 1), hint)
    start = error.pos_in_stream or 0
    found = re.match(r"\w{1,40}|.?", text[start:], re.DOTALL)
    assert found
    # A statement that fails on a later line than it began has usually run into the next one.
    ran_on = "\n" in text[:start].lstrip() or text[:start].rstrip(" \t").endswith("\n")
    marked = f"{text[:start].strip()[-8:]}\0{text[start : start + 8]}"
    cures = (cure for slip, cure in _SLIPS.items() if re.search(slip, marked, re.IGNORECASE))
    return ScriptError(
        f"Syntax error: {found[0]} was not expected here.",
        statement.locate(start, start + found.end()),
        next(cures, "Is a semicolon missing at the end of the line before?" * ran_on),
    )
