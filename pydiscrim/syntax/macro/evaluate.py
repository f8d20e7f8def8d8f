"""%EVAL and %SYSEVALF: arithmetic and comparisons, over operands that may be any text."""

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydiscrim.diagnostics import ScriptError
from pydiscrim.syntax.macro.quoting import unmask

Operand = int | float | str

_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|(?<![\w.])[\d.]+e[-+]\d+"""
    r"|(\*\*|[<>^~¬]=|[-+*/()<>=&|^~¬]|(?<![\w\U000f0000-\U000f00ff])"
    r"(?:and|or|not|eq|ne|lt|le|gt|ge)(?!\w))",
    re.IGNORECASE,
)
_COMPARISONS = {
    **dict.fromkeys(("=", "EQ"), operator.eq),
    **dict.fromkeys(("^=", "~=", "¬=", "NE"), operator.ne),
    **dict.fromkeys(("<", "LT"), operator.lt),
    **dict.fromkeys(("<=", "LE"), operator.le),
    **dict.fromkeys((">", "GT"), operator.gt),
    **dict.fromkeys((">=", "GE"), operator.ge),
}
_ARITHMETIC: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    **dict.fromkeys(("|", "OR"), (1, lambda a, b: int(bool(a or b)))),
    **dict.fromkeys(("&", "AND"), (2, lambda a, b: int(bool(a and b)))),
    "+": (4, operator.add),
    "-": (4, operator.sub),
    "*": (5, operator.mul),
    "/": (5, operator.truediv),
    "**": (7, math.pow),
}
_NEGATIONS = ("NOT", "^", "~", "¬")
_COMPARISON_LEVEL, _SIGN_LEVEL = 3, 6


class _Evaluation:
    def __init__(self, text: str, *, whole: bool) -> None:
        self._text, self._whole = unmask(text).strip(), whole
        # Operators, and operands in one-element lists; last first, so that reading pops.
        self._tokens: list[str | list[str]] = []
        start = 0
        for match in [*(m for m in _TOKEN.finditer(text) if m[1]), None]:
            if operand := text[start : match.start() if match else None].strip():
                self._tokens.append([unmask(operand)])
            if match:
                self._tokens.append(match[1].upper())
                start = match.end()
        self._tokens.reverse()

    def result(self) -> float:
        try:
            value = self._expression(1)
        except (ArithmeticError, ValueError):
            raise self._error("divides by zero, or overflows") from None
        if self._tokens:
            raise self._error("is not a complete expression")
        return self._number(value)

    def _expression(self, level: int) -> Operand:
        left = self._operand()
        while self._tokens and isinstance(symbol := self._tokens[-1], str):
            if symbol in _COMPARISONS and level <= _COMPARISON_LEVEL:
                self._tokens.pop()
                right = self._expression(_COMPARISON_LEVEL + 1)
                as_text = isinstance(left, str) or isinstance(right, str)
                pair: Any = (str(left), str(right)) if as_text else (left, right)
                left = int(_COMPARISONS[symbol](*pair))
            elif symbol in _ARITHMETIC and level <= _ARITHMETIC[symbol][0]:
                self._tokens.pop()
                own, apply = _ARITHMETIC[symbol]
                left = apply(self._number(left), self._number(self._expression(own + 1)))
                left = int(left) if self._whole else left
            else:
                break
        return left

    def _operand(self) -> Operand:
        token = self._tokens[-1] if self._tokens else ""
        if isinstance(token, list):
            self._tokens.pop()
            if re.fullmatch(r"[0-9]{1,18}", token[0].strip()):
                return int(token[0])
            decimal = re.fullmatch(
                r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", token[0].strip()
            )
            return float(token[0]) if decimal and not self._whole else token[0].strip()
        if token not in ("(", "+", "-", *_NEGATIONS):
            return ""  # An operand may be empty: `&n ne`.
        self._tokens.pop()
        if token == "(":
            value = self._expression(1)
            if not self._tokens or self._tokens.pop() != ")":
                raise self._error("lacks a closing bracket")
            return value
        if token in _NEGATIONS:
            return int(not self._number(self._expression(_SIGN_LEVEL)))
        return self._number(self._expression(_SIGN_LEVEL)) * (-1 if token == "-" else 1)

    def _number(self, value: Operand) -> float:
        if isinstance(value, str):
            hint = "For decimals, use %SYSEVALF." if re.search(r"\d\.|\.\d", value) else ""
            kind = "whole number" if self._whole else "number"
            raise self._error(f"needs a {kind}, but has {value or 'nothing'}", hint)
        if not abs(value) < 1e308:
            raise self._error("overflows")
        return value

    def _error(self, problem: str, hint: str = "") -> ScriptError:
        return ScriptError(f"The macro expression ({self._text[:80]}) {problem}.", None, hint)


@lru_cache(1024)
def evaluate(text: str) -> int:
    return int(_Evaluation(text, whole=True).result())


def evaluate_decimal(text: str) -> float:
    return float(_Evaluation(text, whole=False).result())
