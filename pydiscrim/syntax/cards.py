"""Find where in-stream data end, and so where the script goes on."""

import re
from typing import NamedTuple

from pydiscrim.diagnostics import Source, Span

CARDS = ("CARDS", "DATALINES", "LINES", "CARDS4", "DATALINES4", "LINES4")
_CODE = (
    r"\s*(?:[%*]|/\*|(?:run|quit|proc|data|title\d*|footnote\d*|g?options?|ods|libname|filename"
    r"|symbol\d*|axis\d*|legend\d*|endsas)\b)"
)
_STRAY_ROW = re.compile(r"[ \t]*+((?=[^\n]*\d)[^\n;*]+)\n")
_PASTED_END = re.compile(rf"^(?:\s*。|{_CODE}.*。|.*；)[^\S\n]*$", re.MULTILINE | re.IGNORECASE)


class Cards(NamedTuple):
    lines: Span
    last_row: Span | None  # A row that has the closing semicolon on it, which SAS loses.
    resume: int
    first_row: Span | None = None  # And one on the line of the CARDS statement.


def find_cards(source: Source, after: int, *, four: bool) -> Cards:
    """`after` is the end of the CARDS statement. The data start on the next line."""
    row = _STRAY_ROW.match(source.text, after)
    return _lines(source, after, four=four)._replace(first_row=row and Span(source, *row.span(1)))


def _lines(source: Source, after: int, *, four: bool) -> Cards:
    text = source.text
    start = text.find("\n", after) + 1 or len(text)
    if four:
        end = text.find("\n;;;;", start - 1) + 1 or len(text)
        return Cards(Span(source, start, end), None, end)

    semicolon = text.find(";", start)
    semicolon = len(text) if semicolon < 0 else semicolon
    has_pasted = text.find("；", start, semicolon) >= 0 or text.find("。", start, semicolon) >= 0
    if has_pasted and (pasted := _PASTED_END.search(text, start, semicolon)):
        semicolon = pasted.start() + len(pasted[0].rstrip()) - 1
    if semicolon == len(text):
        return Cards(Span(source, start, semicolon), None, semicolon)

    end = max(text.rfind("\n", 0, semicolon) + 1, start)
    line = text[end:semicolon]
    previous = text[max(text.rfind("\n", 0, end - 1) + 1, start) : end]
    like_data = re.search(r"(?<![^\s,])[-−.]?\d", line) or len(line.split()) == len(
        previous.split()
    )
    if line.strip() and like_data and not re.match(_CODE, line, re.IGNORECASE):
        return Cards(Span(source, start, end), Span(source, end, semicolon), semicolon)
    return Cards(Span(source, start, end), None, end)
