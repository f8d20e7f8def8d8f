"""Compile an expression to Python source.

No text of the script enters that source: a variable becomes a numbered slot, and every
constant and function goes into `namespace` under a numbered name.
"""

import math
import re
from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from pydiscrim.data import dates, informats
from pydiscrim.data.dataset import FormatName, Variable
from pydiscrim.data.formats import LONGEST_TEXT
from pydiscrim.data.missing import MISSING, sort_key
from pydiscrim.data.numbers import Best
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.catalog import SAME_LENGTH, Environment, find_function
from pydiscrim.expressions.operators import RUNTIME
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.expressions import Call, Chain, Constant, Membership, Node, OfList
from pydiscrim.syntax.lists import check_size
from pydiscrim.text import width

_COMPARISONS = {"=": "eq", "^=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_PYTHON = {"=": "==", "^=": "!="}
# Against a number, NaN already behaves as SAS's smallest value once these are turned round.
_TURNED = {"<": ">=", "<=": ">"}


class Code(NamedTuple):
    """A `variable` holds text without its padding; only `arithmetic` may be infinite."""

    source: str
    length: int = 0  # 0 for a number.
    kind: Literal["variable", "constant", "arithmetic", "truth", "result"] = "result"


def constant_number(node: Constant) -> float:
    readers: dict[str, Callable[[str], float]] = {
        "D": partial(dates.read_date, order="dmy"),
        "T": dates.read_time,
        "DT": dates.read_datetime,
    }
    try:
        return readers.get(node.kind, informats.read_number)(node.text)
    except ValueError:
        raise ScriptError(f"{node.text} is not a valid number, date or time.", node.span) from None


class Compiler:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.namespace: dict[str, Any] = {"__builtins__": {"zip": zip, "next": next}, **RUNTIME}

    def variable(self, name: Term) -> Code:
        raise NotImplementedError

    def listed(self, terms: Sequence[Term]) -> list[Code]:
        """The variables of an OF list, or of an array."""
        raise NotImplementedError

    def bind(self, value: Any) -> str:
        name = f"k{len(self.namespace)}"
        self.namespace[name] = value
        return name

    def load(self, source: str, at: Span) -> Callable[..., Any]:
        """Run the source of a function named `run`, and return that function."""
        try:
            exec(compile(source, "<step>", "exec"), self.namespace)
        except (SyntaxError, MemoryError):  # Python's own limits on nesting.
            raise RecursionError(at) from None
        function: Callable[..., Any] = self.namespace.pop("run")
        return function

    @cached_property
    def stream(self) -> Any:
        from pydiscrim.expressions.random import Stream

        return Stream(self.environment.log)

    def code(self, node: Node) -> Code:
        match node:
            case Term():
                return self.variable(node)
            case Constant(text, "TEXT"):
                return Code(self.bind(text or " "), width(text) or 1, "constant")
            case Constant():
                value = constant_number(node)
                return (
                    Code(repr(value), 0, "constant") if value == value else Code(self.bind(value))
                )
            case Call():
                return self.call(node)
            case Membership():
                return self._membership(node)
            case Chain([operand], ["NOT"]):
                return Code(f"(not {self.condition(operand)})", 0, "truth")
            case Chain([operand], [sign]):
                code = self.as_number(self.code(operand), operand.span)
                kind: Any = "constant" if code.kind == "constant" else "arithmetic"
                return Code(f"({sign}{code.source})", 0, kind)
        return self._chain(node)

    def number(self, node: Node) -> str:
        return self.finite(self.as_number(self.code(node), node.span))

    def condition(self, node: Node) -> str:
        code = self.as_number(self.code(node), node.span)
        return code.source if code.kind == "truth" else f"truth({self.finite(code)})"

    def finite(self, code: Code) -> str:
        return f"plain({code.source})" if code.kind == "arithmetic" else code.source

    def as_number(self, code: Code, at: Span) -> Code:
        if not code.length:
            return code
        return Code(f"{self.bind(partial(self._convert, at))}({code.source})")

    def as_text(self, code: Code, cells: int = 12) -> Code:
        if code.length:
            return code
        return Code(f"{self.bind(Best(cells).text)}({self.finite(code)}).rjust({cells})", cells)

    def padded(self, code: Code) -> str:
        code = self.as_text(code)
        return f"pad({code.source}, {code.length})" if code.kind == "variable" else code.source

    def stripped(self, code: Code) -> str:
        code = self.as_text(code)
        if code.kind == "constant":
            return self.bind(self.namespace[code.source].rstrip(" "))
        return code.source if code.kind == "variable" else f"{code.source}.rstrip(' ')"

    def argument(self, kind: str, code: Code, at: Span) -> str:
        if kind == "n" or (kind == "a" and not code.length):
            return self.finite(self.as_number(code, at))
        return self.stripped(code) if kind == "s" else self.padded(code)

    def arguments(self, call: Call) -> list[Code | None]:
        codes: list[Code | None] = []
        for node in call.arguments:
            if isinstance(node, OfList):
                codes += self.listed(node.terms)
            else:
                codes.append(node and self.code(node))
        return codes

    def call(self, call: Call) -> Code:
        name, at = call.name.key, call.span
        if name in ("PUT", "INPUT"):
            return self._conversion(call)
        codes = self.arguments(call)
        if lag := re.fullmatch(r"(LAG|DIF)(\d{0,4})", name):
            if len(codes) != 1 or codes[0] is None:
                raise ScriptError(f"Function {name} takes one argument.", at)
            code = self.as_number(codes[0], at) if lag[1] == "DIF" else codes[0]
            queue = _queue(int(lag[2] or 1), "" if code.length else MISSING, lag[1] == "DIF")
            return Code(f"{self.bind(queue)}({self.argument('a', code, at)})", code.length)

        function = find_function(name, at)
        sources = [
            self.argument(kind, code, at) if code else "MISSING" if kind == "n" else "''"
            for kind, code in zip(function.kinds(len(codes), name, at), codes, strict=True)
        ]
        if function.needs:
            sources.insert(0, self.bind(getattr(self, function.needs)))
        length = function.length
        if length == SAME_LENGTH:
            length = (codes[0] and codes[0].length) or 12
        return Code(f"{self.bind(function.call)}({', '.join(sources)})", length)

    def compare(self, a: Code, operator: str, b: Code, at: Span) -> str:
        plain = operator.removesuffix(":")
        symbol = _PYTHON.get(plain, plain)
        if operator.endswith(":"):
            test = self.bind(getattr(str, f"__{_COMPARISONS[plain]}__"))
            return f"prefixed({test}, {self.padded(a)}, {self.padded(b)})"
        if a.length and b.length:
            return f"{self.stripped(a)} {symbol} {self.stripped(b)}"
        self.check_types(a, b, at)
        a, b = self.as_number(a, at), self.as_number(b, at)
        if b.kind != "constant":
            return f"{self._sortable(a)} {symbol} {self._sortable(b)}"
        if plain in _TURNED:
            return f"not {self.finite(a)} {_TURNED[plain]} {b.source}"
        return f"{self.finite(a)} {symbol} {b.source}"

    def check_types(self, a: Code, b: Code, at: Span) -> None:
        """A number is being compared with text, which the DATA step converts."""

    def _sortable(self, code: Code) -> str:
        return self.stripped(code) if code.length else f"sort_key({self.finite(code)})"

    def _convert(self, at: Span, text: str) -> float:
        try:
            return informats.read_number(text)
        except ValueError:
            message = "Text that is not a number was used as one here, and counted as missing."
            self.environment.log.warn(
                message, at, "Compare text with quoted values, as in g = 'A'."
            )
            return MISSING

    def _chain(self, chain: Chain) -> Code:
        operands, operators, at = chain
        first = operators[0]
        if first in ("AND", "OR"):
            conditions = [self.condition(operand) for operand in operands]
            return Code(f"({f' {first.lower()} '.join(conditions)})", 0, "truth")
        codes = [self.code(operand) for operand in operands]
        if first == "||":
            length = min(sum(code.length or 12 for code in codes), LONGEST_TEXT)
            return Code(f"({' + '.join(map(self.padded, codes))})", length)
        if first == "BETWEEN":
            if len({bool(code.length) for code in codes}) > 1:
                raise ScriptError("BETWEEN needs all numbers or all text.", at)
            return Code(f"between({', '.join(map(self._sortable, codes))})", 0, "truth")
        if first in ("CONTAINS", "LIKE"):
            text, part = map(self.stripped, codes)
            return Code(
                f"like({text}, {part})" if first == "LIKE" else f"({part} in {text})", 0, "truth"
            )
        if first.removesuffix(":") in _COMPARISONS:
            pairs = zip(pairwise(codes), operators, strict=True)
            tests = [self.compare(a, operator, b, at) for (a, b), operator in pairs]
            return Code(f"({' and '.join(tests)})", 0, "truth")

        numbers = [
            self.as_number(code, node.span) for code, node in zip(codes, operands, strict=True)
        ]
        source = numbers[0].source
        for operator, code in zip(operators, numbers[1:], strict=True):
            by_nonzero = code.kind == "constant" and code.source.strip("(+-)0.")
            if operator in "+-*" or (operator == "/" and by_nonzero):
                source = f"{source} {operator} {code.source}"
            else:
                helper = {"/": "divide", "**": "power", "MAX": "larger", "MIN": "smaller"}[operator]
                source = f"{helper}({source}, {code.source})"
        return Code(f"({source})", 0, "arithmetic")

    def _membership(self, node: Membership) -> Code:
        code, at = self.code(node.operand), node.span
        if isinstance(node.members, Term):
            elements = self.listed([node.members._replace(inner=[])])
            tests = [self.compare(code, "=", element, at) for element in elements]
            return Code(f"({' or '.join(tests)})", 0, "truth")
        members: set[Any] = set()
        for member in node.members:
            if not isinstance(member, Constant):
                low, high = (math.trunc(sort_key(constant_number(end))) for end in member)
                check_size(high - low, at)
                members.update(range(low, high + 1))
            elif member.kind == "TEXT":
                members.add(member.text.rstrip(" "))
            else:
                members.add(sort_key(constant_number(member)))
        if any(isinstance(member, str) != bool(code.length) for member in members):
            kind, cure = ("text", "Put") if code.length else ("a number", "Use no")
            raise ScriptError(
                f"The value before IN is {kind}.", at, f"{cure} quotes round the list's values."
            )
        table = self.bind(frozenset(members))
        if node.prefixed and code.length:
            return Code(f"begins_with_any({self.padded(code)}, {table})", 0, "truth")
        return Code(f"({self._sortable(code)} in {table})", 0, "truth")

    def _conversion(self, call: Call) -> Code:
        from pydiscrim.expressions.character import formatted, read_or_missing

        match call.arguments:
            case [Term() | Call() | Chain() | Constant() as value, Constant(written, _, at)] if (
                name := FormatName.parse(written)
            ):
                code, formats = self.code(value), self.environment.formats
            case _:
                example = f"{call.name.key}(x, 8.)"
                raise ScriptError(f"This needs a value and a format: {example}.", call.span)
        if call.name.key == "PUT":
            format = formats.require(name, Variable("The value", code.length), at)
            write = self.bind(partial(formatted, format))
            return Code(
                f"{write}({self.argument('s' if code.length else 'n', code, at)})", format.width
            )
        cells = name.width or informats.default_width(name)
        read = self.bind(partial(read_or_missing, informats.reader(name, formats, at), cells))
        return Code(f"{read}({self.padded(code)})", cells if name.is_text else 0)


def _queue(length: int, missing: Any, difference: bool) -> Callable[[Any], Any]:
    waiting = deque([missing] * length)

    def exchange(value: Any) -> Any:
        waiting.append(value)
        return RUNTIME["plain"](value - waiting.popleft()) if difference else waiting.popleft()

    return exchange
