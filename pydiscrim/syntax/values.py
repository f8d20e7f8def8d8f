"""The ranges and labels of PROC FORMAT's VALUE statement: see `value.lark`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lark import Token

from pydiscrim.diagnostics import Span
from pydiscrim.syntax.parsing import Builder
from pydiscrim.syntax.statement import Statement, string_value


class Bound(NamedTuple):
    text: str
    quoted: bool
    suffix: str
    span: Span


class Interval(NamedTuple):
    low: Bound
    high: Bound
    low_open: bool
    high_open: bool


class Entry(NamedTuple):
    intervals: Sequence[Interval]
    label: Bound


class _Entries(Builder):
    grammar = "value"

    def start(self, entries: list[Entry]) -> list[Entry]:
        return entries

    def entry(self, children: list[Any]) -> Entry:
        return Entry(children[:-1], self._bound(children[-1]))

    def range(self, tokens: list[Token]) -> Interval:
        low, through, high = tokens[0], (tokens[1] or "").strip(), tokens[2] or tokens[0]
        return Interval(
            self._bound(low), self._bound(high), through[:1] == "<", through[-1:] == "<"
        )

    def _bound(self, token: Token) -> Bound:
        if token[0] not in "'\"":
            return Bound(str(token), False, "", self.at(token))
        text, suffix = string_value(token, self.at(token))
        return Bound(text, True, suffix, self.at(token))


def parse_entries(statement: Statement) -> list[Entry]:
    entries: list[Entry] = _Entries(statement).build()
    return entries
