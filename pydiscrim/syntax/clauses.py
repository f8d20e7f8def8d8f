"""The terms of a statement that is not an expression: see `clause.lark`."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from lark import Token

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.syntax.parsing import Builder
from pydiscrim.syntax.statement import Statement, string_value, unquote

Kind = Literal["word", "literal", "string", "number", "symbol", "group", "range", "prefix", "where"]


class Term(NamedTuple):
    kind: Kind  # A literal is a name in quotes: 'fixed acidity'n.
    text: str
    span: Span
    inner: "Sequence[Term] | None" = None  # In brackets after it; or a range's two ends.
    value: "Term | None" = None  # After an equals sign.
    condition: Statement | None = None  # Of WHERE=.

    @property
    def key(self) -> str:
        return self.text.upper()

    @property
    def is_name(self) -> bool:
        return self.kind == "literal" or (self.kind == "word" and self.text.isidentifier())

    def is_symbol(self, symbol: str) -> bool:
        return self.kind == "symbol" and self.text == symbol

    def name(self) -> str:
        if not self.is_name:
            raise ScriptError(f"A name is needed here, not {self.text}.", self.span)
        return self.text

    def number(self) -> float:
        if self.kind != "number" or self.text == ".":
            raise ScriptError(f"A number is needed here, not {self.text}.", self.span)
        try:
            if math.isfinite(number := float(self.text)):
                return number
        except ValueError:
            pass
        raise ScriptError(f"{self.text} is not a usable number.", self.span)

    def integer(self, least: int = 0, most: int = 2**62) -> int:
        number = {"MIN": least, "MAX": most}.get(self.key)
        if number is None and (self.number() % 1 or not least <= self.number() <= most):
            limit = f"of at least {least}" if most == 2**62 else f"from {least} to {most:,}"
            raise ScriptError(f"A whole number {limit} is needed here.", self.span)
        return int(self.number()) if number is None else number

    def argument(self) -> "Term":
        if self.value is None:
            raise ScriptError(f"{self.key} needs a value: {self.key}=...", self.span)
        return self.value


class _Terms(Builder):
    grammar = "clause"

    def start(self, terms: list[Term]) -> list[Term]:
        """Hand each group to the word before it."""
        joined: list[Term] = []
        for term in terms:
            last = joined[-1] if joined and term.kind == "group" else None
            owner = last and (last.value or last)
            if last and owner and owner.kind in ("word", "string") and owner.inner is None:
                owner = owner._replace(inner=term.inner, value=term.value)
                joined[-1] = last._replace(value=owner) if last.value else owner
            else:
                joined.append(term)
        return joined

    def word(self, tokens: list[Token]) -> Term:
        return Term("word", str(tokens[0]), self.at(tokens[0]))

    def string(self, tokens: list[Token]) -> Term:
        text, suffix = string_value(tokens[0], at := self.at(tokens[0]))
        return Term("literal" if suffix == "N" else "string", text, at)

    def number(self, tokens: list[Token]) -> Term:
        return self.word(tokens)._replace(kind="number")

    def symbol(self, tokens: list[Token]) -> Term:
        return self.word(tokens)._replace(kind="symbol")

    def group(self, children: list[Any]) -> Term:
        return Term("group", "(", self.at(children[0], children[-1]), self.start(children[1:-1]))

    def pair(self, terms: list[Term]) -> Term:
        return terms[0]._replace(value=terms[1])

    def range(self, tokens: list[Token]) -> Term:
        first, dashes, last = tokens
        ends = [(self.word if end.type == "WORD" else self.string)([end]) for end in (first, last)]
        return Term("range", "".join(dashes.split()), self.at(first, last), ends)

    def prefix(self, tokens: list[Token]) -> Term:
        return Term("prefix", tokens[0][:-1], self.at(tokens[0]))

    def where(self, tokens: list[Token]) -> Term:
        condition = self.statement.part(tokens[0].end_pos or 0, tokens[-1].start_pos)
        return Term("where", "where", self.at(tokens[0]), condition=condition)


def parse_terms(statement: Statement) -> list[Term]:
    terms: list[Term] = _Terms(statement).build()
    return terms


def word_term(text: str, span: Span) -> Term:
    """A name, which may be a name literal."""
    return Term("literal", unquote(text)[0], span) if text[0] in "'\"" else Term("word", text, span)


def gather(terms: Iterable[Term]) -> list[tuple[Term, list[Term]]]:
    """Read `keep=a b drop=c` as options, each with all the values up to the next."""
    options: list[tuple[Term, list[Term]]] = []
    for term in terms:
        if term.value or term.condition or not options:
            options.append((term, [term.value] if term.value else []))
        else:
            options[-1][1].append(term)
    return options


def split_at(terms: Sequence[Term], symbol: str) -> tuple[Sequence[Term], Sequence[Term]]:
    place = next((i for i, term in enumerate(terms) if term.is_symbol(symbol)), len(terms))
    return terms[:place], terms[place + 1 :]


def ungrouped(terms: Iterable[Term]) -> list[Term]:
    """Take each group back from the word before it, for statements where it stands alone."""
    separate = []
    for term in terms:
        if term.kind == "word" and term.inner is not None:
            separate += [term._replace(inner=None), Term("group", "(", term.span, term.inner)]
        else:
            separate.append(term)
    return separate
