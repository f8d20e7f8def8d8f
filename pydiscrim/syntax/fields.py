"""The items of an INPUT or PUT statement: see `input.lark`."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from lark import Token

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.syntax.clauses import Term, parse_terms, word_term
from pydiscrim.syntax.parsing import Builder
from pydiscrim.syntax.statement import Statement, string_value

LAST_COLUMN = 32767


class Style(NamedTuple):
    """How one value is read or written."""

    modifiers: frozenset[str] = frozenset()
    format: str = ""
    columns: tuple[int, int] | None = None
    decimals: int = 0


class Pointer(NamedTuple):
    control: str  # One of @ + # /
    amount: int | Statement = 0


class Field(NamedTuple):
    """Variables, or an array element, and the styles that they take in turn."""

    targets: Sequence[Term | Statement]
    styles: Sequence[Style | Pointer | str]
    span: Span
    grouped: bool = False


class FieldList(NamedTuple):
    items: Sequence[Field | Pointer | str]
    hold: str  # A trailing @ or @@.


class _Fields(Builder):
    grammar = "input"

    def start(self, children: list[Any]) -> FieldList:
        return FieldList(children[:-1], str(children[-1] or ""))

    def field(self, children: list[Any]) -> Field:
        target, *modifiers, how = children
        style = how if isinstance(how, Style) else Style(format=str(how or ""))
        style = style._replace(modifiers=frozenset(map(str, modifiers)))
        return Field([self._target(target)], [style], self.at(target))

    def group(self, children: list[Any]) -> Field:
        kinds = [getattr(child, "type", "") for child in children]
        count = sum(kind in ("NAME", "RANGE", "ELEMENT") for kind in kinds)
        styles: list[Style | Pointer | str] = []
        modifiers: set[str] = set()
        repeat = 1
        for child, kind in zip(children[count:], kinds[count:], strict=True):
            if kind == "MODIFIER":
                modifiers.add(str(child))
            elif kind == "REPEAT":
                repeat = self._count(child)
            elif kind == "FORMAT":
                styles += [Style(frozenset(modifiers), str(child))] * repeat
                modifiers, repeat = set(), 1
            else:
                styles.append(child)
        if modifiers or not any(isinstance(style, Style) for style in styles):
            styles.append(Style(frozenset(modifiers)))
        targets = [self._target(child) for child in children[:count]]
        return Field(targets, styles, self.at(children[0]), grouped=True)

    def columns(self, tokens: list[Token]) -> Style:
        first, last = self._count(tokens[0]), self._count(tokens[1] or tokens[0])
        if not 1 <= first <= last:
            raise ScriptError("These columns are out of order.", self.at(tokens[0], tokens[1]))
        return Style(columns=(first, last), decimals=int((tokens[2] or ".0")[1:3]))

    def pointer(self, tokens: list[Token]) -> Pointer:
        control, amount = tokens[0], tokens[-1]
        if amount.type in ("NAME", "BRACKETED"):
            return Pointer(str(control), self._part(amount))
        return Pointer(str(control), self._count(amount) if amount.type == "INTEGER" else 0)

    def literal(self, tokens: list[Token]) -> str:
        return string_value(tokens[0], self.at(tokens[0]))[0]

    def repeated(self, tokens: list[Token]) -> str:
        return self.literal(tokens[1:]) * self._count(tokens[0])

    def _count(self, token: Token) -> int:
        digits = re.sub(r"\D", "", token)
        if len(digits) > 9 or int(digits) > LAST_COLUMN:
            raise ScriptError(f"A line has at most {LAST_COLUMN:,} columns.", self.at(token))
        return int(digits)

    def _part(self, token: Token) -> Statement:
        return self.statement.part(token.start_pos or 0, token.end_pos)

    def _target(self, token: Token) -> Term | Statement:
        if token.type == "NAME":
            return word_term(str(token), self.at(token))
        return parse_terms(self._part(token))[0] if token.type == "RANGE" else self._part(token)


def parse_fields(statement: Statement) -> FieldList:
    fields: FieldList = _Fields(statement).build()
    return fields
