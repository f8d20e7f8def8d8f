"""A statement: the text before a semicolon, and where each part of it came from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pydiscrim.diagnostics import ScriptError, Span

MOST_NESTING = 200
QUOTED = r"""'[^']*'|"[^"]*\""""
_OPENING = re.compile(r"\s*([^\W\d]\w*)?\s*(.?)", re.DOTALL)


class Piece(NamedTuple):
    """Text from the script or, if it is not `verbatim`, the value of the reference at `span`."""

    text: str
    span: Span
    verbatim: bool = True


class Statement:
    def __init__(self, pieces: Sequence[Piece], fault: ScriptError | None = None) -> None:
        self.fault = fault  # What broke the statement off.
        self._pieces = pieces
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        self._base = 0
        self._read("".join(piece.text for piece in pieces))

    def _read(self, text: str) -> None:
        opening = _OPENING.match(text)
        assert opening
        self.text = text
        self.word = (opening[1] or "").upper()
        self.next_character = opening[2]
        self._word_range = opening.span(1) if opening[1] else opening.span(2)

    @property
    def keyword(self) -> str:
        """The first word, unless it is being assigned to: SAS reserves no names."""
        return "" if self.next_character in ("=", "[", "{") else self.word

    @property
    def is_empty(self) -> bool:
        return not self.text.strip()

    @property
    def word_span(self) -> Span:
        return self.locate(*self._word_range)

    @property
    def span(self) -> Span:
        return self.locate(self._word_range[0], len(self.text.rstrip()))

    @property
    def rest(self) -> "Statement":
        """What follows the first word."""
        return self.part(self._word_range[1])

    def part(self, start: int, end: int | None = None, text: str | None = None) -> "Statement":
        """A stretch of the statement; `text`, of the same length, may stand in for it."""
        part = object.__new__(Statement)
        part.__dict__ = self.__dict__ | {"_base": self._base + start}
        part._read(self.text[start:end] if text is None else text)
        return part

    def locate(self, start: int, end: int) -> Span:
        offset = self._base + start
        place = min(bisect_right(self._starts, offset), len(self._pieces)) - 1
        _, span, verbatim = self._pieces[place]
        if not verbatim:
            return span
        first = min(span.start + offset - self._starts[place], span.end)
        return Span(span.source, first, first + end - start, span.call)


def unquote(literal: str) -> tuple[str, str]:
    """A quoted string's text, and the letters after its closing quote."""
    quote = literal[0]
    text, _, suffix = literal[1:].rpartition(quote)
    return text.replace(quote * 2, quote).replace("\n", ""), suffix.upper()


def string_value(literal: str, at: Span) -> tuple[str, str]:
    """As `unquote`, with a hexadecimal string such as '09'x decoded."""
    text, suffix = unquote(literal)
    if suffix != "X":
        return text, suffix
    try:
        return bytes.fromhex(text.replace(",", "")).decode("latin-1"), ""
    except ValueError:
        raise ScriptError(f"{literal} is not a pair of hexadecimal digits.", at) from None


def too_deep(at: Span) -> ScriptError:
    return ScriptError(f"This is nested more than {MOST_NESTING} levels deep.", at)
