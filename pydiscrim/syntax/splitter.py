"""Cut expanded text into statements, pulling no more of it than each statement needs.

A step can set a macro variable that the very next statement uses, so nothing is read ahead.
"""

import re
from collections.abc import Callable, Iterator

from pydiscrim.diagnostics import ScriptError, Source, Span
from pydiscrim.syntax.macro.expander import Expander
from pydiscrim.syntax.statement import Piece, Statement

_MARKS = re.compile("[;'\"]")
_STEP_BEGINS = re.compile(r"\s*(proc|data)\s+(?![\s=+(\[{])", re.IGNORECASE)


class Splitter:
    """`before_step` is called when a new step begins, before its macro references resolve."""

    def __init__(self, expander: Expander, before_step: Callable[[], None]) -> None:
        self._expander = expander
        self._before_step = before_step
        self._pieces: list[Piece] = []
        self._quote = ""

    def statements(self, source: Source) -> Iterator[Statement]:
        for piece in self._expander.expand(source, lambda: not self._pieces):
            if isinstance(piece, ScriptError):
                self._pieces.append(Piece("", piece.at or Span(source, 0, 0)))
                yield self._finish(piece)
            else:
                yield from self._absorb(piece)
        if self._pieces:
            message = "A quote in this statement is never closed."
            yield self._finish(ScriptError(message, self._pieces[0].span) if self._quote else None)

    def _absorb(self, piece: Piece) -> Iterator[Statement]:
        start = 0
        for mark in _MARKS.finditer(piece.text):
            if self._quote:
                self._quote = "" if mark[0] == self._quote else self._quote
            elif mark[0] == ";":
                self._add(piece, start, mark.start())
                start = mark.end()
                if self._pieces and not (statement := self._finish()).text.lstrip().startswith("*"):
                    yield statement
            else:
                self._quote = mark[0]
        opens = not self._pieces
        self._add(piece, start, len(piece.text))
        if opens and _STEP_BEGINS.match(piece.text, start):
            self._before_step()

    def _add(self, piece: Piece, start: int, end: int) -> None:
        text, span = piece.text[start:end], piece.span
        if self._pieces or text.strip():
            span = span._replace(start=span.start + start) if start and piece.verbatim else span
            self._pieces.append(Piece(text, span, piece.verbatim))

    def _finish(self, fault: ScriptError | None = None) -> Statement:
        pieces, self._pieces, self._quote = self._pieces, [], ""
        return Statement(pieces, fault)
